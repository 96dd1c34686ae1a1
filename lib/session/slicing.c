#include "session/slicing.h"

#include "analysis/distortion.h"
#include "analysis/stopping.h"
#include "base/format.h"
#include "session/readings.h"

#include <math.h>

enum {
    SLICED_FOR_EACH_PLAIN = 3,
    MOST_PLAIN_IN_DOUBT = 20,
    REVIEWS_IN_DOUBLING = 16, /* a review costs more as the rounds add up */
};

void slicing_give_up(Rounds *rounds, const char *why) {
    rounds->slicing.is_on = false;
    EACH (side, &rounds->sides) {
        if ((*side)->index > 0) {
            warnings_add(rounds->executor->arena, &(*side)->run->warnings, SLICING_DISTORTS,
                         "%s, so plain rounds decide; --no-time-slice turns slicing off", why);
        }
    }
}

static const char *find_obstacle(Rounds *rounds) {
    Arena *arena = rounds->executor->arena;
    const char *judged = criteria_judged(&rounds->sides.items[0]->run->criteria);
    EACH (side, &rounds->sides) {
        if (definition_has_harness((*side)->plan.definition)) {
            return "a harness's clock would count the other side's turns";
        }
        if (definition_get((*side)->plan.definition, SETTING_SERVER)) {
            return "a server would work on during the other side's turns";
        }
    }
    if (!metric_survives_slicing(judged) || !metric_is_time(metric_built_in(judged))) {
        return text_printf(arena, "slicing is for wall and CPU time, and not for %s", judged);
    }
    if (rounds->valgrind) {
        return "instructions cannot be simulated in turns";
    }
    return rounds->sides.count > MOST_SLICED_SIDES
               ? text_printf(arena, "at most %d sides can take turns", MOST_SLICED_SIDES)
               : NULL;
}

void slicing_open(Rounds *rounds) {
    const Side *last = *LIST_LAST(&rounds->sides);
    if (rounds->sides.count < 2 || !definition_get(last->plan.definition, SETTING_TIME_SLICE)) {
        return;
    }
    const char *obstacle = find_obstacle(rounds);
    if (obstacle) {
        slicing_give_up(rounds, obstacle);
        return;
    }
    rounds->slicing.is_on = rounds->slicing.was_begun = true;
    /* To see which files the sides write. Those in copies are watched so anyway. */
    EACH (each, &rounds->sides) {
        Side *side = *each;
        if (!side->executing) {
            side->executing = observation_new(rounds->executor->arena, &rounds->workspace->strace,
                                              side->placement.view);
        }
        side->executing->tracer.with_hooks = true;
    }
}

/* Lines that are added to a log do not get in each other's way. */
static bool is_rewritten(unsigned uses) {
    return (uses & (USE_WRITTEN | USE_APPENDED)) == USE_WRITTEN;
}

/* One that both sides were seen to write, or else are declared to; or NULL. */
static const char *shared_file(Arena *arena, const Side *left, const Side *right) {
    EACH (file, &left->executing->trace.files) {
        bool is_one_file = file->path[0] == '/' || !left->copy;
        if (is_one_file && is_rewritten(file->uses) &&
            is_rewritten(trace_uses(&right->executing->trace, file->path))) {
            return file->path;
        }
    }
    EACH (name, &left->plan.definition->values[SETTING_WRITES]) {
        if (text_equal(placement_locate(arena, &left->placement, left->turns->item, *name),
                       placement_locate(arena, &right->placement, right->turns->item, *name))) {
            return *name;
        }
    }
    const char *output = readings_stdout_file(arena, left, 0);
    return output && text_equal(output, readings_stdout_file(arena, right, 0))
               ? definition_stdout_file(left->plan.definition)
               : NULL;
}

/* What the warm-ups and the first round have shown. */
static const char *find_conflict(const Rounds *rounds) {
    Arena *arena = rounds->executor->arena;
    for (size_t i = 0; i < rounds->sides.count; i++) {
        const Side *side = rounds->sides.items[i];
        if (rounds->executor->hooks_left_running &&
            (side->turns->setup.program || side->turns->prepare.program)) {
            return "what a hook leaves running would work on during the other side's turns";
        }
        for (size_t k = 0; k < i; k++) {
            const char *path = shared_file(arena, rounds->sides.items[k], side);
            if (path) {
                return text_printf(arena, "the sides cannot run at once, since each writes %s",
                                   path);
            }
        }
    }
    return NULL;
}

static const char *describe(const Rounds *rounds, Distortion found) {
    Arena *arena = rounds->executor->arena;
    const char *title = rounds->sides.items[found.run->side]->title;
    const char *where =
        found.run->cases.count > 1 ? text_printf(arena, " in %s", found.case_name) : "";
    Formatted change = format_percent(fabs(found.factor - 1));
    switch (found.kind) {
    case DISTORTION_MORE_WORK:
        return text_printf(
            arena, "%s took %s longer sliced than alone%s, as work that lives in the cache does",
            title, change.text, where);
    case DISTORTION_LESS_TIME:
        return text_printf(
            arena, "%s took %s less sliced than alone%s, as a command that goes by the clock does",
            title, change.text, where);
    default:
        return text_printf(arena, "sliced and plain rounds disagree by %s about %s%s", change.text,
                           title, where);
    }
}

static Distortion find_distortion(const Rounds *rounds) {
    Distortion found = {0};
    for (size_t i = 1; !found.kind && i < rounds->sides.count; i++) {
        found = distortion_between(rounds->sides.items[0]->run, rounds->sides.items[i]->run);
    }
    return found;
}

size_t slicing_count_round(Rounds *rounds, bool was_sliced) {
    Slicing *slicing = &rounds->slicing;
    slicing->last_was_sliced = was_sliced;
    *(was_sliced ? &slicing->sliced : &slicing->plain) += 1;
    const char *conflict = slicing->is_on && slicing->sliced == 0 ? find_conflict(rounds) : NULL;
    if (conflict) {
        slicing_give_up(rounds, conflict);
    }
    bool may_end = slicing->sliced == rounds->pace.count || stopping_is_look(slicing->sliced);
    if (slicing->is_on && (may_end || slicing->sliced >= slicing->next_review)) {
        Distortion found = find_distortion(rounds);
        slicing->is_in_doubt = found.kind != DISTORTION_NONE;
        slicing->next_review = slicing->sliced + slicing->sliced / REVIEWS_IN_DOUBLING;
        if (found.kind && (found.is_gross || slicing->plain >= MOST_PLAIN_IN_DOUBT)) {
            slicing_give_up(rounds, describe(rounds, found));
        }
    }
    bool judges = slicing->is_on && !slicing->is_in_doubt && slicing->sliced > 0;
    return judges ? slicing->sliced : slicing->plain;
}

bool slicing_is_next(const Rounds *rounds) {
    const Slicing *slicing = &rounds->slicing;
    bool has_room = rounds->pace.count == 0 || slicing->sliced < rounds->pace.count;
    return slicing->is_on && has_room && slicing->sliced < slicing->plain * SLICED_FOR_EACH_PLAIN &&
           !(slicing->is_in_doubt && slicing->last_was_sliced);
}

void slicing_close(Rounds *rounds) {
    Distortion found = rounds->slicing.is_on ? find_distortion(rounds) : (Distortion){0};
    if (found.kind) {
        slicing_give_up(rounds, describe(rounds, found));
    }
}
