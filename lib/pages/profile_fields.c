#include "pages/profile_fields.h"

#include "analysis/call_graph.h"
#include "analysis/hot_spots.h"
#include "pages/hot_lines.h"
#include "pages/profile_counts.h"
#include "pages/timeline_section.h"
#include "stats/amdahl.h"

#include <math.h>

typedef LIST(Column) ColumnList;

/* The functions of one profile, or those of a change. */
typedef struct {
    const Profile *profile;
    bool has_changes;
    FunctionChangeList changes;
    StringList figures;
} FunctionRows;

/* The first is the case, which only CSV has. */
static ColumnList function_columns(Arena *arena, const FunctionRows *rows) {
    static const char *const own[] = {"case", "name", "self", "inclusive", "calls", "limit"};
    static const char *const of_change[] = {"before", "after",   "change",
                                            "margin", "verdict", "before_calls"};
    ColumnList columns = {0};
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        LIST_ADD(arena, &columns, (Column){own[i]});
    }
    EACH (name, &rows->figures) {
        LIST_ADD(arena, &columns, (Column){*name});
    }
    for (size_t i = 0; rows->has_changes && i < COUNT_OF(of_change); i++) {
        LIST_ADD(arena, &columns, (Column){of_change[i]});
    }
    for (size_t i = 0; rows->has_changes && i < rows->figures.count; i++) {
        LIST_ADD(arena, &columns,
                 (Column){text_printf(arena, "before_%s", rows->figures.items[i])});
    }
    return columns;
}

static Cell *fill_figures(const FunctionRows *rows, const ProfileFunction *function, Cell *cell) {
    EACH (name, &rows->figures) {
        *cell++ = cell_number(figures_get(&function->figures, *name));
    }
    return cell;
}

static void fill_function_row(const void *context, size_t row, Cell *cell) {
    const FunctionRows *rows = context;
    const FunctionChange *change = rows->has_changes ? rows->changes.items[row] : NULL;
    const ProfileFunction *function =
        change ? change->sides[1] : &rows->profile->functions.items[row];
    bool is_of_time = text_equal(profile_kind(rows->profile), PROFILE_HOT_SPOTS);
    *cell++ = cell_text(function->name);
    *cell++ = cell_fraction(function->self);
    *cell++ = cell_fraction(function->inclusive);
    *cell++ = cell_count(function->calls);
    *cell++ = cell_factor(is_of_time ? amdahl_limit(function_share(function)) : NAN);
    cell = fill_figures(rows, function, cell);
    if (change) {
        *cell++ = cell_number(change->self.before);
        *cell++ = cell_number(change->self.after);
        *cell++ = cell_number(change->self.after - change->self.before);
        *cell++ = cell_number(change->self.margin);
        *cell++ = cell_text(shift_names[change->self.shift]);
        *cell++ = cell_count(change->sides[0]->calls);
        fill_figures(rows, change->sides[0], cell);
    }
}

static size_t row_count(const FunctionRows *rows) {
    return rows->has_changes ? rows->changes.count : rows->profile->functions.count;
}

static FunctionRows *rows_of(Arena *arena, const Profile *profile) {
    FunctionRows *rows = NEW(arena, FunctionRows);
    *rows = (FunctionRows){profile, .figures = function_figure_names(arena, profile)};
    return rows;
}

static FunctionRows *rows_of_change(Arena *arena, const ProfileChange *change, size_t most) {
    FunctionRows *rows = rows_of(arena, change->sides[1]);
    rows->has_changes = true;
    if (most < SIZE_MAX) {
        rows->changes = profile_change_largest(arena, change, most);
        return rows;
    }
    EACH (function, &change->functions) {
        LIST_ADD(arena, &rows->changes, function);
    }
    return rows;
}

/* Without `rows`, it has no functions. */
static void add_fields(Node *object, const Profile *profile, const FunctionRows *rows,
                       size_t most) {
    Arena *arena = doc_arena(object);
    doc_field(object, "run", NULL, cell_id(arena, 'r', profile->run_id));
    doc_field(object, "case", NULL, cell_text(profile->case_name));
    doc_field(object, "format", NULL, cell_text(profile->format));
    doc_field(object, "metric", NULL, cell_text(profile->metric));
    doc_field(object, "total", NULL, cell_number(profile->total));
    doc_field(object, "unit_ns", NULL, cell_number(profile_unit_ns(profile)));
    doc_field(object, "samples", NULL, cell_count(profile->samples));
    doc_field(object, "executions", NULL, cell_count(fmax((double)profile->executions, 1)));
    doc_field(object, "build", NULL, cell_text(profile->build));
    doc_field(object, "functions_for_90_percent", NULL, cell_count(functions_for_most(profile)));
    Node *totals = doc_group(object, "totals", NULL);
    EACH (total, &profile->totals) {
        doc_field(totals, total->name, NULL, cell_number(total->value));
    }
    if (rows) {
        ColumnList columns = function_columns(arena, rows);
        Node *table = doc_table(object, "functions", columns.items + 1, columns.count - 1);
        doc_rows_from(table, most < row_count(rows) ? most : row_count(rows), fill_function_row,
                      rows);
    }
    Node *findings = findings_table(object, "findings");
    EACH (finding, &profile->findings) {
        finding_row(findings, finding);
    }
    if (most == SIZE_MAX) {
        hot_lines_fields(object, profile);
        timeline_fields(object, profile);
    }
}

void profile_fields(Node *object, const Profile *profile, size_t most) {
    if (doc_wants(object, AUDIENCE_JSON)) {
        add_fields(doc_group_for(object, AUDIENCE_JSON), profile,
                   rows_of(doc_arena(object), profile), most);
    }
}

void profile_change_fields(Node *object, const ProfileChange *change, size_t most) {
    static const char *const evidence_names[] = {"counted", "in turns", "apart", "unlike"};
    if (!doc_wants(object, AUDIENCE_JSON)) {
        return;
    }
    object = doc_group_for(object, AUDIENCE_JSON);
    add_fields(object, change->sides[1], rows_of_change(doc_arena(object), change, most), most);
    add_fields(doc_group(object, "before", NULL), change->sides[0], NULL, most);
    doc_field(object, "evidence", NULL, cell_text(evidence_names[change->evidence]));
    doc_field(object, "change", NULL, cell_number(change->total.after - change->total.before));
    doc_field(object, "margin", NULL, cell_number(change->total.margin));
    doc_field(object, "verdict", NULL, cell_text(shift_names[change->total.shift]));
    Node *findings = findings_table(object, "new_findings");
    EACH (found, &change->new_findings) {
        doc_field(finding_row(findings, found->finding), "novelty", NULL,
                  cell_text(novelty_names[found->novelty]));
    }
}

/* All have the figures of the first. */
static void add_csv(Node *page, FunctionRows **all, size_t count) {
    Arena *arena = doc_arena(page);
    ColumnList columns = function_columns(arena, count > 0 ? all[0] : &(FunctionRows){0});
    Node *table = doc_table(page, NULL, columns.items, columns.count);
    Cell *cells = NEW_ARRAY(arena, Cell, columns.count);
    for (size_t i = 0; i < count; i++) {
        all[i]->figures = all[0]->figures;
        cells[0] = cell_text(all[i]->profile->case_name);
        for (size_t row = 0; row < row_count(all[i]); row++) {
            fill_function_row(all[i], row, cells + 1);
            doc_row(table, cells);
        }
    }
    doc_choose_csv(table);
}

void profiles_csv(Node *page, const ProfileList *profiles) {
    FunctionRows **all = NEW_ARRAY(doc_arena(page), FunctionRows *, profiles->count);
    for (size_t i = 0; i < profiles->count; i++) {
        all[i] = rows_of(doc_arena(page), profiles->items[i]);
    }
    add_csv(page, all, profiles->count);
}

void profile_changes_csv(Node *page, const ProfileChange *changes, size_t count) {
    FunctionRows **all = NEW_ARRAY(doc_arena(page), FunctionRows *, count);
    for (size_t i = 0; i < count; i++) {
        all[i] = rows_of_change(doc_arena(page), &changes[i], SIZE_MAX);
    }
    add_csv(page, all, count);
}
