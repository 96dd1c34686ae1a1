#include "analysis/shares.h"

#include "analysis/call_graph.h"
#include "analysis/region_times.h"
#include "base/buffer.h"
#include "base/format.h"
#include "base/map.h"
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
        EACH (region, &item->regions) {
            double share = region_times(item, region).share;
            if (!isnan(share)) {
                add_share(shares, &places,
                          (Share){.name = region->name, .is_region = true, .share = share});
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

const char *shares_caveat(Arena *arena, const Case *item) {
    SCOPED_ARENA(scratch);
    NumberList busy = {0};
    EACH (sample, &item->samples) {
        const double *metrics = sample->metrics;
        double ratio = (metrics[METRIC_USER] + metrics[METRIC_SYSTEM]) / metrics[METRIC_WALL];
        if (!sample->failed && isfinite(ratio)) {
            LIST_ADD(&scratch, &busy, ratio);
        }
    }
    double typical = stats_sort_for_median(&busy);
    if (typical < 0.75) {
        return text_printf(arena,
                           "the command waits for %s of its time, which a profiler does not see",
                           format_percent(1 - typical).text);
    }
    if (typical > 1.25) {
        return text_printf(arena, "the command keeps %.1f cores busy, and a profiler adds them up",
                           typical);
    }
    return NULL;
}

static void add_cases(Buffer *text, const Shares *shares, const StringList *cases) {
    if (cases->count > 1) {
        buffer_printf(text, ", the mean over %s", strings_summarise(shares->arena, cases, 3));
    } else if (cases->count == 1 && shares->run->cases.count > 1) {
        buffer_printf(text, ", for %s alone", cases->items[0]);
    }
}

static void describe_function(Buffer *text, const Shares *shares, const Share *share) {
    const Profile *first = shares->profiles.items[0];
    StringList cases = {0};
    bool mixed = false;
    double samples = 0;
    EACH (profile, &shares->profiles) {
        LIST_ADD(shares->arena, &cases, (*profile)->case_name);
        mixed |= !text_equal((*profile)->metric, first->metric);
        samples += (*profile)->samples * share->share;
    }
    bool inclusive = first->functions.count > 0 && !isnan(first->functions.items[0].inclusive);
    buffer_printf(text, "%s share of %s in the %s profile of %s", inclusive ? "inclusive" : "self",
                  profile_metric_words(first), first->format, format_id('r', first->run_id).text);
    add_cases(text, shares, &cases);
    if (!isnan(samples)) {
        buffer_printf(text, ", from %s samples", format_count(round(samples)).text);
    }
    buffer_add_text(text, inclusive ? "" : "; it has no call graph, so callees are left out");
    buffer_add_text(text, mixed ? "; other cases were profiled in another way" : "");
    const Case *item = run_find_case(shares->run, first->case_name);
    const char *caveat = item ? shares_caveat(shares->arena, item) : NULL;
    if (caveat) {
        buffer_printf(text, "; %s", caveat);
    }
}

const char *shares_source(const Shares *shares, const Share *share) {
    SCOPED_BUFFER(text);
    if (share->is_region) {
        buffer_printf(&text, "the region's share of the wall time of %s",
                      format_id('r', shares->run->id).text);
        add_cases(&text, shares, &shares->region_cases);
    } else {
        describe_function(&text, shares, share);
    }
    return buffer_copy(shares->arena, &text);
}

PartList shares_reaching(const Shares *shares, double overall) {
    enum {
        MOST_PARTS = 20
    };
    PartList parts = {0};
    EACH (share, &shares->all) {
        double speedup = share->share > 1 ? NAN : amdahl_speedup(share->share, overall);
        if (!share->is_wrapper && isfinite(speedup) && parts.count < MOST_PARTS) {
            LIST_ADD(shares->arena, &parts,
                     (Part){share->name, share->share, speedup, shares_source(shares, share)});
        }
    }
    return parts;
}
