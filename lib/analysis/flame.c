#include "analysis/flame.h"

#include "analysis/dominators.h"
#include "base/map.h"
#include "base/text.h"
#include "stats/distributions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST = 1000,       /* bounds the recursion here; no picture shows that much */
    LONGEST_CIRCLE = 64,  /* of calls that is folded */
    SHORTEST_SKIPPED = 2, /* run of frames that is worth one row in their place */
};

/* Of the whole. Narrower frames are a few pixels wide, and would only make the picture taller. */
static const double least_share = 0.004;
static const double least_change = 0.001;

typedef struct {
    const char *rest; /* the frames that are not placed yet; NULL after the last */
    double amount;
    size_t side;
} Stack;

static double larger_amount(const Frame *frame) {
    return fmax(frame->amounts[0], frame->amounts[1]);
}

static size_t side_count(const Flame *flame) {
    return flame->sides[1].profile ? 2 : 1;
}

/* Whether the frame is wide enough to keep. */
static bool admit(Flame *flame, const Frame *frame, double least) {
    double amount = larger_amount(frame);
    bool is_wide = amount >= least * flame->extent;
    flame->least = !is_wide && amount > 0 ? fmax(flame->least, least) : flame->least;
    return is_wide;
}

static int rank_of_byte(char byte) {
    return byte == ';' ? 1 : byte == '\0' ? 0 : (unsigned char)byte + 1;
}

/* Frame by frame, so that stacks with the same start are neighbours. */
static int stack_order(const void *left_item, const void *right_item) {
    const char *left = ((const Stack *)left_item)->rest;
    const char *right = ((const Stack *)right_item)->rest;
    for (; *left && *left == *right; left++, right++) {
    }
    return rank_of_byte(*left) - rank_of_byte(*right);
}

static void add_stacks(Arena *arena, Flame *flame, Frame *parent, Stack *stacks, size_t count,
                       size_t depth) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        const char *name = stacks[first].rest;
        if (!name) {
            continue;
        }
        size_t length = strcspn(name, ";");
        Frame frame = {0};
        for (end = first; end < count && strncmp(stacks[end].rest, name, length) == 0 &&
                          rank_of_byte(stacks[end].rest[length]) <= 1;
             end++) {
            Stack *stack = &stacks[end];
            frame.amounts[stack->side] += stack->amount;
            stack->rest = stack->rest[length] ? stack->rest + length + 1 : NULL;
        }
        if (depth < DEEPEST && admit(flame, &frame, least_share)) {
            Frame *child = NEW(arena, Frame);
            *child = frame;
            child->name = text_copy_part(arena, name, length);
            LIST_ADD(arena, &parent->children, child);
            add_stacks(arena, flame, child, stacks + first, end - first, depth + 1);
        }
        flame->is_cut |= depth == DEEPEST;
    }
}

static const char *without_recursion(Arena *arena, const char *stack) {
    SCOPED_ARENA(scratch);
    StringList frames = text_split(&scratch, stack, ';');
    size_t kept = 0;
    EACH (frame, &frames) {
        size_t place = kept > LONGEST_CIRCLE ? kept - LONGEST_CIRCLE : 0;
        while (place < kept && strcmp(frames.items[place], *frame) != 0) {
            place++;
        }
        frames.items[place] = *frame;
        kept = place + 1;
    }
    frames.count = kept;
    return strings_join(arena, &frames, ";");
}

static void build_from_stacks(Arena *arena, Flame *flame, bool folding) {
    SCOPED_ARENA(scratch);
    LIST(Stack) stacks = {0};
    for (size_t side = 0; side < side_count(flame); side++) {
        EACH (stack, &flame->sides[side].profile->stacks) {
            const char *frames = folding ? without_recursion(&scratch, stack->stack) : stack->stack;
            flame->folds_recursion |= folding && strcmp(frames, stack->stack) != 0;
            LIST_ADD(&scratch, &stacks,
                     (Stack){frames, stack->self * flame->sides[side].whole, side});
        }
    }
    if (stacks.count > 0) {
        qsort(stacks.items, stacks.count, sizeof(Stack), stack_order);
    }
    flame->root->children.count = 0;
    flame->least = 0;
    flame->is_cut = false;
    add_stacks(arena, flame, flame->root, stacks.items, stacks.count, 0);
}

static bool is_slight(double caller_share, double callee_share) {
    return caller_share < fmin(least_change, callee_share / 100);
}

/* For each call, whether it and its like can carry next to none of the callee's cost. One printf at
 * the exit would otherwise take all the printing off the function that does it. */
static bool *find_slight_calls(Arena *arena, const Profile *profile) {
    const ProfileFunction *functions = profile->functions.items;
    double *carried = NEW_ARRAY(arena, double, profile->functions.count);
    bool *slight = NEW_ARRAY(arena, bool, profile->calls.count);
    for (size_t i = 0; i < profile->calls.count; i++) {
        ProfileCall call = profile->calls.items[i];
        slight[i] = is_slight(functions[call.caller].inclusive, functions[call.callee].inclusive);
        carried[call.callee] += slight[i] ? functions[call.caller].inclusive : 0;
    }
    for (size_t i = 0; i < profile->calls.count; i++) {
        size_t callee = profile->calls.items[i].callee;
        slight[i] &= is_slight(carried[callee], functions[callee].inclusive);
    }
    return slight;
}

/* Two sides share one graph, so that a function has the same place on both. */
static void build_from_calls(Arena *arena, Flame *flame) {
    SCOPED_ARENA(scratch);
    LIST(Frame) frames = {0};
    LIST(ProfileCall) calls = {0};
    Map places = {0};
    for (size_t side = 0; side < side_count(flame); side++) {
        const Profile *profile = flame->sides[side].profile;
        size_t *place = NEW_ARRAY(&scratch, size_t, profile->functions.count);
        for (size_t i = 0; i < profile->functions.count; i++) {
            const ProfileFunction *function = &profile->functions.items[i];
            place[i] = frames.count;
            map_find(&places, function->name, &place[i]);
            if (place[i] >= frames.count) {
                map_put(&scratch, &places, function->name, frames.count);
                LIST_ADD(&scratch, &frames, (Frame){function->name});
            }
            frames.items[place[i]].amounts[side] += function->self * flame->sides[side].whole;
            /* What is drawn on it is taken off below. */
            frames.items[place[i]].elsewhere[side] +=
                flame->source == FLAME_OF_CALLS ? function->inclusive * flame->sides[side].whole
                                                : 0;
        }
        const bool *slight = find_slight_calls(&scratch, profile);
        for (size_t i = 0; flame->source == FLAME_OF_CALLS && i < profile->calls.count; i++) {
            ProfileCall call = profile->calls.items[i];
            if (!slight[i]) {
                LIST_ADD(&scratch, &calls, (ProfileCall){place[call.caller], place[call.callee]});
            }
        }
    }
    size_t count = frames.count;
    Dominators tree = dominators_find(&scratch, count, calls.items, calls.count);
    for (size_t i = count; i-- > 0;) {
        size_t function = tree.order[i];
        for (size_t side = 0; tree.parents[function] < count && side < 2; side++) {
            frames.items[tree.parents[function]].amounts[side] +=
                frames.items[function].amounts[side];
        }
    }
    EACH (frame, &frames) {
        for (size_t side = 0; side < 2; side++) {
            frame->elsewhere[side] = fmax(frame->elsewhere[side] - frame->amounts[side], 0);
        }
    }
    Frame **kept = NEW_ARRAY(&scratch, Frame *, count + 1);
    size_t *depths = NEW_ARRAY(&scratch, size_t, count + 1);
    kept[count] = flame->root;
    for (size_t i = 0; i < count; i++) {
        size_t function = tree.order[i];
        size_t parent = tree.parents[function];
        depths[function] = depths[parent] + 1;
        if (kept[parent] && admit(flame, &frames.items[function], least_share)) {
            flame->is_cut |= depths[function] > DEEPEST;
            if (depths[function] <= DEEPEST) {
                kept[function] = NEW(arena, Frame);
                *kept[function] = frames.items[function];
                LIST_ADD(arena, &kept[parent]->children, kept[function]);
            }
        }
    }
}

static size_t rows_of(const Frame *frame) {
    size_t above = 0;
    EACH (child, &frame->children) {
        size_t rows = rows_of(*child);
        above = rows > above ? rows : above;
    }
    return above + 1;
}

static bool hands_all_on(const Frame *frame) {
    const Frame *child = frame->children.count > 0 ? frame->children.items[0] : NULL;
    return frame->children.count == 1 && child->amounts[0] >= 0.98 * frame->amounts[0] &&
           child->amounts[1] >= 0.98 * frame->amounts[1];
}

/* Of a run of frames that only call the next, the first and the last stay. */
static void skip_runs(Frame *frame) {
    Frame *last = frame;
    size_t steps = 0;
    for (; last->name && hands_all_on(last) &&
           larger_amount(last->children.items[0]) >= 0.95 * larger_amount(frame);
         steps++) {
        last = last->children.items[0];
    }
    if (steps > SHORTEST_SKIPPED) {
        Frame *between = frame->children.items[0];
        between->name = NULL;
        between->skipped = steps - 1;
        between->children.items[0] = last;
    }
    EACH (child, &last->children) {
        skip_runs(*child);
    }
}

static int name_order(const void *left, const void *right) {
    return strcmp((*(Frame *const *)left)->name, (*(Frame *const *)right)->name);
}

/* Returns how many frames are left. */
static size_t prune(Flame *flame, Frame *frame, double least, size_t row) {
    size_t kept = 0;
    size_t frames = 1;
    EACH (child, &frame->children) {
        if (!admit(flame, *child, least)) {
            continue;
        }
        flame->is_cut |= row + 1 == FLAME_MOST_ROWS;
        if (row + 1 < FLAME_MOST_ROWS) {
            frames += prune(flame, *child, least, row + 1);
            frame->children.items[kept++] = *child;
        }
    }
    frame->children.count = kept;
    if (kept > 1) {
        qsort(frame->children.items, kept, sizeof(Frame *), name_order);
    }
    return frames;
}

/* A report of perf leaves light callers out, so its calls cannot say that a function has only one.
 */
static FlameSource source_of(const Profile *profile) {
    if (!profile || profile->stacks.count > 0) {
        return FLAME_OF_STACKS;
    }
    bool has_all_calls = profile->calls.count > 0 && !text_equal(profile->format, "perf-report");
    return has_all_calls ? FLAME_OF_CALLS : FLAME_FLAT;
}

Flame flame_build(Arena *arena, FlameSide first, FlameSide second) {
    Flame flame = {{first, second}, source_of(first.profile), NEW(arena, Frame)};
    flame.source =
        source_of(second.profile) > flame.source ? source_of(second.profile) : flame.source;
    *flame.root = (Frame){.amounts = {first.whole, second.whole}};
    flame.extent = larger_amount(flame.root);
    if (flame.source != FLAME_OF_STACKS) {
        build_from_calls(arena, &flame);
    } else {
        build_from_stacks(arena, &flame, false);
        if (rows_of(flame.root) > FLAME_MOST_ROWS) {
            build_from_stacks(arena, &flame, true);
        }
    }
    if (rows_of(flame.root) > FLAME_MOST_ROWS) {
        skip_runs(flame.root);
    }
    for (double least = least_share; prune(&flame, flame.root, least, 0) > FLAME_MOST_FRAMES;) {
        least *= 2;
    }
    return flame;
}

double frame_cost(const Frame *frame, size_t side) {
    return frame->amounts[side] + frame->elsewhere[side];
}

/* A count of samples varies by its square root, and a frame also varies between executions as the
 * total does. The margin is three standard errors, or Student's equal of that, since with hundreds
 * of frames two would colour some by chance. */
double flame_change(const Flame *flame, const Frame *frame) {
    double sampling = 0;
    double between_executions = 0;
    size_t degrees = 0;
    for (size_t side = 0; side < side_count(flame); side++) {
        const Profile *profile = flame->sides[side].profile;
        double amount = frame_cost(frame, side);
        sampling += profile->samples > 0 ? amount * flame->sides[side].whole / profile->samples : 0;
        if (profile->executions > 1) {
            between_executions += pow(amount * profile->total_error, 2);
            degrees += (size_t)profile->executions - 1;
        }
    }
    double errors = degrees > 0 ? t_quantile(1 - normal_tail(3), degrees) : 0;
    double margin = sqrt(9 * sampling + errors * errors * between_executions);
    double change = frame_cost(frame, 1) - frame_cost(frame, 0);
    return fabs(change) > margin && fabs(change) >= least_change * flame->extent ? change : 0;
}
