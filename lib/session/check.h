/* Gathers what a gate judges: runs that it measures against a REF, or else the latest ones. */
#ifndef SESSION_CHECK_H
#define SESSION_CHECK_H

#include "analysis/gate.h"
#include "session/request.h"

typedef struct {
    Request request; /* measures only with `against` */
    GateRules rules; /* of the call; those of benchbook.json and of trailers are added */
    int64_t shards;  /* how many to judge together, with nothing measured; else 0 */
    bool all;
    bool with_goals;
    bool limit_is_given; /* so goals alone do not make a pass */
} CheckRequest;

/* One benchmark that cannot be measured does not keep the others from being judged. `first`, which
 * the caller zeroes, gets the first such failure. */
int check_judge(Project *project, const CheckRequest *check, Gate *gate, Error *first,
                Error *error);

#endif
