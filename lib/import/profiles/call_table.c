/* The tables of `strace -c` and `ltrace -c`, among whatever else the program and the tool wrote.
 * - The heading names the columns, which strace -U can choose and order. "errors" is blank for 0.
 * - Rows lie between two rules, and "total" follows the second.
 * - strace writes a further table for 32-bit calls. The decimal mark is the locale's. */
#include "import/profiles/traced_calls.h"

#include <math.h>
#include <string.h>

typedef enum {
    COLUMN_UNUSED,
    COLUMN_SECONDS,
    COLUMN_CALLS,
    COLUMN_ERRORS,
    COLUMN_SYSCALL,
    COLUMN_FUNCTION,
} ColumnKind;

enum {
    MOST_COLUMNS = 9
};

typedef struct {
    ColumnKind kinds[MOST_COLUMNS];
    size_t count;
    unsigned present; /* a bit for each kind */
} CallColumns;

typedef struct {
    Tally *tally;
    const char *tool;
    ColumnKind name_column;
    CallColumns columns;
    bool in_table;
    size_t rules;
    double calls; /* in this table */
} CallTable;

static bool scan_heading(const char *line, ColumnKind name_column, CallColumns *columns) {
    static const struct {
        const char *title;
        ColumnKind kind;
    } titles[] = {
        {"% time"},
        {"usecs/call"},
        {"shortest"},
        {"longest"},
        {"seconds", COLUMN_SECONDS},
        {"calls", COLUMN_CALLS},
        {"errors", COLUMN_ERRORS},
        {"syscall", COLUMN_SYSCALL},
        {"function", COLUMN_FUNCTION},
    };
    CallColumns found = {0};
    while (*(line = skip_blanks(line))) {
        size_t i = 0;
        while (i < COUNT_OF(titles) && !text_starts_with(line, titles[i].title)) {
            i++;
        }
        if (i == COUNT_OF(titles) || found.count == MOST_COLUMNS) {
            return false;
        }
        line += strlen(titles[i].title);
        found.kinds[found.count++] = titles[i].kind;
        found.present |= 1U << titles[i].kind;
    }
    unsigned needed = 1U << COLUMN_CALLS | 1U << name_column;
    if ((found.present & needed) != needed) {
        return false;
    }
    *columns = found;
    return true;
}

static bool is_rule(const char *line) {
    return text_starts_with(skip_blanks(line), "---");
}

/* A table of the user's own can have such words over it too. */
static bool has_table(const StringList *head, ColumnKind name_column) {
    for (size_t i = 0; i < head->count; i++) {
        if (scan_heading(head->items[i], name_column, &(CallColumns){0}) &&
            (strstr(head->items[i], "% time") ||
             (i + 1 < head->count && is_rule(head->items[i + 1])))) {
            return true;
        }
    }
    return false;
}

static bool recognises_strace(const StringList *head) {
    return has_table(head, COLUMN_SYSCALL);
}

static bool recognises_ltrace(const StringList *head) {
    return has_table(head, COLUMN_FUNCTION);
}

static size_t count_words(const char *line) {
    size_t count = 0;
    for (; *skip_blanks(line); line = skip_word(line)) {
        count++;
    }
    return count;
}

static int read_row(CallTable *reader, const char *line, Error *error) {
    SCOPED_ARENA(scratch);
    const CallColumns *columns = &reader->columns;
    bool lacks_errors = count_words(line) < columns->count;
    double figures[] = {[COLUMN_SECONDS] = NAN, [COLUMN_CALLS] = 0, [COLUMN_ERRORS] = NAN};
    const char *name = NULL;
    for (size_t i = 0; i < columns->count && line; i++) {
        ColumnKind kind = columns->kinds[i];
        line = skip_blanks(line);
        if (kind == COLUMN_ERRORS && lacks_errors) {
            figures[kind] = 0;
        } else if (kind <= COLUMN_ERRORS) {
            line = scan_figure(line, &figures[kind]);
        } else {
            const char *end = kind == COLUMN_FUNCTION ? line + strlen(line) : skip_word(line);
            name = text_copy_part(&scratch, line, (size_t)(end - line));
            line = end;
        }
    }
    if (!line || *line || text_is_empty(name)) {
        return refuse_row(reader->tally, reader->tool, error);
    }
    TracedCalls calls = {figures[COLUMN_CALLS], figures[COLUMN_SECONDS], figures[COLUMN_ERRORS]};
    reader->calls += calls.calls;
    return traced_calls_add(reader->tally, name, calls, error);
}

/* Which of its columns are blank differs between versions. */
static int read_total(CallTable *reader, const char *line, Error *error) {
    bool agrees = false;
    for (const char *word = line; *word; word = skip_word(word)) {
        double figure;
        agrees |= scan_figure(word, &figure) && figure == reader->calls;
    }
    reader->in_table = false;
    return agrees && strstr(line, "total")
               ? 0
               : tally_cut_off(reader->tally, "its rows do not add up to its total", error);
}

static int read_line(void *context, char *line, Error *error) {
    CallTable *reader = context;
    if (!reader->in_table) {
        reader->in_table = scan_heading(line, reader->name_column, &reader->columns);
        reader->rules = 0;
        reader->calls = 0;
    } else if (is_rule(line)) {
        reader->rules++;
    } else if (*line) {
        return reader->rules < 2 ? read_row(reader, line, error) : read_total(reader, line, error);
    }
    return 0;
}

static int read_tables(CallTable reader, Error *error) {
    TRY(read_each_line(reader.tally->source, read_line, &reader, error));
    return reader.in_table ? tally_cut_off(reader.tally, "its table has no total", error) : 0;
}

static int read_strace(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    return read_tables((CallTable){tally, "strace", COLUMN_SYSCALL}, error);
}

static int read_ltrace(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    TRY(read_tables((CallTable){tally, "ltrace", COLUMN_FUNCTION}, error));
    return tally->whole > 0 ? 0 : library_calls_refuse_none(tally, error);
}

const ProfileFormat strace_table_format = {"strace", recognises_strace, read_strace,
                                           system_calls_settle};
const ProfileFormat ltrace_table_format = {"ltrace", recognises_ltrace, read_ltrace,
                                           library_calls_settle};
