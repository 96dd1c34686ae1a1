/* The stacks of a profile, in bounded memory. When there are too many, the lightest are cut short
 * and end in PROFILE_OTHER_FRAMES, so no weight is lost and no frame is given more than it had. */
#ifndef IMPORT_PROFILES_STACK_TREE_H
#define IMPORT_PROFILES_STACK_TREE_H

#include "base/lookup.h"
#include "model/profile.h"

enum {
    STACKS_MOST_FRAMES = 10 * 1000, /* different ones, in the tree that is kept */
    STACKS_MOST_BYTES = 4 << 20,    /* of its stacks as text */
    STACKS_DEEPEST = 200,
};

typedef struct {
    uint32_t parent;
    uint32_t function;
    double self;
    double cut; /* the weight of the stacks that went on from here */
    double inclusive;
} StackNode;

/* A zeroed one is empty. The root is first, and a parent comes before its children. */
typedef struct {
    LIST(StackNode) nodes;
    ListLookup lookup;
} StackTree;

/* `frames` are indexes of functions, leaf first. */
void stack_tree_add(Arena *arena, StackTree *tree, const size_t *frames, size_t count,
                    double weight);
/* Gives the profile its stacks, named by `functions`. */
void stack_tree_finish(Arena *arena, StackTree *tree, const ProfileFunction *functions,
                       Profile *profile);

#endif
