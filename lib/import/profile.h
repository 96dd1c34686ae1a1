/* Profiles that other tools wrote, recognised by their content and read as a stream. A profile in
 * which no time was recorded has no functions. */
#ifndef IMPORT_PROFILE_H
#define IMPORT_PROFILE_H

#include "import/inline_finder.h"
#include "import/source.h"
#include "model/profile.h"
#include "model/warning.h"

/* Such as "gprof", by a glance at the start of the file; NULL when it looks like no profile. */
const char *profile_format_name(const Source *source);
/* Fills all but the id, the run and the case. The source may be a file or memory. */
int profile_read(Arena *arena, Source *source, Profile **profile, WarningList *warnings,
                 Error *error);
/* The same for a tool's temporary file, which messages call by `name`. */
int profile_read_output(Arena *arena, const char *name, Source *source, Profile **profile,
                        WarningList *warnings, Error *error);
/* The same for the sum of several callgrind files, such as one for each process. */
int profile_read_callgrind_files(Arena *arena, const StringList *paths, const InlineFinder *finder,
                                 Profile **profile, WarningList *warnings, Error *error);
int profile_read_cachegrind_files(Arena *arena, const StringList *paths, Profile **profile,
                                  WarningList *warnings, Error *error);
/* The functions of one or more profiles of one format, such as those of several programs, each
 * weighted by its total. */
int profiles_add_up(Arena *arena, const ProfileList *parts, Profile **sum, Error *error);

#endif
