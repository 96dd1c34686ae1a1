/* A table that is too wide for the terminal first loses its optional columns, then wraps its text,
 * and at last turns each row into a list of labels and values. No cell is ever cut short. */
#include "render/text_page.h"

enum {
    COMFORTABLE_TEXT = 28,
    TIGHTEST_TEXT = 10,
};

/* The table's width if no column of text were wider than `cap`. */
static size_t width_within(const ShownColumns *columns, size_t cap) {
    size_t total = 0;
    EACH (column, columns) {
        total += column->prose && column->width > cap ? cap : column->width;
        total += column == columns->items ? 0 : TEXT_GAP;
    }
    return total;
}

static bool fit_columns(ShownColumns *columns, size_t room) {
    for (size_t i = columns->count; i-- > 0 && width_within(columns, COMFORTABLE_TEXT) > room;) {
        if (columns->items[i].optional) {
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
        column->width = column->prose && column->width > cap ? cap : column->width;
    }
    return width_within(columns, cap) <= room;
}

static void write_row(TextPage *page, size_t indent, const ShownColumns *columns,
                      const Cell *cells) {
    SCOPED_ARENA(scratch);
    StringList *lines = NEW_ARRAY(&scratch, StringList, columns->count);
    size_t height = 0;
    for (size_t i = 0; i < columns->count; i++) {
        const char *text = cell_one_line(&scratch, &cells[columns->items[i].index]);
        lines[i] = terminal_wrap(&scratch, text, columns->items[i].width, true);
        height = lines[i].count > height ? lines[i].count : height;
    }
    for (size_t line = 0; line < height; line++) {
        size_t owed = indent; /* spaces, written only when something follows them */
        text_page_start_line(page, 0);
        for (size_t i = 0; i < columns->count; i++) {
            const ShownColumn *column = &columns->items[i];
            const char *text = line < lines[i].count ? lines[i].items[line] : "";
            size_t padding = column->width - terminal_width(text);
            owed += column->right_aligned ? padding : 0;
            if (*text) {
                fprintf(page->out, "%*s", (int)owed, "");
                terminal_write(page->terminal, cells[column->index].tone, text, page->out);
                owed = 0;
            }
            owed += (column->right_aligned ? 0 : padding) + TEXT_GAP;
        }
        fputc('\n', page->out);
    }
}

static void write_stacked(TextPage *page, size_t indent, const ShownColumns *columns,
                          const Cell *cells) {
    SCOPED_ARENA(scratch);
    size_t label_width = 0;
    EACH (column, columns) {
        size_t width = terminal_width(column->label);
        label_width = width > label_width ? width : label_width;
    }
    EACH (column, columns) {
        const Cell *cell = &cells[column->index];
        text_page_pair(page, indent, column->label, label_width, cell->tone,
                       cell_one_line(&scratch, cell));
    }
    page->wants_blank = true;
}

void text_page_table(TextPage *page, size_t indent, const Node *table) {
    SCOPED_ARENA(scratch);
    Cell *room = NEW_ARRAY(&scratch, Cell, table->table->column_count);
    ShownColumns columns = table_shown_columns(&scratch, table);
    size_t limit = page->terminal->columns;
    bool fits = limit == 0 || (limit > indent && fit_columns(&columns, limit - indent));
    bool headed = false;
    EACH (column, &columns) {
        room[column->index] = cell_toned(cell_text(column->label), TONE_FAINT);
        headed |= *column->label != '\0';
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
