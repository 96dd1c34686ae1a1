#ifndef SESSION_MATRIX_H
#define SESSION_MATRIX_H

#include "model/run.h"
#include "session/request.h"

/* Measures the sides of `request->matrix` in heats, and the one that they pick in fresh rounds.
 * `*run` is set to one of its runs once any is stored, even when the result is a failure. */
int matrix_measure(Project *project, const Request *request, Run **run, Error *error);

#endif
