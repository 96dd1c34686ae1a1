/* Questions about who calls whom in a profile. Answers are one flag for each function. */
#ifndef ANALYSIS_CALL_GRAPH_H
#define ANALYSIS_CALL_GRAPH_H

#include "model/profile.h"

#include <stdbool.h>

/* The function's index, or the number of functions when it is not there. */
size_t profile_find(const Profile *profile, const char *name);
/* The function, and those that call it, however indirectly. All false for an unknown name. */
bool *call_graph_callers(Arena *arena, const Profile *profile, const char *name);
/* Those that only hold the rest of the program: main, what calls it, and any that does nothing
 * itself and includes everything. */
bool *call_graph_wrappers(Arena *arena, const Profile *profile);

/* The share that Amdahl's law takes: inclusive where that is known. */
double function_share(const ProfileFunction *function);
bool profile_has_inclusive(const Profile *profile);

#endif
