#include "pages/counter_sections.h"

#include "base/buffer.h"
#include "base/format.h"
#include "base/map.h"

typedef struct {
    const Counter *first;
    NumberList values;
} Series;

/* A case's counters, gathered by name and unit. */
typedef struct {
    Map indexes;
    LIST(Series) series;
} Gathered;

static const char *key_of(Buffer *key, const Counter *counter) {
    buffer_truncate(key, 0);
    buffer_add_text(key, counter->name);
    buffer_add_char(key, '\n');
    buffer_add_text(key, counter->unit ? counter->unit : "");
    return key->data;
}

static Gathered gather(Arena *arena, const Case *item) {
    SCOPED_BUFFER(key);
    Gathered gathered = {0};
    EACH (counter, &item->counters) {
        size_t index = gathered.series.count;
        const char *name = key_of(&key, counter);
        if (index == 0 || !map_find(&gathered.indexes, name, &index)) {
            map_put(arena, &gathered.indexes, name, index);
            LIST_ADD(arena, &gathered.series, (Series){counter});
        }
        if (isfinite(counter->value)) {
            LIST_ADD(arena, &gathered.series.items[index].values, counter->value);
        }
    }
    return gathered;
}

static bool is_time(const Counter *counter) {
    return text_equal(counter->unit, "ns");
}

static Cell label_cell(Arena *arena, const Counter *counter) {
    return cell_text(counter->unit && !is_time(counter)
                         ? text_printf(arena, "%s (%s)", counter->name, counter->unit)
                         : counter->name);
}

static Cell value_cell(const Counter *counter, double value) {
    if (is_time(counter)) {
        return cell_duration(value);
    }
    return value >= 1000 || (value >= 0 && value == floor(value)) ? cell_count(value)
                                                                  : cell_number(value);
}

static Cell change_cell(Arena *arena, double before, double after) {
    if (before == after) {
        return cell_text("none");
    }
    if (!(before > 0 && after >= 0)) {
        return cell_text(after > before ? "more" : after < before ? "less" : NULL);
    }
    return cell_text(text_printf(arena, "%s %s", format_percent(fabs(after / before - 1)).text,
                                 after < before ? "less" : "more"));
}

static bool has_counters(const Run *run) {
    bool found = false;
    EACH (item, &run->cases) {
        found |= item->counters.count > 0;
    }
    return found;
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
    if (!has_counters(run)) {
        doc_list(page, "counters");
        return;
    }
    Node *table = counters_table(page, columns, COUNT_OF(columns));
    EACH (item, &run->cases) {
        SCOPED_ARENA(scratch);
        Gathered gathered = gather(&scratch, item);
        EACH (series, &gathered.series) {
            const Counter *counter = series->first;
            doc_row(table, (Cell[]){cell_text(item->name), cell_text(counter->name),
                                    cell_text(counter->unit), label_cell(doc_arena(page), counter),
                                    value_cell(counter, stats_sort_for_median(&series->values)),
                                    counter->round == WHOLE_CASE
                                        ? cell_missing()
                                        : cell_count((double)series->values.count)});
        }
    }
}

static void compare_case(Node *table, const CaseComparison *item) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(key);
    Arena *arena = doc_arena(table);
    Gathered earlier = gather(&scratch, item->before);
    Gathered later = gather(&scratch, item->after);
    EACH (series, &later.series) {
        const Counter *counter = series->first;
        size_t index = 0;
        if (!map_find(&earlier.indexes, key_of(&key, counter), &index)) {
            continue;
        }
        double before = stats_sort_for_median(&earlier.series.items[index].values);
        double after = stats_sort_for_median(&series->values);
        doc_row(table,
                (Cell[]){cell_text(item->name), cell_text(counter->name), cell_text(counter->unit),
                         label_cell(arena, counter), value_cell(counter, before),
                         value_cell(counter, after), change_cell(arena, before, after)});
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
        both_have_some |= item->before->counters.count > 0 && item->after->counters.count > 0;
    }
    if (!both_have_some) {
        doc_list(page, "counters");
        return;
    }
    Node *table = counters_table(page, columns, COUNT_OF(columns));
    EACH (item, &comparison->cases) {
        compare_case(table, item);
    }
}
