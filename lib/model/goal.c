#include "model/goal.h"

#include "base/format.h"
#include "base/quantity.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

const char *const goal_kind_names[4] = {"speedup", "time", "rate", "memory"};

static const char *const time_units[] = {"s", "ms", "us", "ns", NULL};
static const char *const size_units[] = {"GiB", "MiB", "GB", "MB", "KiB", "kB", "B", NULL};

static int refuse(const char *target, const char *why, Error *error) {
    error_set(error, ERROR_USAGE, "the goal '%s' %s", target, why);
    return FAIL_HINT(error,
                     "write a speedup (3x), a time (200ms), a rate (50MB/s, 1000items/s) or a "
                     "memory ceiling (64MiB)%s",
                     strchr(target, ',') ? ", with no comma: the decimal mark is a point" : "");
}

/* The k of "5k items/s". Without the blank it would be the first letter of the unit. */
static double take_prefix(const char **unit) {
    static const char prefixes[] = "kMGT";
    const char *prefix = **unit ? strchr(prefixes, **unit == 'K' ? 'k' : **unit) : NULL;
    if (!prefix || (*unit)[1] != ' ') {
        return 1;
    }
    *unit += 1 + strspn(*unit + 1, " ");
    return pow(1000, (double)(prefix - prefixes + 1));
}

static int parse_rate(Arena *arena, const char *target, double number, const char *units,
                      Goal *goal, Error *error) {
    const char *slash = strrchr(units, '/');
    double period_ns = quantity_time_unit(text_trim(arena, slash + 1));
    const char *unit = text_trim(arena, text_copy_part(arena, units, (size_t)(slash - units)));
    number *= take_prefix(&unit);
    unit = text_trim(arena, unit);
    const char *again = unit;
    if (take_prefix(&again) != 1) {
        return refuse(target, "has two prefixes", error);
    }
    if (period_ns == 0 || !*unit) {
        return refuse(target, "needs a unit of work and a unit of time", error);
    }
    double bytes = quantity_size_unit(unit);
    if (bytes > 1 && strchr("KMGT", unit[0]) && text_ends_with(unit, "b")) {
        return refuse(target, "could mean bits or bytes", error);
    }
    goal->kind = GOAL_RATE;
    goal->unit = bytes > 0 ? NULL : unit;
    goal->target = number * (bytes > 0 ? bytes : 1) / (period_ns / 1e9);
    return 0;
}

static int parse_target(Arena *arena, const char *target, Goal *goal, Error *error) {
    double number = 0;
    const char *unit = quantity_scan(target, &number);
    if (!unit || *unit == ',') {
        return refuse(target, "is not a number with a unit", error);
    }
    if (number <= 0) {
        return refuse(target, "is not above zero", error);
    }
    unit += strspn(unit, " ");
    Error other_kind;
    if (goal->metric && !*unit) {
        goal->kind = GOAL_RATE;
        goal->target = number;
        return 0;
    }
    if (goal->metric && quantity_size_unit(unit) == 0 && quantity_time_unit(unit) == 0) {
        return refuse(target, "is not a time, a size or a bare number", error);
    }
    if (strchr(unit, '/')) {
        return parse_rate(arena, target, number, unit, goal, error);
    }
    if (text_equal(unit, "M")) {
        return refuse(target, "could mean minutes or megabytes", error);
    }
    if (quantity_size_unit(unit) > 0) {
        goal->kind = GOAL_MEMORY;
        goal->target = number * quantity_size_unit(unit);
    } else if (quantity_parse_speedup("goal", target, &goal->target, &other_kind) == 0) {
        goal->kind = GOAL_SPEEDUP;
    } else if (quantity_parse_duration("goal", target, &goal->target, &other_kind) == 0) {
        goal->kind = GOAL_TIME;
    } else {
        return refuse(target, "has an unknown unit", error);
    }
    return 0;
}

int goal_parse_stat(const char *stat, double *quantile, Error *error) {
    double percent = NAN;
    const char *rest = *stat == 'p' || *stat == 'P' ? quantity_scan(stat + 1, &percent) : NULL;
    if (text_equal(stat, "median")) {
        percent = 50;
    } else if (!rest || *rest || percent <= 0 || percent >= 100) {
        error_set(error, ERROR_USAGE, "--stat: '%s' is not the median or a percentile", stat);
        return FAIL_HINT(error, "write it like median, p95 or p99.9, above p0 and below p100");
    }
    *quantile = percent / 100;
    return 0;
}

int goal_parse(Arena *arena, const char *target, const char *stat, Goal *goal, Error *error) {
    goal->unit = NULL;
    goal->quantile = 0.5;
    const char *sign = strrchr(target, '=');
    bool is_named = sign && sign > target;
    goal->metric =
        is_named ? text_trim(arena, text_copy_part(arena, target, (size_t)(sign - target))) : NULL;
    TRY(parse_target(arena, text_trim(arena, is_named ? sign + 1 : target), goal, error));
    if (!isnormal(goal->target)) {
        return refuse(target, "is out of range", error);
    }
    if (stat) {
        TRY(goal_parse_stat(stat, &goal->quantile, error));
    }
    if (goal->quantile != 0.5 && goal->kind != GOAL_TIME) {
        error_set(error, ERROR_USAGE, "--stat %s applies to a time, and '%s' is a %s goal", stat,
                  target, goal_kind_names[goal->kind]);
        return FAIL_HINT(error, "give a time, such as 200ms, or leave --stat out");
    }
    return 0;
}

/* The shortest exact spelling; the last unit is 1, so there always is one. */
static const char *in_best_unit(Arena *arena, double amount, const char *const *units,
                                double (*size_of)(const char *)) {
    const char *best = NULL;
    for (; *units; units++) {
        double number = amount / size_of(*units);
        if ((number >= 1 || !units[1]) && number * size_of(*units) == amount) {
            const char *text = text_printf(arena, "%s%s", format_exact(number).text, *units);
            best = !best || strlen(text) < strlen(best) ? text : best;
        }
    }
    return best;
}

static const char *amount_text(Arena *arena, const Goal *goal) {
    if (goal->kind == GOAL_RATE && goal->metric) {
        return text_copy(arena, format_exact(goal->target).text);
    }
    if (goal->kind == GOAL_SPEEDUP) {
        return text_printf(arena, "%sx", format_exact(goal->target).text);
    }
    if (goal->kind == GOAL_TIME) {
        return in_best_unit(arena, goal->target, time_units, quantity_time_unit);
    }
    if (goal->kind == GOAL_RATE && goal->unit) {
        return text_printf(arena, "%s %s/s", format_exact(goal->target).text, goal->unit);
    }
    const char *size = in_best_unit(arena, goal->target, size_units, quantity_size_unit);
    return goal->kind == GOAL_RATE ? text_printf(arena, "%s/s", size) : size;
}

const char *goal_target_text(Arena *arena, const Goal *goal) {
    const char *amount = amount_text(arena, goal);
    return goal->metric ? text_printf(arena, "%s=%s", goal->metric, amount) : amount;
}

const char *goal_stat_text(Arena *arena, const Goal *goal) {
    return goal->kind != GOAL_TIME || goal->quantile == 0.5
               ? NULL
               : text_printf(arena, "p%.15g", goal->quantile * 100);
}

bool goals_ask_the_same(const Goal *left, const Goal *right) {
    return left->kind == right->kind && text_equal(left->metric, right->metric) &&
           text_equal(left->case_name, right->case_name) &&
           fabs(left->quantile - right->quantile) < 1e-12;
}

const char *goal_target_shown(Arena *arena, const Goal *goal) {
    return goal->kind == GOAL_SPEEDUP ? text_printf(arena, "%s×", format_exact(goal->target).text)
                                      : goal_target_text(arena, goal);
}

const char *goal_describe(Arena *arena, const Goal *goal) {
    const char *text = goal_target_shown(arena, goal);
    const char *stat = goal_stat_text(arena, goal);
    if (goal->metric) {
        text = stat ? text_printf(arena, "%s at %s", text, stat) : text;
    } else if (goal->kind == GOAL_TIME) {
        text = text_printf(arena, "%s under %s", stat ? stat : "median", text);
    } else if (goal->kind == GOAL_MEMORY) {
        text = text_printf(arena, "memory under %s", text);
    }
    return goal->case_name ? text_printf(arena, "%s on %s", text, goal->case_name) : text;
}
