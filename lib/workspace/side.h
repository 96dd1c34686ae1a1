/* One definition at one state of the code, built and ready to execute: in the user's work tree, or
 * in a scratch copy. A Side points into itself, so it is never copied. */
#ifndef WORKSPACE_SIDE_H
#define WORKSPACE_SIDE_H

#include "workspace/placement.h"
#include "workspace/scratch.h"
#include "workspace/sharing.h"

typedef struct {
    const char *title; /* in messages: "the old code" */
    Plan plan;
    SnapshotRules rules; /* what is no part of the code, under its definition */
    Code code;
    bool in_work_tree; /* rather than in a copy */
    Run *run;          /* that gets its samples, once it is ready */

    Placement placement;
    Scratch *scratch;
    Sharing sharing;
    size_t index; /* among the sides of its session */
    Turn *turns;  /* one for each case, once measuring has begun */
} Side;

typedef LIST(Side *) SideList;

int side_hash_inputs(Arena *arena, Side *side, Error *error);
/* Refuses a program or a --stdin that is not there, unless a hook may yet make it. */
int side_check(Arena *arena, const Side *side, Error *error);
/* A running run with all that is known before the first sample. */
Run *side_new_run(Arena *arena, const Side *side, const char *benchmark, RunRole role);
/* Gives up the scratch copy, so that the side can be prepared again. */
void side_release(Side *side);

#endif
