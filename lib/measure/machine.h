#ifndef MEASURE_MACHINE_H
#define MEASURE_MACHINE_H

#include "model/provenance.h"

/* This machine, now. */
Machine machine_describe(Arena *arena);

#endif
