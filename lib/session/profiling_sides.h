/* The sides that are to be profiled, made ready as those of a run are. */
#ifndef SESSION_PROFILING_SIDES_H
#define SESSION_PROFILING_SIDES_H

#include "notebook/profiles.h"
#include "session/session.h"

/* Opens the session. One side is in the work tree when that holds its code and it needs no `build`
 * of its own. Two are in copies, the old one first. */
int profiling_prepare(Session *session, Project *project, const char *build, ProfiledSide *before,
                      ProfiledSide *after, Error *error);
/* Executes a case of both sides under the tracer. `*busy_ns` is the longer of their CPU times. */
int profiling_warm_up(Session *session, size_t case_index, double *busy_ns, Error *error);
/* After the warm-ups: refuses sides that did not run their own code, and warns of doubts. */
int profiling_inspect(Session *session, Error *error);

#endif
