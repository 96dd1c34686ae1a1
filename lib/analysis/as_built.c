#include "analysis/as_built.h"

/* The case as if it had only those samples. */
static const Case *only_as_built(Arena *arena, const Case *item) {
    Case *part = NEW(arena, Case);
    *part = *item;
    part->samples.count = part->samples.capacity = 0;
    EACH (sample, &item->samples) {
        if (sample->layout == LAYOUT_AS_BUILT) {
            LIST_ADD(arena, &part->samples, *sample);
            LIST_LAST(&part->samples)->layout = 0;
        }
    }
    return part;
}

AsBuilt as_built_of(const Comparison *comparison) {
    SCOPED_ARENA(scratch);
    AsBuilt built = {.speedup = estimate_without_interval(NAN)};
    CaseComparisonList cases = {0};
    EACH (item, &comparison->cases) {
        size_t layouts = comparison->controlled && !item->left_out ? case_layouts(item->after) : 0;
        if (layouts > 0) {
            built.layouts = layouts > built.layouts ? layouts : built.layouts;
            CaseComparison part = *item;
            part.before = only_as_built(&scratch, item->before);
            part.after = only_as_built(&scratch, item->after);
            LIST_ADD(&scratch, &cases, part);
        }
    }
    /* It decides nothing, so it does not pay for the run's looks and attempts. */
    Method method = {true, STATS_ALPHA, .drift = 1, .overall_only = true};
    Overall overall = series_compare(&cases, method);
    if (overall.counted == cases.count) {
        built.speedup = overall.speedup;
    }
    Estimate average = comparison->speedup;
    built.is_luck = (built.speedup.low > average.high || built.speedup.high < average.low) &&
                    fabs(log(built.speedup.value / average.value)) > log1p(comparison->threshold);
    return built;
}
