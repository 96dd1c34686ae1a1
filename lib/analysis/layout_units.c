#include "analysis/layout_units.h"

#include "stats/paired.h"
#include "stats/summary.h"

enum {
    FEWEST_BLOCKS = 10
};

typedef struct {
    int32_t layout;
    NumberList differences;
} SharedLayout;

typedef LIST(SharedLayout) SharedLayoutList;

static SharedLayoutList group_by_layout(Arena *arena, const Case *item, const int32_t *rounds,
                                        const NumberList *differences) {
    SharedLayoutList layouts = {0};
    size_t i = 0;
    EACH (sample, &item->samples) {
        while (i < differences->count && rounds[i] < sample->round) {
            i++;
        }
        if (i == differences->count || rounds[i] != sample->round || sample->layout <= 0) {
            continue;
        }
        if (layouts.count == 0 || LIST_LAST(&layouts)->layout != sample->layout) {
            LIST_ADD(arena, &layouts, (SharedLayout){sample->layout});
        }
        LIST_ADD(arena, &LIST_LAST(&layouts)->differences, differences->items[i]);
    }
    return layouts;
}

NumberList layout_units(Arena *arena, const Case *item, const int32_t *rounds,
                        NumberList differences, double alpha) {
    SCOPED_ARENA(scratch);
    SharedLayoutList layouts = group_by_layout(&scratch, item, rounds, &differences);
    if (layouts.count == 0) {
        return differences;
    }
    NumberList singles = {0};
    NumberList blocks = {0};
    EACH (each, &layouts) {
        LIST_ADD(arena, &singles, stats_sort_for_median(&each->differences));
        bool ends_whole_block =
            each->layout % LAYOUTS_IN_BLOCK == 0 && singles.count >= LAYOUTS_IN_BLOCK &&
            each[1 - LAYOUTS_IN_BLOCK].layout == each->layout + 1 - LAYOUTS_IN_BLOCK;
        if (ends_whole_block) {
            double sum = 0;
            for (size_t i = singles.count - LAYOUTS_IN_BLOCK; i < singles.count; i++) {
                sum += singles.items[i];
            }
            LIST_ADD(arena, &blocks, sum / LAYOUTS_IN_BLOCK);
        }
    }
    return blocks.count >= FEWEST_BLOCKS && blocks.count >= paired_fewest(alpha) ? blocks : singles;
}
