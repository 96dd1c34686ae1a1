/* Matrices, loaded from the notebook. The heats are one session and the fresh rounds another, whose
 * last run repeats the side that was picked. */
#ifndef NOTEBOOK_MATRICES_H
#define NOTEBOOK_MATRICES_H

#include "analysis/heats.h"
#include "notebook/project.h"

typedef struct {
    const Run *reference;    /* NULL when there is no such matrix */
    PlacingList placings;    /* of the heats */
    const Run *picked;       /* its run in the fresh rounds; NULL when none were taken */
    const Comparison *fresh; /* of that run, or NULL */
    const Run *best;         /* NULL unless a side was shown to be */
} Matrix;

typedef LIST(Matrix) MatrixList;

/* The one that this run is a side of, in the heats or the fresh rounds. */
int matrix_load(Project *project, const Run *run, Matrix *matrix, Error *error);
/* The newest first. One whose reference is forgotten is left out. */
int matrices_load(Project *project, const char *benchmark, size_t most, MatrixList *matrices,
                  Error *error);
/* What to type in the project's folder, to make the side's definition and criteria the benchmark's;
 * NULL when it has that definition already. `experiment_id` is the one that the matrix tested, or
 * 0. */
int matrix_adopting_command(Project *project, const Run *side, int64_t experiment_id,
                            const char **command, Error *error);

#endif
