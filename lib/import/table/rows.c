#include "import/table/rows.h"

#include "base/format.h"
#include "base/quantity.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

static int is_space(unsigned char character) {
    return character == ' ';
}

void rows_start(Rows *rows, Source *source, char separator) {
    *rows = (Rows){.source = source, .separator = separator};
    csv_init(&rows->parser, CSV_REPALL_NL);
    csv_set_realloc_func(&rows->parser, memory_resize);
    csv_set_blk_size(&rows->parser, 1 << 16);
    csv_set_space_func(&rows->parser, is_space);
    csv_set_delim(&rows->parser, (unsigned char)(separator == SEPARATOR_NONE ? 0 : separator));
}

void rows_release(Rows *rows) {
    csv_free(&rows->parser);
    buffer_release(&rows->text);
}

static void add_cell(void *text, size_t length, void *context) {
    Rows *rows = context;
    buffer_add(&rows->text, text, length);
    buffer_add_char(&rows->text, '\0');
    rows->cell_count++;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((Rows *)context)->row_ended = true;
}

/* "12 ms" and "time (ms)" are one cell each. */
static bool continues_cell(const char *word, size_t length, bool after_number) {
    char unit[16] = "";
    memcpy(unit, word, length < sizeof unit ? length : 0);
    return *word == '(' || *word == '[' || (after_number && quantity_time_unit(unit) > 0);
}

static void split_at_blanks(Rows *rows, char *line) {
    char *cell = trim_blanks(line);
    for (char *at = cell; *at;) {
        char *end = at + strcspn(at, " \t");
        char *next = end + strspn(end, " \t");
        bool joined =
            rows->separator == SEPARATOR_GAP
                ? next - end == 1 && *end == ' '
                : continues_cell(next, strcspn(next, " \t"), strchr("0123456789", end[-1]));
        if (!*next || !joined) {
            add_cell(cell, (size_t)(end - cell), rows);
            cell = next;
        }
        at = next;
    }
    rows->row_ended = true;
}

static void split_at_bars(Rows *rows, char *line) {
    strip_colours(line);
    for (const char *at = line; *at; at++) {
        bool is_escaped = text_starts_with(at, "\\|");
        at += is_escaped;
        if (*at == '|' && !is_escaped) {
            add_cell(line, 0, rows);
        } else {
            buffer_add_char(&rows->text, *at);
        }
    }
    add_cell(line, 0, rows);
    rows->row_ended = true;
}

/* A quoted cell can span lines. */
static int read_cells(Rows *rows, size_t *first_line, Error *error) {
    const char *name = source_name(rows->source);
    *first_line = source_line_number(rows->source) + 1;
    buffer_truncate(&rows->text, 0);
    rows->cell_count = 0;
    rows->row_ended = false;
    for (size_t size = 0; !rows->row_ended;) {
        char *line = NULL;
        TRY(source_read_line(rows->source, &line, error));
        if (!line) {
            return size > 0 ? FAIL_AT(error, name, *first_line, "a quote is not closed") : 0;
        }
        size += strlen(line) + 1;
        if (size > TABLE_LONGEST_ROW) {
            return FAIL_AT(error, name, *first_line, "a row is longer than the limit of %s",
                           format_size(TABLE_LONGEST_ROW).text);
        }
        if (rows->separator == SEPARATOR_GAP || rows->separator == SEPARATOR_BLANK) {
            split_at_blanks(rows, line);
        } else if (rows->separator == SEPARATOR_MARKDOWN) {
            split_at_bars(rows, line);
        } else {
            csv_parse(&rows->parser, line, strlen(line), add_cell, end_row, rows);
            csv_parse(&rows->parser, "\n", 1, add_cell, end_row, rows);
        }
    }
    return 0;
}

static bool is_rule(const TextRow *row) {
    for (size_t i = 0; i < row->count; i++) {
        const char *cell = row->cells[i];
        if (cell[strspn(cell, "-=+:| ")] != '\0') {
            return false;
        }
    }
    return true;
}

int rows_next(Rows *rows, TextRow *row, Error *error) {
    do {
        *row = (TextRow){.cells = rows->cells};
        TRY(read_cells(rows, &row->line, error));
        row->written = rows->cell_count;
        char *cell = rows->text.data;
        for (size_t i = 0; i < rows->cell_count; i++) {
            char *next = cell + strlen(cell) + 1;
            cell = trim_blanks(cell);
            if (i < TABLE_MOST_COLUMNS) {
                rows->cells[i] = cell;
                row->count = *cell ? i + 1 : row->count;
            } else if (*cell) {
                return SOURCE_FAIL(rows->source, error, "more than the limit of %d columns",
                                   TABLE_MOST_COLUMNS);
            }
            cell = next;
        }
    } while (rows->row_ended && is_rule(row));
    return 0;
}

const char *row_cell(const TextRow *row, size_t column) {
    return column < row->count ? row->cells[column] : "";
}

bool cell_is_one_of(const char *cell, const char *const *words) {
    size_t length = strlen(cell);
    length -= length > 1 && cell[length - 1] == ':';
    for (; *words; words++) {
        if ((*cell | 0x20) == (**words | 0x20) && strncasecmp(cell, *words, length) == 0 &&
            (*words)[length] == '\0') {
            return true;
        }
    }
    return false;
}

bool cell_is_void(const char *cell) {
    static const char *const missing_words[] = {"",    "-",    "--",  "—",    "–",    "na",
                                                "n/a", "#n/a", "nan", "null", "none", NULL};
    return cell_is_one_of(cell, missing_words);
}

bool cell_names_a_total(const char *cell) {
    static const char *const total_words[] = {"total",   "totals", "grand total", "subtotal",
                                              "average", "avg",    NULL};
    return cell_is_one_of(cell, total_words);
}

bool cell_is_figure(const char *cell, Printed *figure) {
    const char *rest = printed_time(cell, EITHER_MARK, figure);
    return rest && !*rest;
}
