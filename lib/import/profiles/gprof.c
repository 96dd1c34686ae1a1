/* A gprof report: a flat profile, a call graph, or both in either order, with prose between.
 * - The flat profile gives self shares and calls. Without it they come from the graph.
 * - A flat row's three columns of calls can be blank. Names hold blanks.
 * - Names can end in "<cycle 1>" and an index; "<cycle 1 as a whole>" is no function.
 * - The graph leaves out mcount, so its percentages can be of a smaller total.
 * - Some ports count cycles, with a line of prefixes such as "(K)" under the headings.
 * - "no time accumulated" is a profile of nothing. */
#include "import/profiles/formats.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

typedef enum {
    IN_PROSE,
    IN_FLAT,
    IN_GRAPH,
} Section;

/* What the graph says of a function. */
typedef struct {
    double self_seconds;
    double calls;
    double flat_inclusive; /* its calls × the total of one */
    bool is_called;
    bool has_entry;
} GraphRow;

typedef struct {
    Tally *tally;
    Section section;
    size_t flat_rows;
    double flat_percent;
    double sample_seconds;
    double cycle_units[4]; /* of the cumulative, self and two per-call columns; 0 for seconds */
    bool lacks_calls;      /* in some flat row */
    bool has_no_time;
    bool has_index;
    bool announces_graph;
    double graph_seconds;
    size_t entry; /* whose callees are being listed */
    bool in_entry;
    LIST(GraphRow) graph; /* by the tally's indexes */
} GprofReport;

static Section section_started_by(const char *line) {
    if (starts_with_words(line, "index % time self")) {
        return IN_GRAPH;
    }
    bool is_flat = starts_with_words(line, "time seconds seconds calls") ||
                   starts_with_words(line, "time cycles cycles calls") ||
                   starts_with_words(line, "% cycles cycles calls");
    return is_flat ? IN_FLAT : IN_PROSE;
}

static bool recognises(const StringList *head) {
    EACH (line, head) {
        if (starts_with_words(*line, "Flat profile:") || section_started_by(*line) != IN_PROSE) {
            return true;
        }
    }
    return false;
}

/* Reads up to `most` figures, of which "10+30" and "10/30" give the first; returns the name. */
static char *scan_columns(char *text, double *figures, size_t most, size_t *count) {
    for (*count = 0; *count < most; ++*count) {
        double second;
        const char *end = scan_figure(text, &figures[*count]);
        if (end && (*end == '+' || *end == '/')) {
            end = scan_figure(end + 1, &second);
        }
        if (!end || (*end != ' ' && *end != '\t' && *end != '\0')) {
            break;
        }
        text += end - text;
    }
    return text + (skip_blanks(text) - text);
}

/* Cuts off an ending such as " [12]", given its text around the digits. */
static void cut_numbered(char *name, const char *opening, char closing) {
    size_t end = strlen(name);
    if (end == 0 || name[end - 1] != closing) {
        return;
    }
    size_t start = end - 1;
    while (start > 0 && isdigit((unsigned char)name[start - 1])) {
        start--;
    }
    size_t length = strlen(opening);
    if (start < end - 1 && start > length && text_starts_with(name + start - length, opening)) {
        name[start - length] = '\0';
        text_trim_end(name);
    }
}

static int function_named(GprofReport *reader, char *name, size_t *index, Error *error) {
    cut_numbered(name, " [", ']');
    cut_numbered(name, " (", ')');
    cut_numbered(name, " <cycle ", '>');
    TRY(tally_function(reader->tally, name, index, error));
    while (reader->graph.count <= *index) {
        LIST_ADD(reader->tally->arena, &reader->graph, (GraphRow){.calls = NAN});
    }
    return 0;
}

static void read_cycle_units(GprofReport *reader, const char *line) {
    static const char prefixes[] = "KMGT";
    for (size_t i = 0; i < COUNT_OF(reader->cycle_units) && (line = strchr(line, '(')); i++) {
        const char *prefix = *++line ? strchr(prefixes, *line) : NULL;
        reader->cycle_units[i] = prefix ? pow(1000, (double)(prefix - prefixes + 1)) : 1;
    }
}

/* % time, cumulative seconds, self seconds, [calls, self a call, total a call,] name */
static int read_flat_row(GprofReport *reader, char *line, Error *error) {
    double figures[6];
    size_t count;
    char *name = scan_columns(line, figures, COUNT_OF(figures), &count);
    if (count == 0 && *name == '(' && reader->flat_rows == 0) {
        read_cycle_units(reader, name);
        return 0;
    }
    if (count == 0) {
        /* Blanks with no line end are the start of a row, and no end of the table. */
        bool ends_table = reader->flat_rows > 0 && !source_line_is_unended(reader->tally->source);
        reader->section = ends_table || *name ? IN_PROSE : IN_FLAT;
        return 0;
    }
    if (count < 3 || *name == '\0') {
        return refuse_row(reader->tally, "gprof", error);
    }
    size_t index;
    TRY(function_named(reader, name, &index, error));
    tally_costs(reader->tally, index)->self += figures[0];
    if (count > 3) {
        tally_count_calls(reader->tally, index, figures[3]);
    }
    reader->lacks_calls |= count < 6;
    reader->graph.items[index].flat_inclusive += count < 6 ? 0 : figures[3] * figures[5];
    reader->tally->total = figures[1];
    reader->flat_percent += figures[0];
    reader->flat_rows++;
    return 0;
}

/* [index] % time, self, children, [called,] name */
static int read_entry(GprofReport *reader, char *line, Error *error) {
    double figures[4];
    size_t count = 0;
    char *after_index = line + 1 + strspn(line + 1, "0123456789");
    after_index += *after_index == ']'; /* which is cut off from [10000 on */
    char *name = scan_columns(after_index, figures, COUNT_OF(figures), &count);
    if (count < 3 || *name == '\0') {
        return refuse_row(reader->tally, "gprof", error);
    }
    reader->entry = NO_FUNCTION;
    if (text_starts_with(name, "<cycle ")) {
        return 0;
    }
    TRY(function_named(reader, name, &reader->entry, error));
    GraphRow *row = &reader->graph.items[reader->entry];
    row->has_entry = true;
    row->self_seconds += figures[1];
    row->calls = count > 3 ? figures[3] : row->calls;
    tally_costs(reader->tally, reader->entry)->inclusive += figures[0];
    reader->tally->has_graph = true;
    return 0;
}

static int read_graph_line(GprofReport *reader, char *line, Error *error) {
    if (text_starts_with(line, "-----")) {
        reader->entry = NO_FUNCTION;
        reader->in_entry = false;
        return 0;
    }
    if (line[0] == '[') {
        reader->in_entry = true;
        return read_entry(reader, line, error);
    }
    double figures[3];
    size_t count;
    char *name = scan_columns(line, figures, COUNT_OF(figures), &count);
    if (count == 0 && *name && *name != '<' && !reader->in_entry) {
        reader->section = IN_PROSE;
    }
    reader->in_entry |= count > 0;
    if (count == 0 || reader->entry == NO_FUNCTION) {
        return 0;
    }
    size_t callee;
    TRY(function_named(reader, name, &callee, error));
    reader->graph.items[callee].is_called = true;
    return tally_call(reader->tally, reader->entry, callee, error);
}

static void read_prose(GprofReport *reader, const char *line) {
    const char *rest = text_after(line, "Each sample counts as ");
    if (rest && strstr(rest, "seconds")) {
        scan_figure(rest, &reader->sample_seconds);
    }
    reader->announces_graph |= starts_with_words(line, "Call graph");
    rest = text_starts_with(line, "granularity:") ? strstr(line, "% of ") : NULL;
    if (rest) {
        scan_figure(rest + strlen("% of "), &reader->graph_seconds);
    }
    reader->has_no_time |= strstr(line, "no time accumulated") ||
                           (strstr(line, "no time propagated") && reader->flat_rows == 0);
}

static int read_line(void *context, char *line, Error *error) {
    GprofReport *reader = context;
    reader->has_index |= starts_with_words(line, "Index by function name");
    if (section_started_by(line) != IN_PROSE) {
        reader->section = section_started_by(line);
        reader->tally->metric = strstr(line, "cycles") ? "cycles" : reader->tally->metric;
        return 0;
    }
    if (reader->section == IN_FLAT) {
        TRY(read_flat_row(reader, line, error));
    } else if (reader->section == IN_GRAPH) {
        TRY(read_graph_line(reader, line, error));
    }
    if (reader->section == IN_PROSE) {
        read_prose(reader, line);
    }
    return 0;
}

static int check_end(const GprofReport *reader, Error *error) {
    const Tally *tally = reader->tally;
    bool expects_graph = reader->section == IN_GRAPH || reader->announces_graph;
    bool lacks_entry = reader->in_entry || (expects_graph && !tally->has_graph);
    EACH (row, &reader->graph) {
        lacks_entry |= row->is_called && !row->has_entry;
    }
    if (lacks_entry && !reader->has_index) {
        return tally_cut_off(tally, "its call graph is incomplete", error);
    }
    if (reader->flat_rows == 0 && !tally->has_graph && !reader->has_no_time) {
        return tally_cut_off(tally, "it has no rows", error);
    }
    /* gprof's own percentages can be off by one or two in all. */
    if (reader->section == IN_FLAT && !reader->has_no_time && reader->flat_percent < 98) {
        return tally_cut_off(tally, "its flat profile does not add up to 100%", error);
    }
    return 0;
}

static void take_self_from_graph(GprofReport *reader) {
    double seconds = 0;
    EACH (row, &reader->graph) {
        seconds += row->self_seconds;
    }
    seconds = fmax(seconds, reader->graph_seconds);
    reader->tally->total = seconds;
    for (size_t i = 0; i < reader->graph.count && seconds > 0; i++) {
        tally_costs(reader->tally, i)->self = 100 * reader->graph.items[i].self_seconds / seconds;
        tally_costs(reader->tally, i)->calls = reader->graph.items[i].calls;
    }
}

/* Makes the inclusive percentages ones of the flat profile's total. */
static void settle_totals(GprofReport *reader) {
    Tally *tally = reader->tally;
    const double *units = reader->cycle_units;
    double graph_total = reader->graph_seconds;
    tally->total *= units[0] > 0 ? units[0] : 1;
    bool is_part = graph_total > 0 && tally->total - graph_total > 0.011;
    bool by_calls = !tally->has_graph && units[3] > 0 && !reader->lacks_calls && tally->total > 0;
    for (size_t i = 0; i < reader->graph.count; i++) {
        ProfileFunction *costs = tally_costs(tally, i);
        if (by_calls) {
            costs->inclusive =
                100 * reader->graph.items[i].flat_inclusive * units[3] / tally->total;
        } else if (is_part && units[0] == 0) {
            costs->inclusive *= graph_total / tally->total;
        }
    }
    tally->has_graph |= by_calls;
}

static int read_gprof(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    GprofReport reader = {.tally = tally, .entry = NO_FUNCTION};
    TRY(read_each_line(tally->source, read_line, &reader, error));
    TRY(check_end(&reader, error));
    if (!reader.has_index && tally->has_graph) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "no index of functions follows its call graph, so it may be cut off");
    } else if (!reader.has_index) {
        tally_doubt_end(tally);
    }
    if (reader.flat_rows == 0) {
        take_self_from_graph(&reader);
    } else {
        settle_totals(&reader);
    }
    tally->whole = tally->total > 0 || reader.flat_percent > 0 ? 100 : 0;
    if (reader.sample_seconds > 0) {
        tally->samples = round(tally->total / reader.sample_seconds);
    }
    return 0;
}

const ProfileFormat gprof_format = {"gprof", recognises, read_gprof};
