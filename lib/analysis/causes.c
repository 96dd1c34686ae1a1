#include "analysis/causes.h"

#include "stats/means.h"

static const double parallel_from_cores = 1.1;

static double mean_of(const Case *item, BuiltIn metric) {
    SCOPED_ARENA(scratch);
    Series series = case_values(&scratch, item, metric_name(metric));
    return stats_mean(&series.values);
}

static void add_spent(Spent *spent, const Case *item) {
    double wall = mean_of(item, METRIC_WALL);
    double user = mean_of(item, METRIC_USER);
    double kernel = mean_of(item, METRIC_SYSTEM);
    spent->wall += wall;
    spent->places[PLACE_USER] += user;
    spent->places[PLACE_KERNEL] += kernel;
    spent->places[PLACE_WAITING] += fmax(0, wall - user - kernel);
    spent->cpu = spent->places[PLACE_USER] + spent->places[PLACE_KERNEL];
    spent->busy_cores = spent->cpu / spent->wall;
}

bool causes_find(const Comparison *comparison, Causes *causes) {
    *causes = (Causes){0};
    Spent *before = &causes->before;
    Spent *after = &causes->after;
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            add_spent(before, item->before);
            add_spent(after, item->after);
        }
    }
    double sign = comparison->verdict == VERDICT_FASTER ? 1 : -1;
    causes->parallel = fmax(before->busy_cores, after->busy_cores) > parallel_from_cores;
    causes->of_change = !causes->parallel && verdict_is_change(comparison->verdict) &&
                        (before->wall - after->wall) * sign > 0;
    double total = 0;
    for (TimePlace place = 0; place < PLACE_COUNT; place++) {
        double change = (before->places[place] - after->places[place]) * sign;
        causes->shares[place] = fmax(0, causes->of_change ? change : after->places[place]);
        total += causes->shares[place];
    }
    for (TimePlace place = 0; place < PLACE_COUNT; place++) {
        causes->shares[place] /= total;
    }
    return before->wall > 0 && after->wall > 0 && !isnan(before->cpu + after->cpu);
}

static double ratio_of(const CaseComparison *item, BuiltIn metric) {
    double ratio = mean_of(item->before, metric) / mean_of(item->after, metric);
    return isfinite(ratio) ? ratio : NAN;
}

bool causes_find_factors(const Comparison *comparison, double factors[FACTOR_COUNT]) {
    SCOPED_ARENA(scratch);
    NumberList of_cases[FACTOR_COUNT] = {0};
    EACH (item, &comparison->cases) {
        if (item->left_out) {
            continue;
        }
        double instructions = ratio_of(item, METRIC_INSTRUCTIONS);
        double cycles = ratio_of(item, METRIC_CYCLES);
        double user = ratio_of(item, METRIC_USER);
        double wall = ratio_of(item, METRIC_WALL);
        double own[FACTOR_COUNT] = {instructions, cycles / instructions, user / cycles, wall / user,
                                    wall};
        for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
            LIST_ADD(&scratch, &of_cases[factor], own[factor]);
        }
    }
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        factors[factor] = mean_geometric(of_cases[factor].items, of_cases[factor].count);
    }
    return !isnan(factors[FACTOR_CYCLES_PER_INSTRUCTION]);
}
