#include "analysis/hot_spots.h"

#include "analysis/call_graph.h"
#include "analysis/comparison.h"
#include "stats/amdahl.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_CALLERS = 5,
    MOST_MOVES = 8,
};

FunctionList hottest_functions(Arena *arena, const Profile *profile, size_t most) {
    const ProfileFunction *all = profile->functions.items;
    size_t count = profile->functions.count;
    FunctionList hottest = {0};
    bool *passed_over = call_graph_wrappers(arena, profile);
    for (size_t i = 0; i < count && i < most && all[i].self > 0; i++) {
        LIST_ADD(arena, &hottest, &all[i]);
        passed_over[i] = true;
    }
    for (size_t callers = 0; callers < MOST_CALLERS && callers < most; callers++) {
        size_t best = count;
        for (size_t i = 0; i < count; i++) {
            if (!passed_over[i] && all[i].inclusive > (best < count ? all[best].inclusive : 0.05)) {
                best = i;
            }
        }
        if (best < count) {
            LIST_ADD(arena, &hottest, &all[best]);
            passed_over[best] = true;
        }
    }
    return hottest;
}

StringList functions_reaching(Arena *arena, const Profile *profile, double overall) {
    const bool *wrappers = call_graph_wrappers(arena, profile);
    StringList names = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        const ProfileFunction *function = &profile->functions.items[i];
        if (!wrappers[i] && amdahl_limit(function_share(function)) > overall) {
            LIST_ADD(arena, &names, function->name);
        }
    }
    return names;
}

double functions_for_most(const Profile *profile) {
    double sum = 0;
    for (size_t i = 0; i < profile->functions.count; i++) {
        sum += profile->functions.items[i].self;
        if (sum >= 0.9 - 1e-9) {
            return (double)(i + 1);
        }
    }
    return NAN;
}

double function_samples(const Profile *profile, const ProfileFunction *function) {
    return round(function_share(function) * profile->samples);
}

double profile_margin_points(const Profile *profile) {
    return 98 / sqrt(profile->samples);
}

static int larger_first(const void *left_item, const void *right_item) {
    const Move *left = left_item;
    const Move *right = right_item;
    double difference = fmax(right->before, right->after) - fmax(left->before, left->after);
    return difference == 0 ? strcmp(left->name, right->name) : difference > 0 ? 1 : -1;
}

/* What a share of 1 stands for. */
static double whole_of(const Run *run, const Profile *profile, bool counted) {
    const Case *item = run_find_case(run, profile->case_name);
    return counted ? profile->total : item ? case_wall_summary(item).median : NAN;
}

MoveList largest_moves(Arena *arena, const Run *before_run, const Profile *before,
                       const Run *after_run, const Profile *after) {
    MoveList moves = {.items =
                          NEW_ARRAY(arena, Move, before->functions.count + after->functions.count)};
    Map places = {0};
    EACH (function, &before->functions) {
        map_put(arena, &places, function->name, moves.count);
        moves.items[moves.count++] = (Move){.name = function->name, .before = function->self};
    }
    EACH (function, &after->functions) {
        size_t place = moves.count;
        if (!map_find(&places, function->name, &place)) {
            moves.items[moves.count++].name = function->name;
        }
        moves.items[place].after = function->self;
    }
    qsort(moves.items, moves.count, sizeof *moves.items, larger_first);
    bool alike = text_equal(before->metric, after->metric);
    double before_whole = alike ? whole_of(before_run, before, profile_is_counted(after)) : NAN;
    double after_whole = alike ? whole_of(after_run, after, profile_is_counted(after)) : NAN;
    size_t kept = 0;
    EACH (move, &moves) {
        move->before_amount = round(move->before * before_whole);
        move->after_amount = round(move->after * after_whole);
        kept += kept < MOST_MOVES && fmax(move->before, move->after) >= 0.005;
    }
    moves.count = kept;
    return moves;
}
