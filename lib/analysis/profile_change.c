#include "analysis/profile_change.h"

#include "base/map.h"
#include "base/text.h"
#include "stats/distributions.h"

#include <math.h>
#include <stdlib.h>

const char *const shift_names[4] = {"unclear", "same", "less", "more"};

const char *const novelty_names[3] = {"new", "grown", "moved"};

static const double alpha = 0.05;
/* A smaller function is not tested, so that thousands of them do not widen every margin. */
static const double least_tested_share = 0.005;

static ProfileEvidence profile_evidence(const Profile *before, const Profile *after) {
    bool counted = profile_is_counted(after);
    if (!text_equal(before->format, after->format) || !text_equal(before->metric, after->metric)) {
        return EVIDENCE_UNLIKE;
    }
    bool in_turns = after->pair && text_equal(before->pair, after->pair) &&
                    before->executions > 1 && after->executions > 1;
    return counted ? EVIDENCE_COUNTED : in_turns ? EVIDENCE_IN_TURNS : EVIDENCE_APART;
}

bool profiles_can_tell(const Profile *before, const Profile *after) {
    ProfileEvidence evidence = profile_evidence(before, after);
    return evidence == EVIDENCE_COUNTED || evidence == EVIDENCE_IN_TURNS;
}

static bool figure_is_count(const char *name) {
    return !text_ends_with(name, "_ns") && !text_ends_with(name, "_rate");
}

static AmountChange judged(double before, double after, double margin) {
    double change = after - before;
    Shift shift = fabs(change) > margin        ? (change < 0 ? SHIFT_LESS : SHIFT_MORE)
                  : margin == 0 && change == 0 ? SHIFT_NONE
                                               : SHIFT_UNCLEAR;
    return (AmountChange){before, after, margin, shift};
}

/* A few executions can agree by chance more closely than their numbers of samples allow. */
static double variance_of(const Profile *profile, double share, double standard_error) {
    double total = fmax(profile->total, 0);
    double one_sample = profile->samples > 0 ? total / profile->samples : 0;
    return fmax(pow(standard_error * total, 2), fmax(share * total, one_sample) * one_sample);
}

/* By Welch's test, and Bonferroni's rule for `tests` of them. */
static double margin_of(const ProfileChange *change, const double variances[2], size_t tests) {
    double sum = variances[0] + variances[1];
    double degrees = sum * sum /
                     (pow(variances[0], 2) / (double)(change->sides[0]->executions - 1) +
                      pow(variances[1], 2) / (double)(change->sides[1]->executions - 1));
    return degrees >= 1
               ? t_quantile(1 - alpha / 2 / (double)tests, (size_t)fmin(degrees + 1e-9, 1e3)) *
                     sqrt(sum)
               : NAN;
}

static double amount_of(const ProfileChange *change, size_t side, double share) {
    double amount = change->evidence == EVIDENCE_UNLIKE ? NAN : share * change->sides[side]->total;
    return change->evidence == EVIDENCE_COUNTED                ? round(amount)
           : share == 0 && change->evidence != EVIDENCE_UNLIKE ? 0
                                                               : amount;
}

/* `tests` is 0 for one that is not tested. */
static AmountChange change_of(const ProfileChange *change, const double shares[2],
                              const double errors[2], size_t tests) {
    double margin = change->evidence == EVIDENCE_COUNTED ? 0 : NAN;
    if (change->evidence == EVIDENCE_IN_TURNS && tests > 0) {
        double variances[] = {variance_of(change->sides[0], shares[0], errors[0]),
                              variance_of(change->sides[1], shares[1], errors[1])};
        margin = margin_of(change, variances, tests);
    }
    return judged(amount_of(change, 0, shares[0]), amount_of(change, 1, shares[1]), margin);
}

/* It has the figures that its twin on the other side has, at 0. */
static const ProfileFunction *stand_in(Arena *arena, const ProfileFunction *twin) {
    ProfileFunction *absent = NEW(arena, ProfileFunction);
    *absent = (ProfileFunction){twin->name, twin->self * 0, twin->inclusive * 0, twin->calls * 0};
    return absent;
}

static void pair_functions(Arena *arena, ProfileChange *change) {
    SCOPED_ARENA(scratch);
    Map places = {0};
    EACH (function, &change->sides[1]->functions) {
        map_put(&scratch, &places, function->name, change->functions.count);
        LIST_ADD(arena, &change->functions, (FunctionChange){{NULL, function}});
    }
    EACH (function, &change->sides[0]->functions) {
        size_t place = change->functions.count;
        map_find(&places, function->name, &place);
        if (place >= change->functions.count) {
            LIST_ADD(arena, &change->functions,
                     (FunctionChange){{NULL, stand_in(arena, function)}});
        }
        change->functions.items[place].sides[0] = function;
    }
    EACH (function, &change->functions) {
        function->sides[0] =
            function->sides[0] ? function->sides[0] : stand_in(arena, function->sides[1]);
    }
}

static double larger_share(const ProfileChange *change, const FunctionChange *function) {
    double totals[] = {fmax(change->sides[0]->total, 0), fmax(change->sides[1]->total, 0)};
    return fmax(function->sides[0]->self * totals[0], function->sides[1]->self * totals[1]) /
           fmax(totals[0], totals[1]);
}

AmountChange function_figure_change(const FunctionChange *change, const char *name) {
    return judged(fmax(figures_get(&change->sides[0]->figures, name), 0),
                  fmax(figures_get(&change->sides[1]->figures, name), 0), 0);
}

/* 0 unless it is clear. */
static double size_of(AmountChange change) {
    bool is_clear = change.shift == SHIFT_LESS || change.shift == SHIFT_MORE;
    return is_clear ? fabs(change.after - change.before) : 0;
}

static double share_changed(AmountChange part, double before, double after) {
    return size_of(part) > 0 ? size_of(part) / fmax(before, after) : 0;
}

static void judge_functions(ProfileChange *change) {
    size_t tests = 1;
    double calls[2] = {0};
    EACH (function, &change->functions) {
        tests += larger_share(change, function) >= least_tested_share;
        calls[0] += fmax(function->sides[0]->calls, 0);
        calls[1] += fmax(function->sides[1]->calls, 0);
    }
    change->total =
        change_of(change, (double[]){1, 1},
                  (double[]){change->sides[0]->total_error, change->sides[1]->total_error}, tests);
    EACH (function, &change->functions) {
        const ProfileFunction *before = function->sides[0];
        const ProfileFunction *after = function->sides[1];
        AmountChange called = judged(before->calls, after->calls, 0);
        function->weight = share_changed(called, calls[0], calls[1]);
        if (isnan(after->self)) {
            function->self = called;
            continue;
        }
        function->self =
            change_of(change, (double[]){before->self, after->self},
                      (double[]){before->self_error, after->self_error},
                      larger_share(change, function) >= least_tested_share ? tests : 0);
        /* Calls are a weaker sign than costs: most are of functions that cost next to nothing. */
        function->weight =
            fmax(function->weight / 100,
                 share_changed(function->self, change->total.before, change->total.after));
        EACH (total, &change->totals) {
            if (figure_is_count(total->name)) {
                function->weight = fmax(function->weight,
                                        share_changed(function_figure_change(function, total->name),
                                                      total->amount.before, total->amount.after));
            }
        }
    }
}

static void pair_totals(Arena *arena, ProfileChange *change) {
    const ProfileFigures *before = &change->sides[0]->totals;
    const ProfileFigures *after = &change->sides[1]->totals;
    EACH (figure, after) {
        double margin = text_ends_with(figure->name, "_ns") ? NAN : 0;
        LIST_ADD(arena, &change->totals,
                 (TotalChange){figure->name,
                               judged(figures_get(before, figure->name), figure->value, margin)});
    }
    EACH (figure, before) {
        if (isnan(figures_get(after, figure->name))) {
            LIST_ADD(arena, &change->totals,
                     (TotalChange){figure->name, judged(figure->value, NAN, NAN)});
        }
    }
}

static const char *identity_of(Arena *arena, const ProfileFinding *finding) {
    return text_printf(arena, "%s\n%s", finding->kind, finding->function ? finding->function : "");
}

/* Amounts of findings, added up by a key. */
typedef struct {
    Map places;
    NumberList amounts;
} FindingSums;

static double finding_amount(const ProfileFinding *finding) {
    return isnan(finding->bytes) ? fmax(finding->count, 1) : finding->bytes;
}

static double *sum_of(Arena *arena, FindingSums *sums, const char *key) {
    size_t place = sums->amounts.count;
    if (!map_find(&sums->places, key, &place)) {
        map_put(arena, &sums->places, key, place);
        LIST_ADD(arena, &sums->amounts, 0);
    }
    return &sums->amounts.items[place];
}

/* Renaming and inlining move an error to another function, so each kind is counted as well. */
static void find_new_findings(Arena *arena, ProfileChange *change) {
    SCOPED_ARENA(scratch);
    FindingSums sums[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        EACH (finding, &change->sides[side]->findings) {
            *sum_of(&scratch, &sums[side], identity_of(&scratch, finding)) +=
                finding_amount(finding);
            *sum_of(&scratch, &sums[side], finding->kind) += finding_amount(finding);
        }
    }
    for (Novelty wanted = FINDING_NEW; wanted <= FINDING_MOVED; wanted++) {
        EACH (finding, &change->sides[1]->findings) {
            const char *identity = identity_of(&scratch, finding);
            double before = *sum_of(&scratch, &sums[0], identity);
            bool kind_grew = *sum_of(&scratch, &sums[1], finding->kind) >
                             *sum_of(&scratch, &sums[0], finding->kind);
            Novelty novelty = before > 0 ? FINDING_GROWN : kind_grew ? FINDING_NEW : FINDING_MOVED;
            if (novelty == wanted && *sum_of(&scratch, &sums[1], identity) > before) {
                LIST_ADD(arena, &change->new_findings, (NewFinding){finding, novelty});
            }
        }
    }
}

ProfileChange profile_change(Arena *arena, const Profile *before, const Profile *after) {
    ProfileChange change = {{before, after}, profile_evidence(before, after)};
    pair_totals(arena, &change);
    pair_functions(arena, &change);
    judge_functions(&change);
    find_new_findings(arena, &change);
    return change;
}

static int weightier_first(const void *left_item, const void *right_item) {
    const FunctionChange *left = *(const FunctionChange *const *)left_item;
    const FunctionChange *right = *(const FunctionChange *const *)right_item;
    double lead = left->weight - right->weight;
    lead = lead != 0 ? lead
                     : fmax(fmax(left->sides[0]->self, left->sides[1]->self), 0) -
                           fmax(fmax(right->sides[0]->self, right->sides[1]->self), 0);
    return lead != 0 ? (lead > 0 ? -1 : 1) : (left > right) - (left < right);
}

static int larger_change_first(const void *left_item, const void *right_item) {
    double lead = size_of((*(const FunctionChange *const *)left_item)->self) -
                  size_of((*(const FunctionChange *const *)right_item)->self);
    return lead != 0 ? (lead > 0 ? -1 : 1) : weightier_first(left_item, right_item);
}

static void sort_from(FunctionChangeList *list, size_t first,
                      int (*order)(const void *, const void *)) {
    if (first < list->count) {
        qsort((void *)(list->items + first), list->count - first, sizeof(const FunctionChange *),
              order);
    }
}

FunctionChangeList profile_change_largest(Arena *arena, const ProfileChange *change, size_t most) {
    FunctionChangeList largest = {0};
    EACH (function, &change->functions) {
        bool is_large =
            change->evidence != EVIDENCE_COUNTED && larger_share(change, function) >= 0.01;
        if (function->weight >= LEAST_CHANGE_SHOWN || is_large) {
            LIST_ADD(arena, &largest, function);
        }
    }
    /* Half the places go by the cost itself, or a few rare misses could take them all. */
    sort_from(&largest, 0, larger_change_first);
    size_t by_cost = 0;
    while (by_cost < largest.count && by_cost < most - most / 2 &&
           share_changed(largest.items[by_cost]->self, change->total.before, change->total.after) >=
               LEAST_CHANGE_SHOWN) {
        by_cost++;
    }
    sort_from(&largest, by_cost, weightier_first);
    largest.count = largest.count < most ? largest.count : most;
    sort_from(&largest, 0, larger_change_first);
    return largest;
}
