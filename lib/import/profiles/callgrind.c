/* The callgrind format, which cachegrind, Xdebug and others also write. Costs are the first event.
 * - A cost line has a column for each word of "positions:", then the events; missing ones are 0.
 * - The cost line after "calls=" is that call's inclusive cost, and no self cost.
 * - "(12) name" defines an id and "(12)" uses it; fn=, cfn= and jfn= share the ids, as files do.
 * - A position is a number, or +N, -N or * from that of the cost line before.
 * - "walk'2" is walk within itself: its self cost counts, but its calls are already in walk's.
 * - A file can hold several parts, each with its own totals. */
#include "import/profiles/formats.h"
#include "import/profiles/inlining.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t function;
    bool is_recursive;
} Name;

typedef struct {
    Map ids;
    StringList paths;
} PathIds;

typedef struct {
    Tally *tally;
    size_t positions;
    size_t line_column; /* among the positions, from 1; 0 without one */
    double line;
    const char *file;
    PathIds files;
    const char *object;
    PathIds objects;
    bool has_events;
    Map ids;
    LIST(Name) names;
    Name current;
    Name callee;
    bool in_call;
    double cost;       /* since the last "totals:" */
    bool wants_totals; /* Valgrind's callgrind ends each part with them */
    bool is_valgrind;
} CallgrindFile;

static bool recognises(const StringList *head) {
    bool has_events = false;
    EACH (line, head) {
        has_events |= text_starts_with(*line, "events:");
        if (text_starts_with(*line, "# callgrind format") ||
            text_starts_with(*line, "creator: callgrind") ||
            (has_events && text_starts_with(*line, "fn="))) {
            return true;
        }
    }
    return false;
}

static int refuse_line(const CallgrindFile *reader, const char *cause, Error *error) {
    if (source_line_is_unended(reader->tally->source)) {
        return tally_cut_off(reader->tally, "it ends within a line", error);
    }
    SOURCE_FAIL(reader->tally->source, error, "%s", cause);
    return FAIL_HINT(error, "give the file as callgrind wrote it");
}

/* A decimal or hexadecimal word; 0 at the end of the line, and NaN for anything else. */
static double scan_count(const char *text) {
    text = skip_blanks(text);
    double count = 0;
    const char *end = text;
    if (text_starts_with(text, "0x")) {
        char *hex_end;
        count = (double)strtoull(text, &hex_end, 16);
        end = hex_end;
    } else if (*text) {
        end = scan_figure(text, &count);
    }
    return end && (*end == '\0' || *end == ' ' || *end == '\t') ? count : NAN;
}

/* Takes any "(12)" off the start of the text, and gives the id or NULL. */
static const char *take_id(char **text) {
    char *start = *text += skip_blanks(*text) - *text;
    size_t digits = start[0] == '(' ? strspn(start + 1, "0123456789") : 0;
    if (digits == 0 || start[digits + 1] != ')') {
        return NULL;
    }
    start[digits + 1] = '\0';
    *text += skip_blanks(start + digits + 2) - start;
    return start + 1;
}

/* NULL for one that is not known. */
static const char *read_path(CallgrindFile *reader, PathIds *known, char *text) {
    Arena *arena = reader->tally->arena;
    const char *id = take_id(&text);
    size_t index;
    if (id && *text == '\0') {
        return known->paths.count > 0 && map_find(&known->ids, id, &index)
                   ? known->paths.items[index]
                   : NULL;
    }
    const char *file = *text && !text_equal(text, "???") ? text_copy(arena, text) : NULL;
    if (id) {
        map_put(arena, &known->ids, id, known->paths.count);
        LIST_ADD(arena, &known->paths, file);
    }
    return file;
}

static void read_line_number(CallgrindFile *reader, const char *text) {
    text = skip_blanks(text);
    if (*text == '+' || *text == '-') {
        reader->line += (*text == '+' ? 1 : -1) * scan_count(text + 1);
    } else if (*text != '*') {
        reader->line = scan_count(text);
    }
}

static int add_to_line(CallgrindFile *reader, double cost, Error *error) {
    ProfileLine *line;
    if (cost > 0 && reader->file && reader->line >= 1 && reader->line <= INT32_MAX) {
        TRY(tally_line(reader->tally, reader->file, (int64_t)reader->line, &line, error));
        tally_add(&line->self, cost);
    }
    return 0;
}

static int read_name(CallgrindFile *reader, char *text, Name *name, Error *error) {
    const char *id = take_id(&text);
    if (id && *text == '\0') {
        size_t index;
        if (reader->names.count == 0 || !map_find(&reader->ids, id, &index)) {
            return refuse_line(reader, "this function's number was never given a name", error);
        }
        *name = reader->names.items[index];
        return 0;
    }
    char *mark = strrchr(text, '\'');
    name->is_recursive = mark && mark[1] && mark[1 + strspn(mark + 1, "0123456789")] == '\0';
    if (name->is_recursive) {
        *mark = '\0';
    }
    TRY(tally_function(reader->tally, text, &name->function, error));
    if (id) {
        map_put(reader->tally->arena, &reader->ids, id, reader->names.count);
        LIST_ADD(reader->tally->arena, &reader->names, *name);
    }
    return 0;
}

/* Of a file that was written with --dump-instr=yes and --compress-pos=no. */
static void add_site(const CallgrindFile *reader, const char *position, double cost) {
    Inlining *inlining = reader->tally->inlining;
    if (inlining && reader->object && text_starts_with(position, "0x")) {
        LIST_ADD(inlining->arena, &inlining->sites,
                 (CodeSite){reader->object, strtoll(position, NULL, 16), reader->current.function,
                            reader->in_call ? reader->callee.function : NO_FUNCTION, cost});
    }
}

static int read_cost(CallgrindFile *reader, const char *line, Error *error) {
    const char *position = line;
    for (size_t i = 0; i < reader->positions && *line; i++) {
        if (i + 1 == reader->line_column) {
            read_line_number(reader, line);
        }
        line = skip_word(line);
    }
    double cost = scan_count(line);
    if (isnan(cost) || !reader->has_events || reader->current.function == NO_FUNCTION) {
        return refuse_line(reader, "expected the costs of a function", error);
    }
    add_site(reader, position, cost);
    ProfileFunction *costs = tally_costs(reader->tally, reader->current.function);
    /* A call to the very same name, from a writer that does not mark recursion. */
    bool repeats = reader->in_call && reader->callee.function == reader->current.function &&
                   !reader->callee.is_recursive;
    if (!reader->current.is_recursive && !repeats) {
        costs->inclusive += cost;
    }
    if (!reader->in_call) {
        costs->self += cost;
        reader->cost += cost;
        reader->tally->whole += cost;
        TRY(add_to_line(reader, cost, error));
    }
    reader->in_call = false;
    return 0;
}

static int read_call(CallgrindFile *reader, const char *text, Error *error) {
    double calls = scan_count(text);
    if (isnan(calls) || reader->callee.function == NO_FUNCTION) {
        return refuse_line(reader, "expected a number of calls, after cfn=", error);
    }
    reader->in_call = true;
    reader->tally->has_graph = true;
    tally_count_calls(reader->tally, reader->callee.function, calls);
    return tally_call(reader->tally, reader->current.function, reader->callee.function, error);
}

static int read_events(CallgrindFile *reader, const char *text, Error *error) {
    text = skip_blanks(text);
    const char *metric =
        text_copy_part(reader->tally->arena, text, (size_t)(skip_word(text) - text));
    metric = text_equal(metric, "Ir") ? "instructions" : metric;
    if (*metric == '\0' || (reader->has_events && !text_equal(metric, reader->tally->metric))) {
        return refuse_line(reader, "every part must count the same first event", error);
    }
    reader->tally->metric = metric;
    reader->has_events = true;
    reader->wants_totals = reader->is_valgrind;
    return 0;
}

static int read_totals(CallgrindFile *reader, const char *text, Error *error) {
    double totals = scan_count(text);
    bool agrees = fabs(totals - reader->cost) <= totals * 1e-9;
    if (reader->is_valgrind && !agrees) {
        return refuse_line(reader, "the costs above do not add up to these totals", error);
    }
    reader->cost = 0;
    reader->wants_totals = false;
    return 0;
}

static int read_header(CallgrindFile *reader, const char *line, Error *error) {
    const char *rest;
    if ((rest = text_after(line, "events:"))) {
        return read_events(reader, rest, error);
    }
    if ((rest = text_after(line, "totals:"))) {
        return read_totals(reader, rest, error);
    }
    if ((rest = text_after(line, "positions:"))) {
        reader->line_column = 0;
        for (reader->positions = 0; *skip_blanks(rest); reader->positions++) {
            if (text_starts_with(skip_blanks(rest), "line")) {
                reader->line_column = reader->positions + 1;
            }
            rest = skip_word(rest);
        }
    }
    reader->is_valgrind |= text_starts_with(line, "creator: callgrind-");
    return 0;
}

static int read_line(void *context, char *line, Error *error) {
    CallgrindFile *reader = context;
    if (isdigit((unsigned char)line[0]) || line[0] == '+' || line[0] == '-' || line[0] == '*') {
        return read_cost(reader, line, error);
    }
    if (text_starts_with(line, "fn=")) {
        return read_name(reader, line + strlen("fn="), &reader->current, error);
    }
    if (text_starts_with(line, "cfn=")) {
        return read_name(reader, line + strlen("cfn="), &reader->callee, error);
    }
    if (text_starts_with(line, "jfn=")) {
        Name target;
        return read_name(reader, line + strlen("jfn="), &target, error);
    }
    if (text_starts_with(line, "fl=") || text_starts_with(line, "fi=") ||
        text_starts_with(line, "fe=")) {
        reader->file = read_path(reader, &reader->files, line + strlen("fl="));
        return 0;
    }
    if (text_starts_with(line, "cfl=") || text_starts_with(line, "cfi=") ||
        text_starts_with(line, "jfi=")) {
        read_path(reader, &reader->files, line + strlen("cfl="));
        return 0;
    }
    if (text_starts_with(line, "ob=")) {
        reader->object = read_path(reader, &reader->objects, line + strlen("ob="));
        return 0;
    }
    if (text_starts_with(line, "cob=")) {
        read_path(reader, &reader->objects, line + strlen("cob="));
        return 0;
    }
    if (text_starts_with(line, "calls=")) {
        return read_call(reader, line + strlen("calls="), error);
    }
    return read_header(reader, line, error);
}

static int read_callgrind(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    CallgrindFile reader = {.tally = tally,
                            .positions = 1,
                            .line_column = 1,
                            .current = {NO_FUNCTION},
                            .callee = {NO_FUNCTION}};
    TRY(read_each_line(tally->source, read_line, &reader, error));
    if (!reader.has_events) {
        return tally_cut_off(tally, "it has no \"events:\" line", error);
    }
    if (reader.wants_totals || reader.in_call) {
        return tally_cut_off(tally, "it does not end with its totals", error);
    }
    if (!reader.is_valgrind) { /* whose totals were checked */
        tally_doubt_end(tally);
    }
    tally->total = tally->whole;
    return 0;
}

const ProfileFormat callgrind_format = {"callgrind", recognises, read_callgrind};
