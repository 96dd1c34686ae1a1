#include "pages/counter_sections.h"

#include "analysis/counters.h"
#include "base/format.h"

static bool is_time(const Metric *counter) {
    return text_equal(counter->unit, UNIT_NS);
}

static Cell label_cell(Arena *arena, const Metric *counter) {
    return cell_text(counter->unit && !is_time(counter)
                         ? text_printf(arena, "%s (%s)", counter->key, counter->unit)
                         : counter->key);
}

static Cell value_cell(const Metric *counter, double value) {
    if (is_time(counter)) {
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
        {"case", run->cases.count > 1 ? "case" : NULL},
        {"name"},
        {"unit"},
        {NULL, "counter"},
        {"value", "value"},
        {"n", "median of", .optional = true},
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
    Node *table = counters_table(page, columns, COUNT_OF(columns));
    EACH (item, &comparison->cases) {
        add_changes(table, item);
    }
}
