#include "analysis/standing.h"

#include "stats/means.h"

bool standing_is_stale(const Standing *standing) {
    return standing->work_tree.tree && !standing->work_tree.is_measured;
}

Overview overview_of(Arena *arena, const Standing *standing) {
    const Progress *progress = &standing->progress;
    GoalStatusList goals = {0};
    EACH (status, &standing->goals) {
        LIST_ADD(arena, &goals,
                 (GoalStatus){.state = status->state,
                              .value = status->value,
                              .low = status->low,
                              .high = status->high,
                              .remaining = status->remaining});
    }
    return (Overview){text_copy(arena, standing->benchmark),
                      progress->baseline ? progress->baseline->id : 0,
                      progress->current ? progress->current->id : 0,
                      metric_copy(arena, progress->metric),
                      progress->unchanged ? estimate_without_interval(1) : progress->speedup,
                      progress->unchanged ? BASIS_NONE : progress->basis,
                      progress->verdict,
                      progress->unchanged,
                      standing_is_stale(standing),
                      goals};
}

double overviews_mean(const OverviewList *benchmarks, size_t *count, size_t *apart) {
    SCOPED_ARENA(scratch);
    NumberList speedups = {0};
    *apart = 0;
    EACH (item, benchmarks) {
        if (item->speedup.value > 0) {
            LIST_ADD(&scratch, &speedups, item->speedup.value);
            *apart += item->basis == BASIS_APART;
        }
    }
    *count = speedups.count;
    return mean_geometric(speedups.items, speedups.count);
}
