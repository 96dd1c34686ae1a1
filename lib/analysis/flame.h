/* One profile, or two of one case, as a tree of frames that is small enough to draw. */
#ifndef ANALYSIS_FLAME_H
#define ANALYSIS_FLAME_H

#include "model/profile.h"

enum {
    FLAME_MOST_ROWS = 36,
    FLAME_MOST_FRAMES = 1200,
};

typedef struct {
    const Profile *profile;
    double whole; /* the amount that a share of 1 stands for */
} FlameSide;

typedef struct Frame Frame;
struct Frame {
    const char *name; /* NULL for the root, and where it stands for `skipped` frames */
    size_t skipped;
    double amounts[2];      /* of each side, with all that is above it */
    double elsewhere[2];    /* what it spends in callees that are drawn on another frame */
    LIST(Frame *) children; /* by name */
};

typedef enum {
    FLAME_OF_STACKS,
    /* Without stacks, the cost of a function cannot be split among its callers. So each is one
     * frame, on the nearest function through which all its calls pass. */
    FLAME_OF_CALLS,
    FLAME_FLAT,
} FlameSource;

typedef struct {
    FlameSide sides[2]; /* the second has no profile when there is one side */
    FlameSource source;
    Frame *root;
    double extent;        /* the larger whole */
    double least;         /* the share of that below which frames were left out; 0 when none was */
    bool folds_recursion; /* a;b;a;c is a;c, as the stacks were too deep */
    bool is_cut;          /* at FLAME_MOST_ROWS */
} Flame;

Flame flame_build(Arena *arena, FlameSide first, FlameSide second);
/* With all that it calls, wherever that is drawn. */
double frame_cost(const Frame *frame, size_t side);
/* What the frame's cost gained from the first side to the second; 0 where noise could explain it,
 * or it is below a thousandth of the whole. */
double flame_change(const Flame *flame, const Frame *frame);

#endif
