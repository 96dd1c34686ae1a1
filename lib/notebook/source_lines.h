/* The text of a profile's lines, from the code that was profiled and never from today's files. */
#ifndef NOTEBOOK_SOURCE_LINES_H
#define NOTEBOOK_SOURCE_LINES_H

#include "notebook/profiles.h"

/* Where git lacks the code or a file, lines keep what text the profiler gave. With `leaves`, only
 * files that may leave the clone give any. Unless it `is_wanted`, all text is dropped. */
int source_lines_find(Project *project, const ProfiledSide *side, bool is_wanted, bool leaves,
                      Error *error);

#endif
