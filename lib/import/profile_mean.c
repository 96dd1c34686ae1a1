#include "import/profile_mean.h"

#include "import/profiles/tally.h"

#include <math.h>

static double amount_of(const Profile *profile) {
    return profile->total > 0 ? profile->total : 0;
}

/* Until the end, `self_error` is the mean of the squares. */
static int add_functions(Tally *tally, const Profile *profile, double count, Error *error) {
    SCOPED_ARENA(scratch);
    double whole = amount_of(profile);
    size_t *places = NEW_ARRAY(&scratch, size_t, profile->functions.count);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const ProfileFunction *function = &profile->functions.items[i];
        TRY(tally_function(tally, function->name, &places[i], error));
        ProfileFunction *costs = tally_costs(tally, places[i]);
        costs->self += function->self * whole / count;
        costs->self_error += pow(function->self * whole, 2) / count;
        costs->inclusive += fmax(function->inclusive, 0) * whole / count;
        tally->has_graph |= !isnan(function->inclusive);
        if (!isnan(function->calls)) {
            tally_count_calls(tally, places[i], function->calls);
        }
    }
    EACH (call, &profile->calls) {
        TRY(tally_call(tally, places[call->caller], places[call->callee], error));
    }
    return 0;
}

static int add_lines(Tally *tally, const Profile *profile, double count, Error *error) {
    EACH (found, &profile->lines) {
        ProfileLine *line;
        TRY(tally_line(tally, found->file, found->line, &line, error));
        tally_add(&line->self, found->self * amount_of(profile) / count);
    }
    return 0;
}

static int add_stacks(Tally *tally, const Profile *profile, Error *error) {
    EACH (stack, &profile->stacks) {
        SCOPED_ARENA(scratch);
        StringList frames = text_split(&scratch, stack->stack, ';');
        for (size_t i = frames.count; i-- > 0;) {
            TRY(tally_frame(tally, frames.items[i], error));
        }
        TRY(tally_end_stack(tally, stack->self * amount_of(profile), error));
    }
    return 0;
}

/* As a share of the whole. */
static double standard_error(double mean, double mean_square, double count, double whole) {
    return whole > 0 ? sqrt(fmax(mean_square - mean * mean, 0) / (count - 1)) / whole : 0;
}

int profile_mean(Arena *arena, const ProfileList *executions, Profile **mean, Error *error) {
    Tally costs = tally_start(arena, NULL);
    Tally stacks = tally_start(arena, NULL); /* apart, since some frames are no functions */
    stacks.has_graph = true;
    double count = (double)executions->count;
    double mean_square = 0;
    EACH (each, executions) {
        const Profile *profile = *each;
        TRY(add_functions(&costs, profile, count, error));
        TRY(add_lines(&costs, profile, count, error));
        TRY(add_stacks(&stacks, profile, error));
        costs.whole += amount_of(profile) / count;
        mean_square += pow(amount_of(profile), 2) / count;
        tally_add(&costs.samples, fmax(profile->samples, 0));
        costs.metric = profile->functions.count > 0 ? profile->metric : costs.metric;
    }
    costs.total = costs.whole;
    EACH (function, &costs.functions) {
        function->calls /= count;
        function->self_error =
            standard_error(function->self, function->self_error, count, costs.whole);
    }
    const Profile *first = executions->items[0];
    Profile *of_stacks;
    TRY(tally_finish(&stacks, arena, first->format, &of_stacks, &(WarningList){0}, error));
    TRY(tally_finish(&costs, arena, first->format, mean, &(WarningList){0}, error));
    (*mean)->case_name = first->case_name;
    (*mean)->stacks = of_stacks->stacks;
    (*mean)->executions = (int64_t)executions->count;
    (*mean)->total_error = standard_error(costs.whole, mean_square, count, costs.whole);
    return 0;
}
