#include "import/table/columns.h"

#include "base/quantity.h"
#include "base/words.h"

#include <string.h>
#include <strings.h>

/* What the first rows of one column hold. */
typedef struct {
    size_t figures;
    size_t with_unit;
    size_t clocks;
    size_t texts;
    bool points;
    bool commas;
} Census;

static Census take_census(const TableShape *shape, size_t column) {
    Census census = {0};
    EACH (row, &shape->body) {
        Printed figure;
        if (cell_is_figure(row_cell(row, column), &figure)) {
            census.figures++;
            census.with_unit += figure.has_unit && !figure.is_clock;
            census.clocks += figure.is_clock;
            census.points |= figure.decimal_mark == '.';
            census.commas |= figure.decimal_mark == ',';
        } else {
            census.texts += *row_cell(row, column) != '\0';
        }
    }
    return census;
}

const char *column_name(Arena *arena, const Columns *columns, size_t column) {
    const char *text = columns->headings[column].text;
    return *text ? text : text_printf(arena, "column %zu", column + 1);
}

static const char *list_names(Arena *arena, const Columns *columns, const ColumnList *list) {
    StringList names = {0};
    EACH (column, list) {
        LIST_ADD(arena, &names,
                 text_printf(arena, "'%.60s'", column_name(arena, columns, *column)));
    }
    return strings_summarise(arena, &names, 12);
}

static bool has_column(const ColumnList *list, size_t column) {
    EACH (item, list) {
        if (*item == column) {
            return true;
        }
    }
    return false;
}

/* By its heading, by its heading less the unit, or by its number. */
static int find_named(RunReader *reader, const TableShape *shape, const Columns *columns,
                      const char *name, size_t *found, Error *error) {
    ColumnList all = {0};
    ColumnList exact = {0};
    ColumnList near = {0};
    for (size_t i = 0; i < shape->width; i++) {
        LIST_ADD(reader->scratch, &all, i);
        if (strcasecmp(name, columns->headings[i].text) == 0) {
            LIST_ADD(reader->scratch, &exact, i);
        } else if (strcasecmp(name, columns->headings[i].words) == 0) {
            LIST_ADD(reader->scratch, &near, i);
        }
    }
    const ColumnList *matches = exact.count > 0 ? &exact : &near;
    int64_t number = 0;
    if (matches->count == 1) {
        *found = matches->items[0];
    } else if (quantity_parse_integer("", name, 1, (int64_t)shape->width, &number, error) == 0) {
        *found = (size_t)number - 1;
    } else {
        error_set_at(error, source_name(reader->source), shape->header.line, "%s is called '%s'",
                     matches->count > 0 ? "more than one column" : "no column", name);
        error->kind = ERROR_USAGE;
        return FAIL_HINT(error, "give a number from 1 to %zu, or one of %s", shape->width,
                         list_names(reader->scratch, columns, &all));
    }
    return 0;
}

static int find_all_named(RunReader *reader, const TableShape *shape, const Columns *columns,
                          const StringList *names, ColumnList *list, Error *error) {
    EACH (name, names) {
        size_t column = 0;
        TRY(find_named(reader, shape, columns, *name, &column, error));
        if (!has_column(list, column)) {
            LIST_ADD(reader->scratch, list, column);
        }
    }
    return 0;
}

typedef enum {
    CLAIM_NONE,
    CLAIM_NUMBERS,
    CLAIM_SUMMARY,
    CLAIM_TIME,
    CLAIM_WALL_TIME,
} Claim;

static Claim claim_to_be_times(const Heading *heading, Census census) {
    if (census.figures == 0) {
        return CLAIM_NONE;
    }
    switch (heading->holds) {
    case HOLDS_WALL_TIME:
        return CLAIM_WALL_TIME;
    case HOLDS_TIME: /* a "time" of 12:30:05 may be the time of day */
        return census.clocks > 0 && text_equal(heading->words, "time") ? CLAIM_NUMBERS : CLAIM_TIME;
    case HOLDS_MEDIAN:
    case HOLDS_MEAN:
        return CLAIM_SUMMARY;
    case HOLDS_UNKNOWN:
        return census.with_unit > census.texts ? CLAIM_TIME
               : census.figures > census.texts ? CLAIM_NUMBERS
                                               : CLAIM_NONE;
    default:
        return CLAIM_NONE;
    }
}

static bool is_summary(const TableShape *shape, const Columns *columns, size_t column) {
    return column != NO_COLUMN && claim_to_be_times(&columns->headings[column],
                                                    take_census(shape, column)) == CLAIM_SUMMARY;
}

/* A mean or median that lost to another column may be what the user came with. */
static void warn_of_rivals(RunReader *reader, const TableShape *shape, const Columns *columns) {
    for (size_t i = 0; i < shape->width; i++) {
        size_t used = columns->times.count > 0 ? columns->times.items[0]
                                               : columns->holding[columns->headings[i].holds];
        if (used != i && is_summary(shape, columns, i)) {
            warnings_add(reader->arena, &reader->run->warnings, "import-assumed",
                         "%s: '%.60s' was read and '%.60s' was not; --column chooses",
                         source_name(reader->source), column_name(reader->scratch, columns, used),
                         column_name(reader->scratch, columns, i));
            return;
        }
    }
}

static int guess_times(RunReader *reader, const TableShape *shape, Columns *columns, Error *error) {
    Claim best = CLAIM_NONE;
    ColumnList *times = &columns->times;
    ColumnList numeric = {0};
    bool has_summary = is_summary(shape, columns, columns->holding[HOLDS_MEAN]) ||
                       is_summary(shape, columns, columns->holding[HOLDS_MEDIAN]);
    for (size_t i = 0; i < shape->width; i++) {
        Census census = take_census(shape, i);
        Claim claim = claim_to_be_times(&columns->headings[i], census);
        if (has_summary && columns->headings[i].is_aggregate && claim > CLAIM_SUMMARY) {
            claim = CLAIM_NONE;
        }
        if (census.figures > 0) {
            LIST_ADD(reader->scratch, &numeric, i);
        }
        times->count = claim > best ? 0 : times->count;
        best = claim > best ? claim : best;
        if (claim == best && claim != CLAIM_NONE) {
            LIST_ADD(reader->scratch, times, i);
        }
    }
    if (best == CLAIM_SUMMARY) {
        times->count = 0;
        return 0;
    }
    if (times->count == 0 && shape->width == 1 && columns->headings[0].holds == HOLDS_UNKNOWN) {
        LIST_ADD(reader->scratch, times, 0);
    }
    columns->are_rounds = times->count > 1;
    EACH (column, times) {
        columns->are_rounds &= columns->headings[*column].names_round;
    }
    if (times->count == 1 || columns->are_rounds) {
        return 0;
    }
    const ColumnList *choices = times->count > 0 ? times : &numeric;
    const char *name = source_name(reader->source);
    if (choices->count == 0) {
        return FAIL_AT(error, name, shape->first_line, "no column of the header has times in it");
    }
    error_set_at(error, name, shape->header.line, "cannot tell which column has the times: %s",
                 list_names(reader->scratch, columns, choices));
    error->kind = ERROR_USAGE;
    StringList options = {0};
    EACH (column, choices) {
        const char *heading = columns->headings[*column].text;
        LIST_ADD(reader->scratch, &options,
                 *heading ? words_quote(reader->scratch, heading)
                          : text_printf(reader->scratch, "%zu", *column + 1));
    }
    return FAIL_HINT(
        error, "give --column the one that holds times (%s); repeat it to make a case of each",
        strings_summarise(reader->scratch, &options, 12));
}

static void guess_keys(RunReader *reader, const TableShape *shape, Columns *columns) {
    ColumnList parameters = {0}; /* go last in a name, wherever their columns stand */
    bool is_named = columns->holding[HOLDS_CASE] != NO_COLUMN;
    for (size_t i = 0; i < shape->width; i++) {
        const Heading *heading = &columns->headings[i];
        if (has_column(&columns->times, i)) {
            continue;
        }
        bool is_key = heading->holds == HOLDS_CASE || heading->holds == HOLDS_PARAMETER;
        if (heading->holds == HOLDS_UNKNOWN && !is_named) {
            Census census = take_census(shape, i);
            bool is_date = strspn(row_cell(shape->body.items, i), "0123456789-/.") >= 8;
            is_named = is_key = census.texts > census.figures && !is_date;
        }
        if (is_key) {
            ColumnList *list = heading->holds == HOLDS_PARAMETER ? &parameters : &columns->keys;
            LIST_ADD(reader->scratch, list, i);
        }
    }
    LIST_ADD_ALL(reader->scratch, &columns->keys, &parameters);
}

static bool is_read(const Columns *columns, size_t column) {
    const Heading *heading = &columns->headings[column];
    bool has_samples = columns->times.count > 0;
    bool is_first = columns->holding[heading->holds] == column;
    if (has_column(&columns->times, column) || has_column(&columns->keys, column)) {
        return true;
    }
    if (heading->holds == HOLDS_METRIC) {
        return columns->times.count == 1 && columns->metrics[heading->metric] == column;
    }
    if ((heading->holds >= HOLDS_MEDIAN && heading->holds <= HOLDS_STDDEV) ||
        heading->holds == HOLDS_SAMPLE_COUNT) {
        return is_first && !has_samples;
    }
    if (heading->holds >= HOLDS_EXIT && heading->holds <= HOLDS_STATUS) {
        return is_first && has_samples;
    }
    /* A row's number says no more than its place does. */
    return heading->holds == HOLDS_ROUND ||
           (is_first && (heading->holds == HOLDS_UNIT || heading->holds == HOLDS_WARMUP));
}

/* Rows that differ only in such a column are pooled, so the user must hear of it. */
void columns_warn_of_unread(RunReader *reader, const TableShape *shape, const Columns *columns) {
    ColumnList unread = {0};
    for (size_t i = 0; i < shape->width; i++) {
        if (columns->is_unread[i]) {
            LIST_ADD(reader->scratch, &unread, i);
        }
    }
    if (unread.count > 0) {
        warnings_add(reader->arena, &reader->run->warnings, "import-partial",
                     "%s: not read: %s; --case-column names the columns that tell cases apart",
                     source_name(reader->source), list_names(reader->scratch, columns, &unread));
    }
}

/* A first column with no heading is the index that data frames write. */
static void mark_unread(const TableShape *shape, Columns *columns) {
    for (size_t i = 0; i < shape->width; i++) {
        Census census = take_census(shape, i);
        bool is_named = *columns->headings[i].text;
        bool is_blank = census.figures + census.texts == 0 && (!is_named || !shape->has_more);
        columns->is_unread[i] = !is_read(columns, i) && !is_blank && (is_named || i > 0);
    }
}

static void index_columns(const TableShape *shape, Columns *columns) {
    for (Holds holds = 0; holds < HOLDS_COUNT; holds++) {
        columns->holding[holds] = NO_COLUMN;
    }
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        columns->metrics[metric] = NO_COLUMN;
    }
    for (size_t i = shape->width; i-- > 0;) {
        const Heading *heading = &columns->headings[i];
        columns->holding[heading->holds] = i;
        if (heading->holds == HOLDS_METRIC) {
            columns->metrics[heading->metric] = i;
        }
    }
}

static bool has_headings(const TableShape *shape, const Columns *columns,
                         const char *const *names) {
    for (; *names; names++) {
        size_t i = 0;
        while (i < shape->width && !text_equal(columns->headings[i].words, *names)) {
            i++;
        }
        if (i == shape->width) {
            return false;
        }
    }
    return true;
}

/* One figure such as "0,5" or "12.25" settles "1.234" in all the others. */
static char find_decimal_mark(const TableShape *shape, const Columns *columns) {
    bool points = false;
    bool commas = false;
    for (size_t i = 0; i < shape->width; i++) {
        Holds holds = columns->headings[i].holds;
        if (has_column(&columns->times, i) || (holds >= HOLDS_WALL_TIME && holds <= HOLDS_STDDEV)) {
            Census census = take_census(shape, i);
            points |= census.points;
            commas |= census.commas;
        }
    }
    return (char)(points == commas ? '\0' : points ? '.' : ',');
}

int columns_choose(RunReader *reader, const TableShape *shape, Columns *columns, Error *error) {
    const TableOptions *options = reader->options;
    *columns = (Columns){.headings = NEW_ARRAY(reader->scratch, Heading, shape->width)};
    for (size_t i = 0; i < shape->width; i++) {
        columns->headings[i] = heading_read(reader->scratch, row_cell(&shape->header, i));
    }
    columns->is_unread = NEW_ARRAY(reader->scratch, bool, shape->width);
    columns->is_own =
        has_headings(shape, columns, (const char *const[]){"case", "round", "wall", NULL});
    TRY(find_all_named(reader, shape, columns, &options->time_columns, &columns->times, error));
    TRY(find_all_named(reader, shape, columns, &options->case_columns, &columns->keys, error));
    EACH (key, &columns->keys) {
        Heading *heading = &columns->headings[*key];
        Census census = take_census(shape, *key);
        bool is_parameter = *heading->words && census.figures > census.texts;
        heading->holds =
            is_parameter && heading->holds != HOLDS_CASE ? HOLDS_PARAMETER : HOLDS_CASE;
    }
    index_columns(shape, columns);
    if (columns->times.count == 0) {
        TRY(guess_times(reader, shape, columns, error));
        warn_of_rivals(reader, shape, columns);
    }
    if (columns->keys.count == 0) {
        guess_keys(reader, shape, columns);
    }
    mark_unread(shape, columns);
    columns->decimal_mark =
        (char)(options->decimal_mark ? options->decimal_mark : find_decimal_mark(shape, columns));
    return 0;
}
