#include "analysis/region_times.h"

#include "stats/summary.h"

/* The region's sample of this round, or NULL. Rounds must be asked for in order. */
static const RegionSample *sample_in_round(const Region *region, int32_t round, size_t *at) {
    while (*at < region->samples.count && region->samples.items[*at].round < round) {
        ++*at;
    }
    bool found = *at < region->samples.count && region->samples.items[*at].round == round;
    return found ? &region->samples.items[*at] : NULL;
}

RegionTimes region_times(const Case *item, const Region *region) {
    SCOPED_ARENA(scratch);
    bool is_loop = region_is_loop(region);
    NumberList times = {0};
    NumberList calls = {0};
    NumberList shares = {0};
    size_t at = 0;
    EACH (sample, &item->samples) {
        const RegionSample *found = sample_in_round(region, sample->round, &at);
        if (sample->failed || (is_loop && !found)) {
            continue;
        }
        double ns = found ? found->total_ns : 0;
        LIST_ADD(&scratch, &times, ns);
        if (!is_loop && sample->metrics[METRIC_WALL] > 0) {
            LIST_ADD(&scratch, &calls, found ? found->calls : 0);
            LIST_ADD(&scratch, &shares, ns / sample->metrics[METRIC_WALL]);
        }
    }
    return (RegionTimes){stats_sort_for_median(&times), stats_sort_for_median(&calls),
                         stats_sort_for_median(&shares)};
}

void region_as_case(Arena *arena, const Case *item, const Region *region, Case *as_case) {
    size_t at = 0;
    EACH (sample, &item->samples) {
        const RegionSample *found = sample_in_round(region, sample->round, &at);
        if (found && !sample->failed) {
            LIST_ADD(arena, &as_case->samples, sample_of_time(sample->round, found->total_ns));
        }
    }
}
