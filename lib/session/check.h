/* Gathers what a gate judges: runs that it measures against a REF, or else the latest ones. */
#ifndef SESSION_CHECK_H
#define SESSION_CHECK_H

#include "session/check_judging.h"

/* One benchmark that cannot be measured does not keep the others from being judged. `first`, which
 * the caller zeroes, gets the first such failure. */
int check_judge(Project *project, const CheckRequest *check, Gate *gate, Error *first,
                Error *error);

#endif
