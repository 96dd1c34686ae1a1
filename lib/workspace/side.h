/* One definition at one state of the code, built and ready to execute: in the user's work tree, or
 * in a private copy of it. A Side points into itself, so it is never copied. */
#ifndef WORKSPACE_SIDE_H
#define WORKSPACE_SIDE_H

#include "workspace/copy.h"
#include "workspace/observation.h"
#include "workspace/placement.h"

typedef struct {
    const char *title; /* in messages: "the old code" */
    Plan plan;
    SnapshotRules rules; /* what is no part of the code, under its definition */
    Code code;
    Code own_code; /* with --carry: `code` without what was carried into it, as it is recorded */
    bool in_work_tree; /* rather than in a copy */
    Run *run;          /* that gets its samples, once it is ready */

    Placement placement;
    Copy *copy;             /* NULL in the work tree */
    StringList untracked;   /* the files of its snapshot that its commit lacks */
    double build_ns;        /* 0 when there was nothing to prepare */
    Observation *building;  /* NULL when no build was run */
    Observation *executing; /* of the first warm-ups; NULL when they need no watching */
    Executor server;        /* whose helper holds its server, while that runs */
    Observation *serving;   /* of the server until the first sample; else NULL */
    Listing watched;        /* these two are for edits.h */
    StringList edited;
    bool is_broken;    /* the latest failure was its own build's or command's, and not the copy's */
    bool is_untouched; /* it was seen to run the same code as the first side */
    bool is_out;       /* it takes no further part in the rounds */
    size_t index;      /* among the sides of its session */
    Turn *turns;       /* one for each case, once measuring has begun */
} Side;

typedef LIST(Side *) SideList;

int side_hash_inputs(Arena *arena, Side *side, Error *error);
/* Its inputs that lie in the work tree, from the root and with links resolved. */
StringList side_inputs_inside(Arena *arena, const Side *side);
/* Refuses a program or a --stdin that is not there, unless a hook may yet make it. */
int side_check(const Side *side, Error *error);
/* Whether --carry changed it, so that it need not behave as its own code once did. */
bool side_carries_other_files(const Side *side);
/* A running run with all that is known before the first sample. */
Run *side_new_run(Arena *arena, const Side *side, const char *benchmark, RunRole role);
/* Gives its run what was seen: the toolchain, and the untracked files that were read. */
void side_complete_run(Arena *arena, const Side *side);
/* If the failed `observation` shows a write to something read-only, makes the hint say why. */
void side_explain_denial(const Side *side, const Observation *observation, Error *error);
/* The files in which any of these sides in copies differs from `other`. */
StringList sides_differing(Arena *arena, const SideList *sides, const Checkout *other);
/* Gives up the copy, so that the side can be prepared again. */
void side_release(Side *side);

#endif
