/* An experiment measured again: its old and new code, under its own definition and criteria, in
 * private copies. The benchmark's definition and the work tree stay as they are. */
#ifndef SESSION_REPEATING_H
#define SESSION_REPEATING_H

#include "notebook/experiment_choice.h"
#include "session/request.h"

/* Of the request, only `sampling` and `rebuild` count. `*run`, that of the new code, is set once it
 * is stored, even when the result is a failure. */
int experiment_repeat(Project *project, const TestedChange *change, const Request *request,
                      Run **run, Error *error);

#endif
