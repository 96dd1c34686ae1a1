/* The output of `perf report --stdio`: rows of percentages, with the symbol after "[.]" or "[k]".
 * - With a Children column, the first percentage is inclusive and the second is self.
 * - A group of events has a percentage for each. Of several events, the first is used.
 * - A hybrid CPU has a section for each kind of core, such as cpu_atom/cycles/. They are added up.
 * - One name can have several rows: overloads, threads, objects.
 * - The call tree below a row also holds percentages. It only tells who calls whom. */
#include "import/profiles/formats.h"

#include <math.h>
#include <string.h>

enum {
    MOST_PERCENTAGES = 32
};

/* A branch of a call tree: where its dashes start, and its latest function. */
typedef struct {
    size_t column;
    size_t function;
} Branch;

typedef struct {
    Tally *tally;
    bool has_columns; /* a line named them */
    size_t events;
    size_t rows;
    double self_sum;
    bool closed; /* a comment follows the last row */
    bool after_blank;
    bool is_skipping; /* the section of another event */
    bool is_hybrid;
    double weight; /* of this section's percentages: its count over the first section's */
    double first_count;
    double earlier_weight; /* of the sections before it */
    LIST(Branch) branches;
} PerfReport;

/* Returns how many percentages start the line. */
static size_t scan_percentages(const char *line, double *percentages) {
    size_t count = 0;
    for (; count < MOST_PERCENTAGES; count++) {
        line = scan_figure(line, &percentages[count]);
        if (!line || *line++ != '%') {
            break;
        }
    }
    return count;
}

static const char *find_symbol(const char *row) {
    for (const char *at = strstr(row, " ["); at; at = strstr(at + 1, " [")) {
        if (at[2] && strchr(".kguH", at[2]) && text_starts_with(at + 3, "] ")) {
            return at + strlen(" [.] ");
        }
    }
    return NULL;
}

static bool recognises(const StringList *head) {
    EACH (line, head) {
        double percentages[MOST_PERCENTAGES];
        if ((text_starts_with(*line, "# Samples: ") && strstr(*line, " of event")) ||
            (scan_percentages(*line, percentages) > 0 && find_symbol(*line))) {
            return true;
        }
    }
    return false;
}

static double scan_samples(const char *text) {
    double samples = NAN;
    const char *suffix = scan_figure(text, &samples);
    return samples * (!suffix ? (double)NAN : *suffix == 'K' ? 1e3 : *suffix == 'M' ? 1e6 : 1);
}

static void read_later_section(PerfReport *reader, const char *text) {
    Tally *tally = reader->tally;
    const char *event = strstr(text, "'cpu_");
    reader->is_skipping = !reader->is_hybrid || !event || !(reader->first_count > 0) ||
                          !text_equal(tally->metric, perf_event_metric(tally->arena, event + 1,
                                                                       strcspn(event + 1, "' ")));
    if (!reader->is_skipping) {
        tally->samples += scan_samples(text);
        reader->earlier_weight += reader->weight;
        reader->weight = 0;
    } else if (*skip_blanks(text) != '0') {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "of several events, only the first (%s) was used", tally->metric);
    }
}

static void read_event_count(PerfReport *reader, const char *text) {
    double count = 0;
    if (reader->is_skipping || !scan_figure(text, &count)) {
        return;
    }
    if (reader->rows == 0) {
        reader->tally->total = reader->first_count = count;
    } else if (reader->first_count > 0) {
        reader->tally->total += count;
        reader->weight = count / reader->first_count;
    }
}

/* "12K of event 'cycles:u'" */
static void read_samples(PerfReport *reader, const char *text) {
    Tally *tally = reader->tally;
    tally->samples = scan_samples(text);
    reader->is_hybrid = strstr(text, "'cpu_") != NULL;
    const char *event = strchr(text, '\'');
    if (event) {
        event = skip_blanks(strchr(event, '{') ? strchr(event, '{') + 1 : event + 1);
        tally->metric = perf_event_metric(tally->arena, event, strcspn(event, "' "));
        reader->events = 1;
        for (const char *at = strstr(event, ", "); at; at = strstr(at + 1, ", ")) {
            reader->events++;
        }
    }
}

static void read_comment(PerfReport *reader, const char *text) {
    const char *rest;
    reader->closed = reader->rows > 0;
    if ((rest = text_after(text, "Samples:"))) {
        if (reader->rows > 0) {
            read_later_section(reader, rest);
        } else {
            read_samples(reader, rest);
        }
    } else if ((rest = text_after(text, "Event count (approx.):"))) {
        read_event_count(reader, rest);
    } else if (!reader->is_skipping &&
               (text_starts_with(text, "Children") || text_starts_with(text, "Overhead"))) {
        reader->has_columns = true;
        reader->tally->has_graph = text_starts_with(text, "Children");
    }
}

/* Other columns can follow a name, and no name holds two blanks in a row. */
static int function_named(Tally *tally, char *name, size_t *index, Error *error) {
    char *gap = strstr(name, "  ");
    if (gap) {
        *gap = '\0';
    }
    if (text_ends_with(name, " (inlined)")) {
        *strrchr(name, ' ') = '\0';
    }
    return tally_function(tally, name, index, error);
}

static int read_row(PerfReport *reader, char *line, const double *percentages, size_t count,
                    Error *error) {
    Tally *tally = reader->tally;
    if (!reader->has_columns) {
        reader->has_columns = true;
        tally->has_graph = count > 1;
    }
    size_t self = tally->has_graph ? reader->events : 0;
    const char *symbol = find_symbol(line);
    if (!symbol || self >= count || percentages[self] > 100) {
        if (source_line_is_unended(tally->source)) {
            return tally_cut_off(tally, "it ends within a row", error);
        }
        SOURCE_FAIL(tally->source, error, "this row lacks a symbol or a share of up to 100%%");
        return FAIL_HINT(error, "make the report with `perf report --stdio --sort symbol`");
    }
    size_t index;
    TRY(function_named(tally, line + (symbol - line), &index, error));
    tally_costs(tally, index)->self += reader->weight * percentages[self];
    tally_costs(tally, index)->inclusive += reader->weight * percentages[0];
    reader->self_sum += reader->weight * percentages[self];
    reader->rows++;
    reader->closed = false;
    reader->branches.count = 0;
    return 0;
}

/* "---name" and "--12.50%--name" start a branch; a bare name goes on with the latest. */
static int read_tree_line(PerfReport *reader, char *line, Error *error) {
    size_t column = strspn(line, " |");
    const char *name = line + column;
    bool starts_branch = text_starts_with(name, "--");
    if (starts_branch) {
        const char *dashes = name[2] == '-' ? name + 1 : strstr(name + 2, "--");
        name = dashes ? dashes + 2 : "";
        while (reader->branches.count > 0 && LIST_LAST(&reader->branches)->column >= column) {
            reader->branches.count--;
        }
    }
    if (*name == '\0' || (!starts_branch && reader->branches.count == 0)) {
        return 0;
    }
    size_t callee;
    TRY(function_named(reader->tally, line + (name - line), &callee, error));
    size_t caller =
        reader->branches.count > 0 ? LIST_LAST(&reader->branches)->function : NO_FUNCTION;
    if (starts_branch) {
        LIST_ADD(reader->tally->arena, &reader->branches, (Branch){.column = column});
    }
    LIST_LAST(&reader->branches)->function = callee;
    return tally_call(reader->tally, caller, callee, error);
}

static int read_line(void *context, char *line, Error *error) {
    PerfReport *reader = context;
    if (reader->is_skipping && line[0] != '#') {
        return 0;
    }
    reader->after_blank = line[0] == '\0';
    if (line[0] == '#') {
        read_comment(reader, skip_blanks(line + 1));
        return 0;
    }
    double percentages[MOST_PERCENTAGES];
    size_t count = scan_percentages(line, percentages);
    if (count > 0) {
        return read_row(reader, line, percentages, count, error);
    }
    return reader->tally->has_graph ? read_tree_line(reader, line, error) : 0;
}

static int check_end(const PerfReport *reader, Error *error) {
    Tally *tally = reader->tally;
    if (reader->rows == 0) {
        return tally->samples == 0 ? 0 : tally_cut_off(tally, "it has no rows", error);
    }
    double weight = reader->earlier_weight + reader->weight;
    double covered = reader->self_sum / weight;
    bool adds_up = covered >= 100 - 0.005 * (double)reader->rows - 1e-6;
    if (!reader->closed && !reader->after_blank && (!adds_up || tally->has_graph)) {
        return tally_cut_off(tally, "it ends in the middle of its rows", error);
    }
    if (!adds_up) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "its rows cover only %.1f%% of the whole", covered);
    }
    if (!reader->closed) {
        tally_doubt_end(tally);
    }
    tally->whole = 100 * weight;
    return 0;
}

static int read_perf_report(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    PerfReport reader = {.tally = tally, .events = 1, .weight = 1};
    tally->metric = "samples";
    TRY(read_each_line(tally->source, read_line, &reader, error));
    return check_end(&reader, error);
}

const ProfileFormat perf_report_format = {"perf-report", recognises, read_perf_report};
