#include "analysis/shares.h"

#include "analysis/call_graph.h"
#include "analysis/projection.h"
#include "analysis/region_times.h"
#include "stats/summary.h"

#include <stdlib.h>
#include <string.h>

struct CaseShare {
    size_t index;
    double share;
    CaseShare *next;
};

static void add_share(Shares *shares, Map *places, size_t index, Share share) {
    size_t place = shares->all.count;
    if (!map_find(places, share.name, &place)) {
        map_put(shares->arena, places, share.name, place);
        LIST_ADD(shares->arena, &shares->all, (Share){share.name, share.is_region, true});
    }
    Share *sum = &shares->all.items[place];
    CaseShare *own = NEW(shares->arena, CaseShare);
    *own = (CaseShare){index, share.share, sum->cases};
    sum->cases = own;
    sum->share += share.share / (double)shares->cases.count;
    sum->is_wrapper &= share.is_wrapper;
}

static void add_functions(Shares *shares, const Map *chosen, const ProfileList *profiles) {
    Map places = {0};
    EACH (profile, profiles) {
        size_t index = 0;
        if (!(*profile)->case_name || !map_find(chosen, (*profile)->case_name, &index) ||
            shares->by_case[index]) {
            continue;
        }
        shares->by_case[index] = *profile;
        LIST_ADD(shares->arena, &shares->profiles, *profile);
        const bool *wrappers = call_graph_wrappers(shares->arena, *profile);
        EACH (function, &(*profile)->functions) {
            add_share(shares, &places, index,
                      (Share){function->name, false, *wrappers++, function_share(function)});
        }
    }
}

static void add_regions(Shares *shares, const Map *chosen) {
    Map places = {0};
    EACH (item, &shares->run->cases) {
        size_t index = 0;
        if (!map_find(chosen, item->name, &index)) {
            continue;
        }
        EACH (region, &item->series) {
            bool is_region = region->metric->origin == ORIGIN_REGION;
            double share = is_region ? region_times(item, region).share : NAN;
            if (!isnan(share)) {
                add_share(shares, &places, index, (Share){region->metric->key, true, false, share});
            }
        }
    }
}

static int larger_first(const void *left_item, const void *right_item) {
    const Share *left = left_item;
    const Share *right = right_item;
    if (left->share != right->share) {
        return left->share > right->share ? -1 : 1;
    }
    return strcmp(left->name, right->name);
}

Shares shares_collect(Arena *arena, const Run *run, const ProfileList *profiles,
                      const char *case_name) {
    Shares shares = {.arena = arena, .run = run};
    if (case_name) {
        LIST_ADD(arena, &shares.cases, case_name);
    } else {
        shares.cases = scope_of_run(arena, run).cases;
    }
    shares.by_case = NEW_ARRAY(arena, const Profile *, shares.cases.count);
    Map chosen = {0};
    for (size_t i = 0; i < shares.cases.count; i++) {
        map_put(arena, &chosen, shares.cases.items[i], i);
    }
    add_functions(&shares, &chosen, profiles);
    add_regions(&shares, &chosen);
    if (shares.all.count > 0) {
        qsort(shares.all.items, shares.all.count, sizeof *shares.all.items, larger_first);
    }
    return shares;
}

double case_busy_cores(const Case *item) {
    SCOPED_ARENA(scratch);
    NumberList busy = {0};
    Series cpu = case_values(&scratch, item, metric_name(METRIC_CPU));
    const Series *wall = case_series(item, metric_name(METRIC_WALL));
    for (size_t i = 0; i < cpu.values.count; i++) {
        double ratio = cpu.values.items[i] / series_value(wall, series_round(&cpu, i));
        if (isfinite(ratio)) {
            LIST_ADD(&scratch, &busy, ratio);
        }
    }
    return stats_sort_for_median(&busy);
}

double *shares_by_case(Arena *arena, const Shares *shares, const ShareList *taken) {
    double *sums = NEW_ARRAY(arena, double, shares->cases.count);
    for (size_t i = 0; i < shares->cases.count; i++) {
        sums[i] = taken->items[0]->is_region || shares->by_case[i] ? 0 : NAN;
    }
    EACH (share, taken) {
        for (const CaseShare *own = (*share)->cases; own; own = own->next) {
            sums[own->index] += own->share;
        }
    }
    return sums;
}

static double fill_part(Arena *arena, const Shares *shares, const ShareList *taken, Part *part) {
    const double *sums = shares_by_case(arena, shares, taken);
    double most = 0;
    double total = 0;
    part->shares = (StringList){0};
    for (size_t i = 0; i < shares->cases.count; i++) {
        double share = sums[i] > 1 ? 1 : sums[i];
        part_add_share(arena, part, shares->cases.items[i], share);
        total += isnan(share) ? 0 : share;
        most = fmax(most, sums[i]);
    }
    part->fraction = total / (double)shares->cases.count;
    return most;
}

double shares_fill_part(const Shares *shares, const ShareList *taken, Part *part) {
    return fill_part(shares->arena, shares, taken, part);
}

double shares_samples(const Shares *shares, const Share *share) {
    double samples = 0;
    for (const CaseShare *own = share->cases; own; own = own->next) {
        samples += shares->by_case[own->index]->samples * own->share;
    }
    return round(samples);
}

ShareList shares_of_part(const Shares *shares, size_t index) {
    ShareList taken = {0};
    EACH (share, &shares->all) {
        if (share->part == index + 1) {
            LIST_ADD(shares->arena, &taken, share);
        }
    }
    return taken;
}

/* NaN if nothing would do. */
static double speedup_needed(const Shares *shares, Share *share, const Scope *scope,
                             double overall) {
    double most = 0;
    for (const CaseShare *own = share->cases; own; own = own->next) {
        most = fmax(most, own->share);
    }
    /* No scope gains more than its best case. This rules out nearly all of a large profile. */
    if (share->is_wrapper || !(amdahl_limit(most) > overall)) {
        return NAN;
    }
    SCOPED_ARENA(scratch);
    Part part = {share->name, .speedup = NAN};
    fill_part(&scratch, shares, &(ShareList){&share, 1}, &part);
    Projection projection = part_project(&scratch, &part, scope);
    return amdahl_cases_speedup(&projection.law, overall);
}

typedef struct {
    Share *share;
    double speedup;
} Contender;

static int easier_first(const void *left_item, const void *right_item) {
    const Contender *left = left_item;
    const Contender *right = right_item;
    if (left->speedup != right->speedup) {
        return left->speedup < right->speedup ? -1 : 1;
    }
    return larger_first(left->share, right->share);
}

PartList shares_reaching(Shares *shares, const Scope *scope, double overall) {
    const size_t most = 20;
    LIST(Contender) contenders = {0};
    EACH (share, &shares->all) {
        double speedup = speedup_needed(shares, share, scope, overall);
        if (isfinite(speedup)) {
            LIST_ADD(shares->arena, &contenders, (Contender){share, speedup});
        }
    }
    if (contenders.count > 0) {
        qsort(contenders.items, contenders.count, sizeof *contenders.items, easier_first);
    }
    PartList parts = {0};
    for (size_t i = 0; i < contenders.count && i < most; i++) {
        Share *share = contenders.items[i].share;
        Part part = {share->name, .speedup = contenders.items[i].speedup};
        shares_fill_part(shares, &(ShareList){&share, 1}, &part);
        LIST_ADD(shares->arena, &parts, part);
        share->part = parts.count;
    }
    return parts;
}
