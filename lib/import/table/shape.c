/* Each separator is tried on the start of the file, and the one that gives the most rows with a
 * figure in them wins. That is what tells "a;1,5" from "a;b,15", and "1,5" under one heading from
 * "1,5" under two. */
#include "import/table/shape.h"

#include "import/table/heading.h"

#include <string.h>
#include <strings.h>

enum {
    HEAD_BYTES = 256 * 1024,
    HEAD_ROWS = 1000,
    MOST_TITLE_ROWS = 50,
};

typedef struct {
    char separator;
    LIST(TextRow) rows;
    size_t with_figures;
    size_t width;  /* the commonest among those */
    size_t header; /* rows.count when there is none */
    size_t first;
} SeparatorTrial;

static bool has_figure(const TextRow *row, char separator) {
    Printed figure;
    for (size_t i = 0; i < row->count && (row->written > 1 || separator == SEPARATOR_NONE); i++) {
        if (cell_is_figure(row->cells[i], &figure)) {
            return true;
        }
    }
    return false;
}

static size_t count_filled(const TextRow *row) {
    size_t filled = 0;
    for (size_t i = 0; i < row->count; i++) {
        filled += *row->cells[i] != '\0';
    }
    return filled;
}

/* A fault ends the trial quietly: the real reading will meet it too. */
static void read_head(RunReader *reader, SeparatorTrial *trial) {
    const char *head = source_peek(reader->source);
    size_t length = strnlen(head, HEAD_BYTES);
    const char *last_end = length == HEAD_BYTES ? memrchr(head, '\n', length) : NULL;
    SCOPED_SOURCE(source);
    if (source_open_memory("", head, last_end ? (size_t)(last_end - head) : length, &source,
                           IGNORED_ERROR) < 0) {
        return;
    }
    CLEANUP(rows_release) Rows rows;
    rows_start(&rows, source, trial->separator);
    TextRow row;
    while (trial->rows.count < HEAD_ROWS && rows_next(&rows, &row, IGNORED_ERROR) == 0 &&
           row.count > 0) {
        const char **cells = NEW_ARRAY(reader->scratch, const char *, row.count);
        for (size_t i = 0; i < row.count; i++) {
            cells[i] = text_copy(reader->scratch, row.cells[i]);
        }
        row.cells = cells;
        LIST_ADD(reader->scratch, &trial->rows, row);
    }
}

static void measure(SeparatorTrial *trial) {
    size_t rows_of_width[TABLE_MOST_COLUMNS + 1] = {0};
    trial->first = trial->rows.count;
    for (size_t i = 0; i < trial->rows.count; i++) {
        const TextRow *row = &trial->rows.items[i];
        if (!has_figure(row, trial->separator)) {
            continue;
        }
        trial->first = trial->with_figures++ == 0 ? i : trial->first;
        size_t filled = count_filled(row);
        if (++rows_of_width[filled] >= rows_of_width[trial->width]) {
            trial->width = filled;
        }
    }
}

static bool heads_times(const RunReader *reader, const TextRow *row) {
    SCOPED_ARENA(arena);
    for (size_t i = 0; i < row->count; i++) {
        Holds holds = heading_read(&arena, row->cells[i]).holds;
        if (holds == HOLDS_WALL_TIME || holds == HOLDS_TIME || holds == HOLDS_MEDIAN ||
            holds == HOLDS_MEAN) {
            return true;
        }
        EACH (name, &reader->options->time_columns) {
            if (strcasecmp(*name, row->cells[i]) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* A mistyped first number, such as "1.2.3", must not pass for a header. */
static bool could_be_header(const SeparatorTrial *trial, const TextRow *row) {
    size_t filled = count_filled(row);
    if (trial->width > 1) {
        return filled > 1 && filled + 1 >= trial->width;
    }
    const char *cell = row->cells[row->count - 1];
    return filled > 1 || !strchr("0123456789", cell[strspn(cell, "+-.,")]);
}

/* The header is the last row that names times, among the rows of text above the figures. Titles
 * can hold figures too, as in "Runs,10". Failing that, it is the row just above the figures. */
static void find_header(const RunReader *reader, SeparatorTrial *trial) {
    size_t none = trial->rows.count;
    size_t named = none;
    trial->header = none;
    for (size_t i = 0; i < none && i < trial->first + MOST_TITLE_ROWS; i++) {
        const TextRow *row = &trial->rows.items[i];
        bool is_text = !has_figure(row, trial->separator);
        if (!is_text && named != none) {
            trial->header = named;
            return;
        }
        if (is_text && could_be_header(trial, row) && (i < trial->first || trial->width > 1) &&
            heads_times(reader, row)) {
            named = i;
        }
    }
    if (trial->first > 0 && trial->first < none &&
        could_be_header(trial, &trial->rows.items[trial->first - 1])) {
        trial->header = trial->first - 1;
    }
}

static bool has_header(const SeparatorTrial *trial) {
    return trial->header < trial->rows.count;
}

static size_t score(const SeparatorTrial *trial) {
    bool fits =
        has_header(trial) && count_filled(&trial->rows.items[trial->header]) >= trial->width;
    return trial->with_figures > 0 ? 2 * trial->with_figures + fits : 0;
}

static SeparatorTrial try_separator(RunReader *reader, char separator) {
    SeparatorTrial trial = {separator};
    read_head(reader, &trial);
    measure(&trial);
    find_header(reader, &trial);
    return trial;
}

static bool counts_up(const SeparatorTrial *trial) {
    Printed first;
    Printed next;
    const TextRow *rows = trial->rows.items + trial->first;
    size_t count = trial->rows.count - trial->first;
    bool counts = count > 2 && cell_is_figure(rows[0].cells[0], &first) && first.value <= 1;
    for (size_t i = 1; counts && i < count; i++) {
        counts = cell_is_figure(rows[i].cells[0], &next) && next.value == first.value + (double)i;
    }
    return counts;
}

/* With no header, "12,5" is one number, unless the user or a first column of 1, 2, 3 says two. */
static bool is_decimal_comma(RunReader *reader, const SeparatorTrial *columns,
                             const SeparatorTrial *single) {
    const TableOptions *options = reader->options;
    if (has_header(columns) || single->with_figures < columns->with_figures) {
        return false;
    }
    if (options->time_columns.count > 0 || (!options->decimal_mark && counts_up(columns))) {
        return false;
    }
    if (!options->decimal_mark) {
        warnings_add(reader->arena, &reader->run->warnings, "import-assumed",
                     "%s: '%.40s' was read as one number; --column 2 would read two columns",
                     source_name(reader->source), single->rows.items[single->first].cells[0]);
    }
    return true;
}

/* "10 200" in every row is two numbers, unless the user says how numbers are spelt. */
static bool is_two_numbers(RunReader *reader, const SeparatorTrial *single,
                           const SeparatorTrial *columns) {
    if (reader->options->decimal_mark || score(columns) < score(single)) {
        return false;
    }
    Printed first;
    if (!cell_is_figure(columns->rows.items[columns->first].cells[0], &first) || first.has_unit) {
        return false; /* "1m 30s" */
    }
    warnings_add(reader->arena, &reader->run->warnings, "import-assumed",
                 "%s: '%.40s' was read as two columns; --decimal would make it one number",
                 source_name(reader->source), single->rows.items[single->first].cells[0]);
    return true;
}

static SeparatorTrial choose_separator(RunReader *reader) {
    static const char separators[] = {'\t',           ';', '|', ',', SEPARATOR_NONE, SEPARATOR_GAP,
                                      SEPARATOR_BLANK};
    SeparatorTrial best = {0};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        SeparatorTrial trial = try_separator(reader, separators[i]);
        bool wins = score(&trial) > score(&best);
        if (strchr("\t|", best.separator) && score(&best) % 2 == 1 &&
            (trial.separator == SEPARATOR_GAP || trial.separator == SEPARATOR_BLANK)) {
            break; /* tabs or bars gave a header that fits, so blanks are inside cells */
        }
        if (trial.separator == SEPARATOR_NONE && best.separator == ',' && !has_header(&trial)) {
            wins = is_decimal_comma(reader, &best, &trial) || wins;
        }
        if (trial.separator == SEPARATOR_BLANK && best.separator == SEPARATOR_NONE && !wins) {
            wins = is_two_numbers(reader, &best, &trial);
        }
        best = wins ? trial : best;
    }
    return best;
}

static int refuse(RunReader *reader, Error *error) {
    const char *name = source_name(reader->source);
    CLEANUP(rows_release) Rows rows;
    rows_start(&rows, reader->source, ',');
    TextRow row;
    TRY(rows_next(&rows, &row, error));
    if (row.count == 0) {
        return FAIL_AT(error, name, 0, "the file is empty");
    }
    if (heads_times(reader, &row) && row.count > 1) {
        TRY(rows_next(&rows, &row, error));
        return FAIL_AT(error, name, row.count > 0 ? row.line : 0, "no times under the header");
    }
    error_set_at(error, name, 0, "no timings found: not a known tool's output or a table of times");
    return FAIL_HINT(error, "`benchbook import --help` lists the formats");
}

int shape_find(RunReader *reader, TableShape *shape, Error *error) {
    SeparatorTrial best = choose_separator(reader);
    if (best.with_figures == 0) {
        return refuse(reader, error);
    }
    *shape = (TableShape){.separator = best.separator};
    size_t first = has_header(&best) ? best.header + 1 : best.first;
    if (has_header(&best)) {
        shape->header = best.rows.items[best.header];
    } else if (first > 0 && best.width == 1) {
        first--;
    }
    if (first > best.first) {
        warnings_add(reader->arena, &reader->run->warnings, "import-partial",
                     "%s: the rows above the header on line %zu were left out",
                     source_name(reader->source), shape->header.line);
    }
    shape->first_line = best.rows.items[first].line;
    shape->has_more =
        best.rows.count == HEAD_ROWS || strlen(source_peek(reader->source)) >= HEAD_BYTES;
    shape->body.items = best.rows.items + first;
    shape->body.count = best.rows.count - first;
    shape->width = has_header(&best) ? shape->header.count : best.rows.items[best.first].count;
    return 0;
}
