#ifndef SESSION_VERSUS_H
#define SESSION_VERSUS_H

#include "model/run.h"
#include "session/request.h"

/* Measures the commands as the sides of one session, which share the work tree, one build and one
 * set of inputs. `runs` gets what was stored, even when the result is a failure. */
int versus_measure(Project *project, const Request *request, const StringList *commands,
                   RunList *runs, Error *error);

#endif
