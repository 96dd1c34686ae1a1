/* A run and its control, reduced to what says which code each measured. */
#ifndef MODEL_PAIRING_H
#define MODEL_PAIRING_H

#include "model/definition.h"

typedef struct {
    int64_t run_id;
    const char *tree;             /* NULL outside git */
    const Definition *definition; /* NULL for another tool's results */
} PairingSide;

typedef struct {
    PairingSide control;
    PairingSide run;
    int64_t repeats_id; /* the run whose code the control rebuilt, or 0 */
    size_t rounds;
    double alpha; /* 0 when unknown */
} Pairing;

typedef LIST(Pairing) PairingList;

#endif
