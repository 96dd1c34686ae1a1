#include "session/layout_rounds.h"

#include "base/clock.h"
#include "base/random.h"
#include "measure/signals.h"
#include "session/readings.h"

#include <math.h>

enum {
    LAYOUTS_FOR_BLOCKS = 40,
    LAYOUTS_FOR_A_VERDICT = 12,
    MOST_ROUNDS_OF_ONE = 32, /* so that the last look has blocks */
    ROUNDS_FOR_EACH_AS_BUILT = 8,
    FEWEST_AS_BUILT = 6, /* that give an interval */
    MOST_AS_BUILT = 40,
    MOST_ENVIRONMENT_PAD = 4096,
};

static const char padding_variable[] = "BENCHBOOK_PADDING=";
/* A layout is used again until its rounds have taken this many times as long as its links. */
static const double rounds_per_linking = 4;
/* Links that are quicker than this are not worth saving before there are enough for blocks. */
static const double quick_linking_ns = 0.25e9;

/* The size of the environment decides where the stack begins. */
static void pad_environment(const LayoutRounds *layouts, int32_t layout) {
    Arena *arena = layouts->rounds->executor->arena;
    Random random = {layouts->rounds->pace.seed + (uint64_t)layout};
    int bytes = layout > 0 ? (int)(random_next(&random) % MOST_ENVIRONMENT_PAD) : 0;
    const char *padding = text_printf(arena, "%s%*s", padding_variable, bytes, "");
    EACH (each, &layouts->sides) {
        const Side *side = each->side;
        for (size_t i = 0; i < side->plan.cases.count; i++) {
            StringList *environment = &side->turns[i].command.environment;
            size_t place = 0;
            while (place < environment->count &&
                   !text_starts_with(environment->items[place], padding_variable)) {
                place++;
            }
            if (place == environment->count) {
                LIST_ADD(arena, environment, padding);
            }
            environment->items[place] = padding;
        }
    }
}

/* A program may depend on its own bytes, and a command may build it anew. */
static int try_first_layout(Rounds *rounds, SideLayouts *layouts, Error *error) {
    TRY(side_layouts_use(layouts, 1, error));
    for (size_t i = 0; !rounds->batches && i < layouts->side->plan.cases.count; i++) {
        Execution execution;
        TRY(readings_try(rounds->executor, layouts->side, i, (OutputSink){0}, &execution, error));
        if (execution.reading.sample.failed) {
            return FAIL(error, ERROR_COMMAND, "the command fails once its code is linked again");
        }
    }
    return side_layouts_check(layouts, error);
}

static int open_sides(LayoutRounds *layouts, Error *error) {
    Rounds *rounds = layouts->rounds;
    Arena *arena = rounds->executor->arena;
    const Run *run = (*LIST_LAST(&rounds->sides))->run;
    const Metric *judged = run_judged_metric(arena, run);
    if (metric_is(judged, METRIC_INSTRUCTIONS) || metric_is(judged, METRIC_SIZE)) {
        return FAIL(error, ERROR_USAGE, "%s is judged, and does not depend on it", judged->name);
    }
    rounds->observer.moved(rounds->observer.context, (Position){"linking", 0, NAN, 0});
    Random random = {~rounds->pace.seed};
    EACH (side, &rounds->sides) {
        LIST_ADD(arena, &layouts->sides, (SideLayouts){0});
        TRY(side_layouts_open(rounds->workspace, *side, random_next(&random),
                              LIST_LAST(&layouts->sides), error));
    }
    EACH (side, &layouts->sides) {
        TRY(try_first_layout(rounds, side, error));
    }
    return 0;
}

int layout_rounds_open(Rounds *rounds, LayoutRounds *layouts, Error *error) {
    *layouts = (LayoutRounds){rounds, .fewest = rounds->pace.fewest};
    if (!rounds->workspace->has_layouts || rounds->sides.count < 2) {
        return 0;
    }
    Error reason;
    if (open_sides(layouts, &reason) == 0) {
        EACH (side, &layouts->sides) {
            EACH (product, &side->products) {
                layouts->linking_ns += product->relinker.link_ns;
            }
        }
        layouts->links_are_quick = layouts->linking_ns < quick_linking_ns;
        rounds->pace.budget_ns /= 1 + 1.0 / ROUNDS_FOR_EACH_AS_BUILT;
        return 0;
    }
    layout_rounds_close(layouts);
    if (signals_caught()) {
        return FAIL(error, ERROR_COMMAND, "interrupted");
    }
    warnings_add(rounds->executor->arena, &(*LIST_LAST(&rounds->sides))->run->warnings,
                 "one-layout", "each side has one layout, as built, because %s%s%s", reason.message,
                 reason.hint[0] ? "; " : "", reason.hint);
    return 0;
}

static int check_sides(const LayoutRounds *layouts, Error *error) {
    EACH (side, &layouts->sides) {
        if (side_layouts_check(side, error) < 0) {
            error_add_context(error, "%s lost its layout", side->side->title);
            return FAIL_HINT(error, "run the program itself, or give --no-layouts");
        }
    }
    return 0;
}

static int use_layout(LayoutRounds *layouts, int32_t layout, Error *error) {
    EACH (side, &layouts->sides) {
        if (side_layouts_use(side, layout, error) < 0) {
            return FAIL_CONTEXT(error, "%s", side->side->title);
        }
    }
    pad_environment(layouts, layout);
    layouts->rounds->layout = layout;
    return 0;
}

/* More layouts are worth more than more rounds, so it leaves time and rounds for enough of them. */
static bool is_worth_another_round(const LayoutRounds *layouts) {
    const Pace *pace = &layouts->rounds->pace;
    int32_t layout = layouts->rounds->layout;
    double each_linking_ns = layouts->linking_ns / layout;
    bool is_quick = layouts->links_are_quick;
    size_t taken = layouts->taken;
    size_t most = pace->count == 0
                      ? MOST_ROUNDS_OF_ONE
                      : pace->count / (is_quick ? LAYOUTS_FOR_BLOCKS : LAYOUTS_FOR_A_VERDICT);
    double with_half_more_ns = (clock_now_ns() - layouts->begun_ns) * (1 + 0.5 / (double)taken);
    return (!is_quick || layout > LAYOUTS_FOR_BLOCKS) && taken < most &&
           with_half_more_ns <
               fmin(rounds_per_linking * each_linking_ns, pace->budget_ns / LAYOUTS_FOR_BLOCKS);
}

int layout_rounds_advance(LayoutRounds *layouts, size_t done, bool repeats, Error *error) {
    if (layouts->sides.count == 0) {
        return 0;
    }
    Rounds *rounds = layouts->rounds;
    TRY(check_sides(layouts, error));
    if (rounds->layout == 0 || !(repeats || is_worth_another_round(layouts))) {
        double started_ns = clock_now_ns();
        TRY(use_layout(layouts, rounds->layout + 1, error));
        layouts->begun_ns = clock_now_ns();
        layouts->linking_ns += layouts->begun_ns - started_ns;
        layouts->taken = 0;
    }
    layouts->taken += !repeats;
    if ((size_t)rounds->layout <= layouts->fewest) {
        rounds->pace.fewest = done + 1 + layouts->fewest - (size_t)rounds->layout;
    }
    return 0;
}

int layout_rounds_end(LayoutRounds *layouts, size_t done, size_t *as_built, Error *error) {
    *as_built = 0;
    if (layouts->sides.count == 0) {
        return 0;
    }
    double share = floor((double)done / ROUNDS_FOR_EACH_AS_BUILT);
    *as_built = (size_t)fmin(fmax(share, FEWEST_AS_BUILT), fmin((double)done, MOST_AS_BUILT));
    TRY(check_sides(layouts, error));
    return use_layout(layouts, LAYOUT_AS_BUILT, error);
}

void layout_rounds_close(LayoutRounds *layouts) {
    EACH (side, &layouts->sides) {
        side_layouts_close(side);
    }
    layouts->sides.count = 0;
}
