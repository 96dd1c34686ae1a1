#include "pages/region_sections.h"

#include "analysis/region_times.h"
#include "pages/wording.h"
#include "stats/amdahl.h"

static bool has_regions(const Run *run) {
    bool found = false;
    EACH (item, &run->cases) {
        found |= item->regions.count > 0;
    }
    return found;
}

/* People need the case only where there are several. */
static Column case_column(const Run *run) {
    return (Column){"case", run->cases.count > 1 ? "case" : NULL};
}

static Cell name_cell(Arena *arena, const Region *region) {
    return cell_text(region_is_loop(region) ? text_printf(arena, "%s (one iteration)", region->name)
                                            : region->name);
}

void regions_section(Node *page, const Run *run) {
    const Column columns[] = {
        case_column(run),
        {"name", NULL},
        {NULL, "region"},
        {"parent", NULL},
        {"loop", NULL},
        {"median_ns", "median"},
        {"share", "share", .optional = true},
        {"calls", "calls", .optional = true},
        {"limit", "most gain", .optional = true},
    };
    if (!has_regions(run)) {
        doc_list(page, "regions");
        return;
    }
    Node *table = doc_table(page, "regions", columns, COUNT_OF(columns));
    bool exceeds_whole = false;
    EACH (item, &run->cases) {
        EACH (region, &item->regions) {
            RegionTimes times = region_times(item, region);
            exceeds_whole |= times.share > 1;
            doc_row(table,
                    (Cell[]){cell_text(item->name), cell_text(region->name),
                             name_cell(doc_arena(page), region), cell_text(region->parent),
                             cell_boolean(region_is_loop(region)), cell_duration(times.ns),
                             cell_fraction(times.share), cell_count(times.calls),
                             cell_factor(times.share < 1 ? amdahl_limit(times.share) : NAN)});
        }
    }
    if (exceeds_whole) {
        doc_line(page, TONE_FAINT,
                 "A share above 100%% adds up threads or processes that ran side by side.");
    }
}

/* The run with one case's regions in place of its cases. */
static Run *regions_as_run(Arena *arena, const Run *run, const Case *item, double alpha) {
    Run *regions = run_new(arena, run->benchmark, run->role);
    regions->id = run->id;
    regions->control_id = run->control_id;
    regions->alpha = alpha;
    EACH (region, &item->regions) {
        Case *added = run_add_case(arena, regions, name_cell(arena, region).text);
        region_as_case(arena, item, region, added);
    }
    return regions;
}

/* One side of a row. */
typedef struct {
    bool has_region;
    RegionTimes times;
} Side;

static Side side_of(const Case *item, const Region *region) {
    return (Side){region != NULL,
                  region ? region_times(item, region) : (RegionTimes){NAN, NAN, NAN}};
}

typedef struct {
    Node *for_programs;
    Node *for_people; /* NULL until it has a row */
    Node *page;
    const Run *after;
    double least_share; /* that people are shown */
} Tables;

static Node *people_table(Tables *tables) {
    const Column columns[] = {
        {NULL, case_column(tables->after).label},
        {NULL, "region"},
        {NULL, "share", .optional = true},
        {NULL, "before"},
        {NULL, "after"},
        {NULL, "share now", .optional = true},
        {NULL, "speedup"},
        {NULL, "interval", .right_aligned = true, .optional = true},
        {NULL, "verdict", .optional = true},
    };
    if (!tables->for_people) {
        tables->for_people = doc_table(tables->page, NULL, columns, COUNT_OF(columns));
    }
    return tables->for_people;
}

static void add_row(Tables *tables, const char *case_name, const Region *region, Side before,
                    Side after, const CaseComparison *judged) {
    Arena *arena = doc_arena(tables->page);
    Estimate speedup = judged ? judged->speedup : estimate_without_interval(NAN);
    Verdict verdict = judged && !isnan(speedup.low) ? judged->verdict : VERDICT_NONE;
    doc_row(tables->for_programs,
            (Cell[]){cell_text(case_name), cell_text(region->name),
                     cell_boolean(region_is_loop(region)), cell_fraction(before.times.share),
                     cell_fraction(after.times.share), cell_duration(before.times.ns),
                     cell_duration(after.times.ns), cell_speedup(speedup.value),
                     cell_factor(speedup.low), cell_factor(speedup.high), cell_verdict(verdict)});
    if (fmax(before.times.share, after.times.share) < tables->least_share) {
        return;
    }
    Cell change = cell_text(before.has_region ? "gone" : "new");
    doc_row(people_table(tables),
            (Cell[]){cell_text(case_name), name_cell(arena, region),
                     cell_fraction(before.times.share), cell_duration(before.times.ns),
                     cell_duration(after.times.ns), cell_fraction(after.times.share),
                     cell_speedup(speedup.value), cell_speedup_interval(arena, speedup),
                     judged ? cell_verdict(verdict) : change});
}

static void compare_case(Tables *tables, const Comparison *whole, const CaseComparison *item) {
    SCOPED_ARENA(scratch);
    /* Regions explain a verdict and decide nothing, so they do not pay for the run's looks and
     * attempts. The cases share the level here, and the regions again within the comparison. */
    double alpha = STATS_ALPHA / (double)whole->counted;
    const Run *before = regions_as_run(&scratch, whole->before, item->before, alpha);
    const Run *after = regions_as_run(&scratch, whole->after, item->after, alpha);
    const Comparison *regions = comparison_new(&scratch, before, after, whole->drift);

    const CaseComparison **judged = NEW_ARRAY(&scratch, const CaseComparison *, after->cases.count);
    bool *kept = NEW_ARRAY(&scratch, bool, before->cases.count);
    EACH (pair, &regions->cases) {
        judged[pair->after - after->cases.items] = pair;
        kept[pair->before - before->cases.items] = true;
    }
    const Region *earlier = item->before->regions.items;
    for (size_t i = 0; i < after->cases.count; i++) {
        const Region *match =
            judged[i] ? earlier + (judged[i]->before - before->cases.items) : NULL;
        const Region *region = &item->after->regions.items[i];
        add_row(tables, item->name, region, side_of(item->before, match),
                side_of(item->after, region), judged[i]);
    }
    for (size_t i = 0; i < before->cases.count; i++) {
        if (!kept[i]) {
            add_row(tables, item->name, earlier + i, side_of(item->before, earlier + i),
                    side_of(item->after, NULL), NULL);
        }
    }
}

static void compare_regions(Node *page, const Comparison *comparison, double least_share) {
    static const Column columns[] = {
        {"case"},     {"name"},    {"loop"}, {"before_share"}, {"after_share"}, {"before_ns"},
        {"after_ns"}, {"speedup"}, {"low"},  {"high"},         {"verdict"},
    };
    Tables tables = {.page = page, .after = comparison->after, .least_share = least_share};
    if (!has_regions(comparison->before) && !has_regions(comparison->after)) {
        doc_list(page, "regions");
        return;
    }
    tables.for_programs =
        doc_only_for(doc_table(page, "regions", columns, COUNT_OF(columns)), AUDIENCE_JSON);
    EACH (item, &comparison->cases) {
        if (!item->left_out && item->before->regions.count + item->after->regions.count > 0) {
            compare_case(&tables, comparison, item);
        }
    }
}

void regions_comparison_section(Node *page, const Comparison *comparison) {
    compare_regions(page, comparison, 0);
}

void regions_comparison_brief_section(Node *page, const Comparison *comparison) {
    compare_regions(page, comparison, 0.05);
}
