/* What instruments count: totals, further figures of functions, and memory errors. */
#ifndef PAGES_PROFILE_COUNTS_H
#define PAGES_PROFILE_COUNTS_H

#include "model/profile.h"
#include "render/document.h"

/* "D1 misses" for "d1_misses". */
const char *figure_label(Arena *arena, const char *name);
/* In the unit that its name gives. */
Cell cell_of_figure(const char *name, double value);
/* The names of those that any function has. */
StringList function_figure_names(Arena *arena, const Profile *profile);
/* "n=1: " before a heading, or "" where the case needs no name. */
const char *case_prefix(Arena *arena, const Profile *profile);
/* "callgrind", "gprof, built with make CFLAGS=-pg" */
const char *profile_origin(Arena *arena, const Profile *profile);

/* For people: the totals, the findings and the `most` first functions. */
void counts_section(Node *section, const Profile *profile, size_t most);
/* "an invalid read in parse (main.c:12), 3 times" */
const char *finding_phrase(Arena *arena, const ProfileFinding *finding);
/* For programs: a table to which finding_row adds. */
Node *findings_table(Node *object, const char *key);
Node *finding_row(Node *table, const ProfileFinding *finding);
/* The table of counts_section alone. */
void function_counts_table(Node *section, const Profile *profile, size_t most);

#endif
