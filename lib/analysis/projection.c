#include "analysis/projection.h"

#include "base/format.h"
#include "base/quantity.h"

#include <math.h>
#include <string.h>

void part_add_share(Arena *arena, Part *part, const char *case_name, double fraction) {
    LIST_ADD(arena, &part->shares,
             text_printf(arena, "%s=%s", case_name,
                         isnan(fraction) ? "?" : format_exact(fraction).text));
}

/* A case's name can have an equals sign of its own. */
static const char *case_of(Arena *arena, const char *share) {
    const char *sign = strrchr(share, '=');
    return sign ? text_copy_part(arena, share, (size_t)(sign - share)) : "";
}

static double fraction_of(const char *share) {
    const char *sign = strrchr(share, '=');
    double fraction = NAN;
    return sign && quantity_scan(sign + 1, &fraction) && fraction >= 0 ? fraction : NAN;
}

StringList parts_cases(Arena *arena, const PartList *parts) {
    StringList cases = {0};
    for (size_t i = 0; i < parts->count && cases.count == 0; i++) {
        EACH (share, &parts->items[i].shares) {
            LIST_ADD(arena, &cases, case_of(arena, *share));
        }
    }
    return cases;
}

/* Its share in each of the cases, or with no cases its one fraction. */
static double *shares_in(Arena *arena, const Part *part, const StringList *cases) {
    double *fractions = NEW_ARRAY(arena, double, cases->count + 1);
    Map places = {0};
    for (size_t i = 0; i < part->shares.count; i++) {
        map_put(arena, &places, case_of(arena, part->shares.items[i]), i);
    }
    fractions[0] = part->fraction;
    for (size_t i = 0; i < cases->count; i++) {
        size_t place = 0;
        fractions[i] = part->shares.count == 0 ? part->fraction
                       : map_find(&places, cases->items[i], &place)
                           ? fraction_of(part->shares.items[place])
                           : NAN;
    }
    return fractions;
}

/* The parts of one case as one. A share that is unknown counts as none. */
static AmdahlCase join_parts(const PartList *parts, double *const *shares, size_t index,
                             bool *is_known) {
    double before = 0;
    double after = 0;
    for (size_t i = 0; i < parts->count; i++) {
        double share = isnan(shares[i][index]) ? 0 : shares[i][index];
        *is_known &= !isnan(shares[i][index]);
        before += share;
        after += share / parts->items[i].speedup;
    }
    /* Shares that make up the whole may miss 1 by rounding. */
    double fraction = fabs(before - 1) < 1e-9 ? 1 : before;
    return (AmdahlCase){fraction, parts->count == 1 ? parts->items[0].speedup
                                  : before > 0      ? before / after
                                                    : 1};
}

Projection parts_project(Arena *arena, const PartList *parts, const Scope *scope) {
    SCOPED_ARENA(scratch);
    Scope own = scope ? *scope : (Scope){.cases = parts_cases(arena, parts)};
    size_t count = own.cases.count > 0 ? own.cases.count : 1;
    double **shares = NEW_ARRAY(&scratch, double *, parts->count);
    for (size_t i = 0; i < parts->count; i++) {
        shares[i] = shares_in(&scratch, &parts->items[i], &own.cases);
    }
    Projection result = {.law.combining = own.combining, .least_fraction = INFINITY};
    AmdahlCases at_best = {own.combining};
    for (size_t i = 0; i < count; i++) {
        bool is_known = true;
        AmdahlCase item = join_parts(parts, shares, i, &is_known);
        item.time = i < own.times.count ? own.times.items[i] : 1;
        LIST_ADD(arena, &result.law.cases, item);
        LIST_ADD(&scratch, &at_best.cases,
                 (AmdahlCase){is_known ? item.fraction : 1, .time = item.time});
        if (!is_known && i < own.cases.count) {
            LIST_ADD(arena, &result.unknown, own.cases.items[i]);
        }
        result.fraction += item.fraction / (double)count;
        result.least_fraction = fmin(result.least_fraction, item.fraction);
        result.most_fraction = fmax(result.most_fraction, item.fraction);
    }
    result.overall = amdahl_cases_projected(&result.law);
    result.limit = amdahl_cases_overall(&result.law, INFINITY);
    result.limit_at_best = amdahl_cases_overall(&at_best, INFINITY);
    result.speedup = result.law.cases.items[0].speedup;
    if (result.least_fraction == result.most_fraction) {
        result.fraction = result.most_fraction; /* without the rounding of a sum */
    }
    if (count > 1 && parts->count > 1) {
        result.speedup = amdahl_cases_speedup(&result.law, result.overall);
    }
    return result;
}

Projection part_project(Arena *arena, const Part *part, const Scope *scope) {
    Part copy = *part;
    return parts_project(arena, &(PartList){&copy, 1}, scope);
}

static int solve_speedup(Part *part, double overall, Error *error) {
    SCOPED_ARENA(scratch);
    Projection projection = part_project(&scratch, part, NULL);
    part->speedup = amdahl_cases_speedup(&projection.law, overall);
    if (isnormal(part->speedup)) {
        return 0;
    }
    if (projection.limit_at_best > projection.limit) {
        error_set(error, ERROR_USAGE, "%g× overall takes a gain in cases that have no profile: %s",
                  overall, strings_summarise(&scratch, &projection.unknown, 5));
        return FAIL_HINT(error, "take one with `benchbook profile`, or choose a --case");
    }
    if (part->fraction == 0) {
        error_set(error, ERROR_USAGE, "a part that takes none of the time changes nothing");
        return FAIL_HINT(error, "give a --fraction above 0");
    }
    error_set(
        error, ERROR_USAGE,
        "%g× overall is out of reach: even if %s took no time at all, the limit would be %.5g×",
        overall,
        projection.law.cases.count > 1
            ? part->name
            : text_printf(&scratch, "a part with %g%% of the time", part->fraction * 100),
        projection.limit);
    return FAIL_HINT(error, "%g× needs parts that take more than %.4g%% of the time", overall,
                     time_saved(overall) * 100);
}

static int solve_fraction(Part *part, double overall, Error *error) {
    part->fraction = amdahl_fraction(part->speedup, overall);
    if (!isnan(part->fraction)) {
        return 0;
    }
    if (part->speedup == 1) {
        error_set(error, ERROR_USAGE,
                  "a part with a speedup of 1 changes nothing, whatever its share");
        return FAIL_HINT(error, "give a --speedup other than 1");
    }
    error_set(error, ERROR_USAGE,
              "%g× on a part cannot give %g× overall, whatever its share of the time",
              part->speedup, overall);
    return FAIL_HINT(error, "the overall speedup lies between 1 and the part's own");
}

int amdahl_solve(Part *part, double overall, Error *error) {
    return isnan(part->fraction) ? solve_fraction(part, overall, error)
                                 : solve_speedup(part, overall, error);
}

double time_saved(double speedup) {
    return 1 - 1 / speedup;
}
