/* A table that is too wide for the terminal first loses its optional columns, then wraps its text,
 * and at last turns each row into a list of labels and values. No cell is ever cut short. */
#include "render/text_page.h"

enum {
    COMFORTABLE_TEXT = 28,
    TIGHTEST_TEXT = 10,
};

typedef struct {
    ShownColumn shown;
    size_t width;
    bool wraps;
} TextColumn;

typedef LIST(TextColumn) TextColumns;

static const char *shown_text(Arena *arena, const Cell *cell) {
    Formatted room;
    return terminal_harmless(arena, text_copy(arena, cell_for_people(cell, &room)));
}

static TextColumns measure_columns(Arena *arena, const Node *table, Cell *room) {
    ShownColumns shown = table_shown_columns(arena, table);
    TextColumns columns = {0};
    EACH (column, &shown) {
        column->label = terminal_harmless(arena, column->label);
        LIST_ADD(arena, &columns, (TextColumn){*column, terminal_width(column->label), false});
    }
    for (size_t row = 0; row < table_row_count(table); row++) {
        SCOPED_ARENA(scratch);
        const Cell *cells = table_row(table, row, room);
        EACH (column, &columns) {
            const Cell *cell = &cells[column->shown.index];
            size_t width = terminal_width(shown_text(&scratch, cell));
            column->width = width > column->width ? width : column->width;
            column->wraps |= cell->kind == CELL_TEXT && !column->shown.right_aligned;
        }
    }
    return columns;
}

/* The table's width if no column of text were wider than `cap`. */
static size_t width_within(const TextColumns *columns, size_t cap) {
    size_t total = 0;
    EACH (column, columns) {
        total += column->wraps && column->width > cap ? cap : column->width;
        total += column == columns->items ? 0 : TEXT_GAP;
    }
    return total;
}

static bool fit_columns(TextColumns *columns, size_t room) {
    for (size_t i = columns->count; i-- > 0 && width_within(columns, COMFORTABLE_TEXT) > room;) {
        if (columns->items[i].shown.optional) {
            columns->count--;
            for (size_t later = i; later < columns->count; later++) {
                columns->items[later] = columns->items[later + 1];
            }
        }
    }
    size_t cap = room;
    while (cap > TIGHTEST_TEXT && width_within(columns, cap) > room) {
        cap--;
    }
    EACH (column, columns) {
        column->width = column->wraps && column->width > cap ? cap : column->width;
    }
    return width_within(columns, cap) <= room;
}

static void write_row(TextPage *page, size_t indent, const TextColumns *columns,
                      const Cell *cells) {
    SCOPED_ARENA(scratch);
    StringList *lines = NEW_ARRAY(&scratch, StringList, columns->count);
    size_t height = 0;
    for (size_t i = 0; i < columns->count; i++) {
        const char *text = shown_text(&scratch, &cells[columns->items[i].shown.index]);
        lines[i] = terminal_wrap(&scratch, text, columns->items[i].width, true);
        height = lines[i].count > height ? lines[i].count : height;
    }
    for (size_t line = 0; line < height; line++) {
        size_t owed = indent; /* spaces, written only when something follows them */
        text_page_start_line(page, 0);
        for (size_t i = 0; i < columns->count; i++) {
            const TextColumn *column = &columns->items[i];
            const char *text = line < lines[i].count ? lines[i].items[line] : "";
            size_t padding = column->width - terminal_width(text);
            owed += column->shown.right_aligned ? padding : 0;
            if (*text) {
                fprintf(page->out, "%*s", (int)owed, "");
                terminal_write(page->terminal, cells[column->shown.index].tone, text, page->out);
                owed = 0;
            }
            owed += (column->shown.right_aligned ? 0 : padding) + TEXT_GAP;
        }
        fputc('\n', page->out);
    }
}

static void write_stacked(TextPage *page, size_t indent, const TextColumns *columns,
                          const Cell *cells) {
    SCOPED_ARENA(scratch);
    size_t label_width = 0;
    EACH (column, columns) {
        size_t width = terminal_width(column->shown.label);
        label_width = width > label_width ? width : label_width;
    }
    EACH (column, columns) {
        const Cell *cell = &cells[column->shown.index];
        text_page_pair(page, indent, column->shown.label, label_width, cell->tone,
                       shown_text(&scratch, cell));
    }
    page->wants_blank = true;
}

void text_page_table(TextPage *page, size_t indent, const Node *table) {
    SCOPED_ARENA(scratch);
    Cell *room = NEW_ARRAY(&scratch, Cell, table->table->column_count);
    TextColumns columns = measure_columns(&scratch, table, room);
    size_t limit = page->terminal->columns;
    bool fits = limit == 0 || (limit > indent && fit_columns(&columns, limit - indent));
    bool headed = false;
    EACH (column, &columns) {
        room[column->shown.index] = cell_toned(cell_text(column->shown.label), TONE_FAINT);
        headed |= *column->shown.label != '\0';
    }
    if (fits && headed) {
        write_row(page, indent, &columns, room);
    }
    for (size_t row = 0; row < table_row_count(table) && !ferror(page->out); row++) {
        if (table_row_is_for(table, row, AUDIENCE_TEXT)) {
            (fits ? write_row : write_stacked)(page, indent, &columns, table_row(table, row, room));
        }
    }
}
