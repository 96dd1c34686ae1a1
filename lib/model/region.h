/* How regions are named and counted. */
#ifndef MODEL_REGION_H
#define MODEL_REGION_H

#include "model/run.h"

/* A region's name is its path from the outermost region: "solve;lookup". */
enum {
    REGION_SEPARATOR = ';'
};

/* A harness loop picks its own number of iterations, so it reports the time of one. That is no
 * part of the execution's time, and is stored with 0 calls. */
static inline bool region_is_loop(const Region *region) {
    return region->samples.count > 0 && region->samples.items[0].calls == 0;
}

#endif
