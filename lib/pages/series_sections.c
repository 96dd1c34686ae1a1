#include "pages/series_sections.h"

#include "analysis/region_times.h"
#include "pages/wording.h"

/* People need the case only where there are several. */
static Column case_column(const Run *run) {
    return (Column){"case", run->cases.count > 1 ? "case" : NULL};
}

static Cell name_cell(Arena *arena, const Series *region) {
    const char *name = region->metric->key;
    return cell_text(series_is_loop(region) ? text_printf(arena, "%s (one iteration)", name)
                                            : name);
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
    if (!run_has_series(run, ORIGIN_REGION)) {
        doc_list(page, "regions");
        return;
    }
    Node *table = doc_table(page, "regions", columns, COUNT_OF(columns));
    bool exceeds_whole = false;
    EACH (item, &run->cases) {
        EACH (region, &item->series) {
            if (region->metric->origin != ORIGIN_REGION) {
                continue;
            }
            RegionTimes times = region_times(item, region);
            exceeds_whole |= times.share > 1;
            doc_row(table,
                    (Cell[]){cell_text(item->name), cell_text(region->metric->key),
                             name_cell(doc_arena(page), region), cell_text(region->metric->parent),
                             cell_boolean(series_is_loop(region)), cell_duration(times.ns),
                             cell_fraction(times.share), cell_count(times.calls),
                             cell_factor(times.most_gain)});
        }
    }
    if (exceeds_whole) {
        doc_line(page, TONE_FAINT,
                 "A share above 100%% adds up threads or processes that ran side by side.");
    }
}

static Node *people_table(Node *page, const Run *after) {
    const Column columns[] = {
        {NULL, case_column(after).label},
        {NULL, "region"},
        {NULL, "share", .optional = true},
        {NULL, "before"},
        {NULL, "after"},
        {NULL, "share now", .optional = true},
        {NULL, "speedup"},
        {NULL, "interval", .right_aligned = true, .optional = true},
        {NULL, "verdict", .optional = true},
    };
    return doc_table(page, NULL, columns, COUNT_OF(columns));
}

void regions_comparison_section(Node *page, const Comparison *comparison, double least_share) {
    static const Column columns[] = {
        {"case"},     {"name"},    {"loop"}, {"before_share"}, {"after_share"}, {"before_ns"},
        {"after_ns"}, {"speedup"}, {"low"},  {"high"},         {"verdict"},
    };
    if (!run_has_series(comparison->before, ORIGIN_REGION) &&
        !run_has_series(comparison->after, ORIGIN_REGION)) {
        doc_list(page, "regions");
        return;
    }
    Arena *arena = doc_arena(page);
    Node *for_programs =
        doc_only_for(doc_table(page, "regions", columns, COUNT_OF(columns)), AUDIENCE_JSON);
    Node *for_people = NULL;
    RegionChangeList changes = regions_compare(arena, comparison);
    EACH (change, &changes) {
        const Series *region = change->after ? change->after : change->before;
        RegionTimes before = change->before_times;
        RegionTimes after = change->after_times;
        Estimate speedup = change->speedup;
        Cell verdict = cell_verdict(region->metric, change->verdict);
        doc_row(for_programs,
                (Cell[]){cell_text(change->case_name), cell_text(region->metric->key),
                         cell_boolean(series_is_loop(region)), cell_fraction(before.share),
                         cell_fraction(after.share), cell_duration(before.ns),
                         cell_duration(after.ns), cell_speedup(speedup.value),
                         cell_factor(speedup.low), cell_factor(speedup.high), verdict});
        if (fmax(before.share, after.share) < least_share) {
            continue;
        }
        if (!change->before || !change->after) {
            verdict = cell_text(change->before ? "gone" : "new");
        }
        for_people = for_people ? for_people : people_table(page, comparison->after);
        doc_row(for_people,
                (Cell[]){cell_text(change->case_name), name_cell(arena, region),
                         cell_fraction(before.share), cell_duration(before.ns),
                         cell_duration(after.ns), cell_fraction(after.share),
                         cell_estimate(arena, region->metric, speedup),
                         cell_speedup_interval(arena, region->metric, speedup), verdict});
    }
}

static Cell label_cell(Arena *arena, const Metric *counter) {
    return cell_text(counter->unit && !metric_is_time(counter)
                         ? text_printf(arena, "%s (%s)", counter->key, counter->unit)
                         : counter->key);
}

static Cell value_cell(const Metric *counter, double value) {
    if (metric_is_time(counter)) {
        return cell_duration(value);
    }
    return value >= 1000 || (value >= 0 && value == floor(value)) ? cell_count(value)
                                                                  : cell_number(value);
}

static Cell change_cell(Arena *arena, CounterChange change) {
    if (change.before == change.after) {
        return cell_text("none");
    }
    const char *way = change.after > change.before   ? "more"
                      : change.after < change.before ? "less"
                                                     : NULL;
    if (isnan(change.fraction)) {
        return cell_text(way);
    }
    return cell_text(text_printf(arena, "%s %s", format_percent(change.fraction).text, way));
}

static Node *counters_table(Node *page, const Column *columns, size_t count) {
    return doc_table(doc_folded(doc_group(page, NULL, "Other counters")), "counters", columns,
                     count);
}

void counters_section(Node *page, const Run *run) {
    const Column columns[] = {
        case_column(run),  {"name"},           {"unit"},
        {NULL, "counter"}, {"value", "value"}, {"n", "median of", .optional = true},
    };
    if (!run_has_series(run, ORIGIN_COUNTER)) {
        doc_list(page, "counters");
        return;
    }
    Node *table = counters_table(page, columns, COUNT_OF(columns));
    EACH (item, &run->cases) {
        EACH (series, &item->series) {
            const Metric *counter = series->metric;
            if (counter->origin != ORIGIN_COUNTER) {
                continue;
            }
            CounterFigure figure = counter_figure(series);
            doc_row(table, (Cell[]){cell_text(item->name), cell_text(counter->key),
                                    cell_text(counter->unit), label_cell(doc_arena(page), counter),
                                    value_cell(counter, figure.median), cell_count(figure.n)});
        }
    }
}

static void add_changes(Node *table, const CaseComparison *item) {
    Arena *arena = doc_arena(table);
    EACH (series, &item->after->series) {
        const Metric *counter = series->metric;
        const Series *earlier = case_series_of(item->before, counter);
        if (counter->origin != ORIGIN_COUNTER || !earlier) {
            continue;
        }
        CounterChange change = counter_change(earlier, series);
        doc_row(table,
                (Cell[]){cell_text(item->name), cell_text(counter->key), cell_text(counter->unit),
                         label_cell(arena, counter), value_cell(counter, change.before),
                         value_cell(counter, change.after), change_cell(arena, change)});
    }
}

void counters_comparison_section(Node *page, const Comparison *comparison) {
    const Column columns[] = {
        {"case", comparison->cases.count > 1 ? "case" : NULL},
        {"name"},
        {"unit"},
        {NULL, "counter"},
        {"before", "before"},
        {"after", "after"},
        {NULL, "change (no verdict)", .right_aligned = true},
    };
    bool both_have_some = false;
    EACH (item, &comparison->cases) {
        both_have_some |= case_count_series(item->before, ORIGIN_COUNTER) > 0 &&
                          case_count_series(item->after, ORIGIN_COUNTER) > 0;
    }
    if (!both_have_some) {
        doc_list(page, "counters");
        return;
    }
    /* People are shown a watched run's own figures instead. */
    Node *parent = comparison->after->streams.count > 0 ? doc_group_for(page, AUDIENCE_JSON) : page;
    Node *table = counters_table(parent, columns, COUNT_OF(columns));
    EACH (item, &comparison->cases) {
        add_changes(table, item);
    }
}
