#include "render/csv.h"

#include "render/document.h"
#include "render/node.h"

#include <string.h>

static bool needs_guard(const char *text) {
    char first = text[strspn(text, "' ")];
    return first && strchr("=+-@\t\r", first);
}

const char *csv_unguard(const char *field) {
    return field + (field[0] == '\'' && needs_guard(field));
}

static void csv_write_text(const char *text, FILE *out) {
    /* Semicolons and tabs separate fields in some spreadsheets, and readers trim bare spaces. */
    bool quoted = strpbrk(text, ",\"\r\n;\t") || text[0] == ' ' || text_ends_with(text, " ");
    if (quoted) {
        putc_unlocked('"', out);
    }
    if (needs_guard(text)) {
        putc_unlocked('\'', out);
    }
    for (; *text; text++) {
        if (*text == '"') {
            putc_unlocked('"', out);
        }
        putc_unlocked(*text, out);
    }
    if (quoted) {
        putc_unlocked('"', out);
    }
}

static void write_cell(const Cell *cell, const Terminal *terminal, FILE *out) {
    if (cell_is_text(cell)) {
        SCOPED_ARENA(scratch);
        const char *text = cell->text;
        csv_write_text(terminal->interactive ? terminal_harmless(&scratch, text) : text, out);
    } else if (!cell_is_missing(cell)) {
        cell_write_exact(cell, out);
    }
}

/* `lead`, if not NULL, comes before the table's own columns. */
static void write_row(const char *lead, const TableLayout *table, const Cell *cells,
                      const Terminal *terminal, FILE *out) {
    bool first = !lead;
    Cell leading = cell_text(lead);
    write_cell(&leading, terminal, out);
    for (size_t i = 0; i < table->column_count; i++) {
        if (!table->columns[i].key) {
            continue;
        }
        if (!first) {
            putc_unlocked(',', out);
        }
        first = false;
        write_cell(&cells[i], terminal, out);
    }
    putc_unlocked('\n', out);
}

static const Node *first_keyed_table(const Node *parent) {
    if (parent->kind == NODE_TABLE) {
        return parent->key ? parent : NULL;
    }
    EACH (child, &parent->children) {
        const Node *table = first_keyed_table(*child);
        if (table) {
            return table;
        }
    }
    return NULL;
}

typedef struct {
    LIST(Column) columns;
    LIST(Cell) cells;
} FieldRow;

static void add_fields(Arena *arena, const Node *group, const char *prefix, FieldRow *record) {
    EACH (child, &group->children) {
        const Node *node = *child;
        const char *key = node->key ? text_printf(arena, "%s%s", prefix, node->key) : NULL;
        if (node->kind == NODE_GROUP) {
            add_fields(arena, node, key ? text_printf(arena, "%s.", key) : prefix, record);
        } else if (key && (node->kind == NODE_FIELD || node->kind == NODE_VERBATIM)) {
            LIST_ADD(arena, &record->columns, (Column){.key = key});
            LIST_ADD(arena, &record->cells, node->cell);
        }
    }
}

/* NULL when there are no fields either. */
static const Node *table_of_fields(Arena *arena, const Node *root) {
    FieldRow record = {0};
    add_fields(arena, root, "", &record);
    if (record.columns.count == 0) {
        return NULL;
    }
    Node *table =
        doc_table(doc_new(arena, "", FORMAT_CSV), NULL, record.columns.items, record.columns.count);
    doc_row(table, record.cells.items);
    return table;
}

static void write_header(const char *lead, const TableLayout *table, const Terminal *terminal,
                         FILE *out) {
    SCOPED_ARENA(scratch);
    Cell *keys = NEW_ARRAY(&scratch, Cell, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        keys[i] = cell_text(table->columns[i].key);
    }
    write_row(lead, table, keys, terminal, out);
}

static void write_part(CsvPart part, const Terminal *terminal, FILE *out) {
    SCOPED_ARENA(scratch);
    const Node *node = part.table;
    Cell *room = NEW_ARRAY(&scratch, Cell, node->table->column_count);
    for (size_t row = 0; row < table_row_count(node) && !ferror_unlocked(out); row++) {
        if (table_row_is_for(node, row, AUDIENCE_JSON)) {
            write_row(part.name, node->table, table_row(node, row, room), terminal, out);
        }
    }
}

/* NULL when there is nothing to write. */
static const Node *only_table(Arena *arena, const Document *document) {
    const Node *node = document->csv_choice;
    node = node ? node : first_keyed_table(document->root);
    node = node ? node : document->root;
    return node->kind == NODE_TABLE ? node : table_of_fields(arena, node);
}

void render_csv(const Document *document, const Terminal *terminal, FILE *out) {
    SCOPED_ARENA(scratch);
    bool in_parts = document->csv_parts.count > 0;
    const Node *first =
        in_parts ? document->csv_parts.items[0].table : only_table(&scratch, document);
    if (!first) {
        return;
    }
    write_header(document->csv_part_key, first->table, terminal, out);
    if (!in_parts) {
        write_part((CsvPart){NULL, first}, terminal, out);
    }
    EACH (part, &document->csv_parts) {
        write_part(*part, terminal, out);
    }
}
