#include "analysis/shares.h"

#include "analysis/call_graph.h"
#include "analysis/region_times.h"
#include "stats/amdahl.h"
#include "stats/summary.h"

#include <stdlib.h>
#include <string.h>

static void add_share(Shares *shares, Map *places, Share share) {
    size_t place;
    if (map_find(places, share.name, &place)) {
        shares->all.items[place].share += share.share;
        shares->all.items[place].is_wrapper &= share.is_wrapper;
    } else {
        map_put(shares->arena, places, share.name, shares->all.count);
        LIST_ADD(shares->arena, &shares->all, share);
    }
}

static void add_functions(Shares *shares) {
    Map places = {0};
    EACH (profile, &shares->profiles) {
        const bool *wrappers = call_graph_wrappers(shares->arena, *profile);
        EACH (function, &(*profile)->functions) {
            add_share(shares, &places,
                      (Share){.name = function->name,
                              .is_wrapper = *wrappers++,
                              .share = function_share(function) / (double)shares->profiles.count});
        }
    }
}

static void add_regions(Shares *shares, const char *case_name) {
    Map places = {0};
    EACH (item, &shares->run->cases) {
        if ((case_name && !text_equal(item->name, case_name)) ||
            case_failures(item) == item->samples.count) {
            continue;
        }
        LIST_ADD(shares->arena, &shares->region_cases, item->name);
        EACH (region, &item->series) {
            bool is_region = region->metric->origin == ORIGIN_REGION;
            double share = is_region ? region_times(item, region).share : NAN;
            if (!isnan(share)) {
                add_share(shares, &places,
                          (Share){.name = region->metric->key, .is_region = true, .share = share});
            }
        }
    }
    EACH (share, &shares->all) {
        share->share /= share->is_region ? (double)shares->region_cases.count : 1;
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
    EACH (profile, profiles) {
        if (!case_name || text_equal((*profile)->case_name, case_name)) {
            LIST_ADD(arena, &shares.profiles, *profile);
        }
    }
    add_functions(&shares);
    add_regions(&shares, case_name);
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

double shares_samples(const Shares *shares, const Share *share) {
    double samples = 0;
    EACH (profile, &shares->profiles) {
        samples += (*profile)->samples * share->share;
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

PartList shares_reaching(Shares *shares, double overall) {
    const size_t most = 20;
    PartList parts = {0};
    EACH (share, &shares->all) {
        double speedup = share->share > 1 ? NAN : amdahl_speedup(share->share, overall);
        if (!share->is_wrapper && isfinite(speedup) && parts.count < most) {
            LIST_ADD(shares->arena, &parts, (Part){share->name, share->share, speedup});
            share->part = parts.count;
        }
    }
    return parts;
}
