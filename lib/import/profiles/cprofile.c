/* The table that Python's cProfile and pstats print. Of several, the first.
 * - "21891/1" is all calls, then those that were not recursive.
 * - "app.py:12(parse)" becomes "parse (app.py)", so that it keeps its name when the lines above it
 *   change. Only namesakes in one file keep their line.
 * - Unless "List reduced from", the rows' calls add up to those of the heading. */
#include "import/profiles/formats.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *name_with_line;
    double calls;
    double self;
    double inclusive;
} StatsRow;

typedef struct {
    Tally *tally;
    size_t tables;
    bool in_table;
    double stated_calls;
    double stated_rows;
    double calls;
    LIST(StatsRow) rows;
    Map namesakes;
} Stats;

static bool is_heading(const char *line) {
    return starts_with_words(line, "ncalls tottime percall cumtime percall filename:lineno");
}

static bool recognises(const StringList *head) {
    return any_line(head, is_heading);
}

static void name_row(Arena *arena, const char *place, StatsRow *row) {
    row->name = row->name_with_line = text_copy(arena, place);
    const char *open = strrchr(place, '(');
    const char *colon = open ? memrchr(place, ':', (size_t)(open - place)) : NULL;
    if (colon && place[0] != '{' && text_ends_with(open, ")")) {
        const char *function = text_copy_part(arena, open + 1, strlen(open) - 2);
        row->name = text_printf(arena, "%s (%.*s)", function, (int)(colon - place), place);
        row->name_with_line = text_printf(arena, "%s (%.*s)", function, (int)(open - place), place);
    }
}

static int read_row(Stats *reader, const char *line, Error *error) {
    StatsRow row = {0};
    double other;
    const char *at = scan_figure(line, &row.calls);
    at = at && *at == '/' ? scan_figure(at + 1, &other) : at;
    double times[4] = {0}; /* self, a call, inclusive, a call; those of a call can be blank */
    size_t count = 0;
    for (const char *next; at && count < 4 && (next = scan_figure(at, &times[count])); count++) {
        if (*next != ' ' && *next != '\t') {
            break;
        }
        at = next;
    }
    bool is_cut =
        source_line_is_unended(reader->tally->source) && !strchr(")}", line[strlen(line) - 1]);
    if (count < 2 || is_cut) {
        return refuse_row(reader->tally, "cProfile", error);
    }
    row.self = times[0];
    row.inclusive = times[count == 2 ? 1 : 2];
    Arena *arena = reader->tally->arena;
    name_row(arena, skip_blanks(at), &row);
    map_put(arena, &reader->namesakes, row.name, map_find(&reader->namesakes, row.name, NULL));
    reader->calls += row.calls;
    LIST_ADD(arena, &reader->rows, row);
    return 0;
}

static void read_preamble(Stats *reader, const char *line) {
    double figure;
    const char *rest = scan_figure(line, &figure);
    const char *seconds = strstr(line, " in ");
    if (rest && text_starts_with(rest, " function calls") && seconds) {
        reader->stated_calls = figure;
        scan_figure(seconds + strlen(" in "), &reader->tally->total);
    }
    if (starts_with_words(line, "List reduced from") && (rest = strstr(line, " to "))) {
        scan_figure(rest + strlen(" to "), &reader->stated_rows);
    }
}

static int read_line(void *context, char *line, Error *error) {
    Stats *reader = context;
    if (is_heading(line)) {
        reader->in_table = ++reader->tables == 1;
    } else if (reader->tables == 0) {
        read_preamble(reader, line);
    } else if (*line == '\0') {
        reader->in_table &= reader->rows.count == 0;
    } else if (reader->in_table) {
        return read_row(reader, line, error);
    }
    return 0;
}

static int check_end(const Stats *reader, Error *error) {
    Tally *tally = reader->tally;
    if (isnan(tally->total)) {
        return tally_cut_off(tally, "its first line, with the calls and seconds in all, is missing",
                             error);
    }
    if (isnan(reader->stated_rows) ? reader->calls < reader->stated_calls
                                   : (double)reader->rows.count < reader->stated_rows) {
        return tally_cut_off(tally, "its table has fewer rows than its heading counts", error);
    }
    if (reader->tables > 1) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "only the first of its %zu tables is used", reader->tables);
    }
    return 0;
}

static int read_cprofile(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    Stats reader = {.tally = tally, .stated_rows = NAN};
    TRY(read_each_line(tally->source, read_line, &reader, error));
    TRY(check_end(&reader, error));
    EACH (row, &reader.rows) {
        size_t has_namesake = 0;
        size_t index;
        map_find(&reader.namesakes, row->name, &has_namesake);
        TRY(tally_function(tally, has_namesake ? row->name_with_line : row->name, &index, error));
        tally_costs(tally, index)->self += row->self;
        tally_costs(tally, index)->inclusive += row->inclusive;
        tally_count_calls(tally, index, row->calls);
        tally->whole += row->self;
    }
    /* Each row is rounded to a millisecond. */
    tally->whole = fmax(tally->whole, tally->total);
    tally->has_graph = true;
    figures_add(tally->arena, &tally->totals, "calls", reader.stated_calls);
    return 0;
}

const ProfileFormat cprofile_format = {"cprofile", recognises, read_cprofile};
