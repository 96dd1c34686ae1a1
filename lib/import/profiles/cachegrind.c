/* Cachegrind's file: the plainest form of callgrind's, with no calls and no numbered names. Here
 * every event counts, not only the first. Shares are of instructions.
 * - It starts with "desc:" or "cmd:", names no creator, and ends with "summary:".
 * - Without --cache-sim=yes and --branch-sim=yes it has only some of the events.
 * - A count can be "." for 0, and those at the end of a line can be left out. */
#include "import/profiles/formats.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    MOST_EVENTS = 32
};

static const struct {
    const char *event;
    const char *figure;
} figures_of_events[] = {
    {"Ir", "instructions"}, {"Dr", "reads"},       {"Dw", "writes"},      {"I1mr", "i1_misses"},
    {"D1mr", "d1_misses"},  {"D1mw", "d1_misses"}, {"ILmr", "ll_misses"}, {"DLmr", "ll_misses"},
    {"DLmw", "ll_misses"},  {"Bc", "branches"},    {"Bi", "branches"},    {"Bcm", "mispredicts"},
    {"Bim", "mispredicts"},
};

typedef struct {
    Tally *tally;
    size_t events;
    size_t columns[COUNT_OF(figures_of_events)]; /* of each of those, from 1; 0 if it has none */
    double sums[MOST_EVENTS];
    const char *file;
    size_t function;
    bool has_summary;
} CachegrindFile;

static bool recognises(const StringList *head) {
    bool has_command = false;
    EACH (line, head) {
        if (text_starts_with(*line, "creator:") || text_starts_with(*line, "version:")) {
            return false;
        }
        has_command |= text_starts_with(*line, "cmd:") || text_starts_with(*line, "desc: I1");
        if (text_starts_with(*line, "events:")) {
            return has_command && starts_with_words(*line, "events: Ir");
        }
    }
    return false;
}

static void read_events(CachegrindFile *reader, const char *text) {
    SCOPED_ARENA(scratch);
    for (; *(text = skip_blanks(text)) && reader->events < MOST_EVENTS; text = skip_word(text)) {
        const char *event = text_copy_part(&scratch, text, (size_t)(skip_word(text) - text));
        for (size_t i = 0; i < COUNT_OF(figures_of_events); i++) {
            if (text_equal(event, figures_of_events[i].event)) {
                reader->columns[i] = reader->events + 1;
            }
        }
        reader->events++;
    }
}

static bool scan_counts(const CachegrindFile *reader, const char *text, double *counts) {
    for (size_t i = 0; i < reader->events && text && *(text = skip_blanks(text)); i++) {
        text = *text == '.' ? text + 1 : scan_figure(text, &counts[i]);
    }
    return text && *text == '\0';
}

static void add_figures(const CachegrindFile *reader, const double *counts, size_t first,
                        ProfileFigures *figures) {
    for (size_t i = first; i < COUNT_OF(figures_of_events); i++) {
        if (reader->columns[i] > 0) {
            figures_add(reader->tally->arena, figures, figures_of_events[i].figure,
                        counts[reader->columns[i] - 1]);
        }
    }
}

static void add_to_line(const CachegrindFile *reader, const double *counts, ProfileLine *line) {
    double *sums[] = {&line->self, &line->reads, &line->writes}; /* as figures_of_events starts */
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        if (reader->columns[i] > 0) {
            tally_add(sums[i], counts[reader->columns[i] - 1]);
        }
    }
}

static int read_costs(CachegrindFile *reader, const char *text, Error *error) {
    Tally *tally = reader->tally;
    double number;
    double counts[MOST_EVENTS] = {0};
    if (reader->function == NO_FUNCTION || reader->has_summary ||
        !scan_counts(reader, scan_figure(text, &number), counts) || number > INT32_MAX) {
        return refuse_row(tally, "cachegrind", error);
    }
    if (reader->file && number >= 1) {
        ProfileLine *line = NULL;
        TRY(tally_line(tally, reader->file, (int64_t)number, &line, error));
        add_to_line(reader, counts, line);
    }
    ProfileFunction *function = tally_costs(tally, reader->function);
    function->self += counts[0];
    add_figures(reader, counts, 1, &function->figures);
    for (size_t i = 0; i < reader->events; i++) {
        reader->sums[i] += counts[i];
    }
    return 0;
}

static int read_summary(CachegrindFile *reader, const char *text, Error *error) {
    Tally *tally = reader->tally;
    double counts[MOST_EVENTS] = {0};
    if (!scan_counts(reader, text, counts) || reader->has_summary) {
        return refuse_row(tally, "cachegrind", error);
    }
    for (size_t i = 0; i < reader->events; i++) {
        if (fabs(counts[i] - reader->sums[i]) > counts[i] * 1e-12) {
            return tally_cut_off(tally, "its counts do not add up to its summary", error);
        }
    }
    add_figures(reader, counts, 0, &tally->totals);
    tally->whole += counts[0];
    reader->has_summary = true;
    return 0;
}

static int read_line(void *context, char *line, Error *error) {
    CachegrindFile *reader = context;
    const char *rest;
    if (isdigit((unsigned char)*line)) {
        return read_costs(reader, line, error);
    }
    if ((rest = text_after(line, "fn="))) {
        return tally_function(reader->tally, rest, &reader->function, error);
    }
    if ((rest = text_after(line, "summary:"))) {
        return read_summary(reader, rest, error);
    }
    if ((rest = text_after(line, "fl="))) {
        reader->file = text_equal(rest, "???") ? NULL : text_copy(reader->tally->arena, rest);
    } else if ((rest = text_after(line, "events:")) && reader->events == 0) {
        read_events(reader, rest);
    }
    return 0;
}

static int read_cachegrind(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    CachegrindFile reader = {.tally = tally, .function = NO_FUNCTION};
    TRY(read_each_line(tally->source, read_line, &reader, error));
    return reader.has_summary ? 0 : tally_cut_off(tally, "it does not end with its summary", error);
}

static void add_rate(Arena *arena, ProfileFigures *figures, const char *name, const char *misses,
                     double chances) {
    double count = figures_get(figures, misses);
    if (!isnan(count) && !isnan(chances)) {
        figures_add(arena, figures, name, chances > 0 ? fmin(count / chances, 1) : 0);
    }
}

static double accesses(const ProfileFigures *figures) {
    return figures_get(figures, "reads") + figures_get(figures, "writes");
}

/* The rates are those that cachegrind prints, where that of the last level is of all accesses. */
static void add_rates(Tally *tally) {
    Arena *arena = tally->arena;
    ProfileFigures *totals = &tally->totals;
    tally->metric = "instructions";
    tally->total = tally->whole;
    add_rate(arena, totals, "i1_miss_rate", "i1_misses", tally->whole);
    add_rate(arena, totals, "d1_miss_rate", "d1_misses", accesses(totals));
    add_rate(arena, totals, "ll_miss_rate", "ll_misses", tally->whole + accesses(totals));
    add_rate(arena, totals, "mispredict_rate", "mispredicts", figures_get(totals, "branches"));
    EACH (function, &tally->functions) {
        ProfileFigures *figures = &function->figures;
        add_rate(arena, figures, "d1_miss_rate", "d1_misses", accesses(figures));
    }
}

const ProfileFormat cachegrind_format = {"cachegrind", recognises, read_cachegrind, add_rates};
