/* The table of `go tool pprof -top`: flat, flat%, sum%, cum, cum%, name. Of several, the first.
 * - Shares come from the percentages, which have more digits than the amounts.
 * - Small nodes are left out, so sum% ends where "Showing nodes accounting for" says, not at 100.
 * - A name can end in "(inline)", and with -lines in "FILE:LINE" before that. */
#include "import/profiles/formats.h"

#include "base/quantity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Tally *tally;
    size_t tables;
    bool in_table;
    double stated_percent;
    double stated_rows;
    double percent;
    double rows;
} Top;

static bool is_heading(const char *line) {
    return starts_with_words(line, "flat flat% sum% cum cum%");
}

static bool recognises(const StringList *head) {
    return any_line(head, is_heading);
}

/* "1.20s" in seconds, "512.05kB" in bytes, or a count. pprof's kB is 1024 bytes. */
static double scan_amount(Arena *arena, const char *text) {
    double amount;
    const char *rest = quantity_scan(text, &amount);
    if (!rest || amount < 0 || amount > 1e30) {
        return NAN;
    }
    const char *unit = text_copy_part(arena, rest, strcspn(rest, " "));
    static const char prefixes[] = "kMGTP";
    const char *prefix = *unit && unit[1] == 'B' ? strchr(prefixes, *unit) : NULL;
    double ns = text_equal(unit, "hrs") ? 3600e9 : quantity_time_unit(unit);
    return prefix   ? amount * pow(1024, (double)(prefix - prefixes + 1))
           : ns > 0 ? amount * ns / 1e9
                    : amount;
}

static const char *metric_of_type(Arena *arena, const char *type) {
    static const char *const metrics[][2] = {
        {"cpu", "time"},
        {"delay", "waiting time"},
        {"alloc_space", "allocated bytes"},
        {"alloc_objects", "allocations"},
        {"inuse_space", "bytes in use"},
        {"inuse_objects", "objects in use"},
    };
    for (size_t i = 0; i < COUNT_OF(metrics); i++) {
        if (text_equal(type, metrics[i][0])) {
            return metrics[i][1];
        }
    }
    return text_copy(arena, type);
}

static void read_preamble(Top *reader, const char *line) {
    Tally *tally = reader->tally;
    const char *rest;
    line = skip_blanks(line);
    if ((rest = text_after(line, "Type: "))) {
        tally->metric = metric_of_type(tally->arena, rest);
    } else if ((rest = text_after(line, "Showing top "))) {
        scan_figure(rest, &reader->stated_rows);
    } else if (strstr(line, "Showing nodes accounting for ") && (rest = strstr(line, ", ")) &&
               (rest = quantity_scan(skip_blanks(rest + 1), &reader->stated_percent)) &&
               (rest = text_after(rest, "% of "))) {
        tally->total = scan_amount(tally->arena, rest);
    }
}

static const char *scan_percent(const char *text, double *percent) {
    const char *rest = text ? quantity_scan(skip_blanks(text), percent) : NULL;
    return rest && *rest == '%' ? rest + 1 : NULL;
}

static void cut_ending(char *name, const char *ending) {
    if (text_ends_with(name, ending)) {
        name[strlen(name) - strlen(ending)] = '\0';
    }
}

static int read_row(Top *reader, char *line, Error *error) {
    Tally *tally = reader->tally;
    double self = 0;
    double inclusive = 0;
    const char *at = scan_percent(scan_percent(skip_word(line), &self), &reader->percent);
    at = at ? scan_percent(skip_word(at), &inclusive) : NULL;
    if (!at || *at == '\0') {
        return refuse_row(tally, "pprof", error);
    }
    if (*skip_blanks(line) == '-' || self < 0 || inclusive < 0) {
        SOURCE_FAIL(tally->source, error, "this is the difference between two profiles");
        return FAIL_HINT(error, "give each by itself, without -base or -diff_base");
    }
    char *name = line + (skip_blanks(at) - line);
    cut_ending(name, " (inline)");
    cut_ending(name, " (partial-inline)");
    char *place = strrchr(name, ' ');
    int64_t number = 0;
    if (place && cut_line_number(place, &number)) {
        *place = '\0';
    }
    if (number > 0) {
        ProfileLine *costs;
        TRY(tally_line(tally, place + 1, number, &costs, error));
        tally_add(&costs->self, self);
    }
    size_t index;
    TRY(tally_function(tally, name, &index, error));
    tally_costs(tally, index)->self += self;
    tally_costs(tally, index)->inclusive += inclusive;
    reader->rows++;
    return 0;
}

static int read_line(void *context, char *line, Error *error) {
    Top *reader = context;
    if (is_heading(line)) {
        reader->in_table = ++reader->tables == 1;
    } else if (reader->tables == 0) {
        read_preamble(reader, line);
    } else if (reader->in_table && *line) {
        reader->in_table = strchr("0123456789-", *skip_blanks(line)) != NULL;
        return reader->in_table ? read_row(reader, line, error) : 0;
    }
    return 0;
}

static int read_pprof(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    Top reader = {.tally = tally};
    TRY(read_each_line(tally->source, read_line, &reader, error));
    if (reader.percent < reader.stated_percent - 0.011 || reader.rows < reader.stated_rows ||
        (reader.rows == 0 && tally->total != 0)) {
        return tally_cut_off(tally, "its rows are fewer than its heading says", error);
    }
    if (reader.tables > 1) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "only the first of its %zu tables is used", reader.tables);
    }
    tally_doubt_end(tally);
    tally->whole = 100;
    tally->has_graph = true;
    tally->samples = text_equal(tally->metric, "samples") ? tally->total : NAN;
    return 0;
}

const ProfileFormat pprof_format = {"pprof", recognises, read_pprof};
