/* Measures one benchmark for a gate: beside the base as far as the base can run it, and the rest
 * alone. */
#ifndef SESSION_CHECK_MEASURING_H
#define SESSION_CHECK_MEASURING_H

#include "analysis/gate.h"
#include "session/request.h"

typedef struct {
    bool is_new;        /* so the base is not tried */
    bool needs_samples; /* even if the change does not touch it */
} CheckNeeds;

/* Sets the entry's runs, and its name if it has none. */
int check_measure(Project *project, const Request *asked, CheckNeeds needs, GateEntry *entry,
                  Error *error);

#endif
