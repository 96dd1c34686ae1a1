/* The plain traces of strace and ltrace: "NAME(ARGUMENTS) = RESULT", and with -T " <SECONDS>".
 * - Before it can come a process's id, times and addresses, and from ltrace "CALLER->".
 * - A call that another interrupts is "<unfinished ...>", and ends as "<... NAME resumed>".
 * - On standard error, the program's own output comes between the lines and within them.
 * - A whole trace ends with "+++ exited", unless it was made with -qq or the tracer let go. */
#include "import/profiles/traced_calls.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    LINES_TO_JUDGE = 2000
};

/* The texts point into the line. */
typedef struct {
    const char *process; /* its id, as the start of a text; "" where none is given */
    const char *body;    /* after the prefixes */
    const char *name;    /* NULL unless it starts or resumes a call */
    size_t name_length;
    bool resumes;
    const char *result; /* NULL unless it ends a call */
    bool is_unfinished;
} TraceLine;

typedef struct {
    Tally *tally;
    bool is_ltrace;
    Buffer name;     /* of a call whose line the program's output has broken */
    Map is_silent;   /* by process: it has started a program, and no call of that was seen */
    size_t programs; /* that were started */
    size_t silent_programs;
    const char *first; /* process */
    bool first_has_ended;
    bool has_ended; /* some process has, and no call has followed */
} CallTrace;

static void scan_prefixes(const char *text, TraceLine *line) {
    line->process = "";
    for (const char *end;; text = end) {
        text = skip_blanks(text);
        if (isdigit((unsigned char)*text)) {
            end = skip_word(text);
            bool is_id = !*line->process && text + strspn(text, "0123456789") == end;
            line->process = is_id ? text : line->process;
        } else if ((*text == '[' || text_starts_with(text, "(+")) && (end = strpbrk(text, "])"))) {
            end++;
            line->process = text_starts_with(text, "[pid ") ? skip_blanks(text + 4) : line->process;
        } else {
            line->body = text;
            return;
        }
    }
}

static void scan_name(TraceLine *line) {
    const char *name = text_after(line->body, "<... ");
    line->resumes = name != NULL;
    name = name ? name : line->body;
    const char *end = line->resumes ? strstr(name, " resumed>") : strchr(name, '(');
    if (!end || !(isalpha((unsigned char)*name) || *name == '_') || end[-1] == ' ') {
        return;
    }
    const char *arrow = memmem(name, (size_t)(end - name), "->", 2);
    name = arrow && arrow + 2 < end ? arrow + 2 : name;
    size_t length = strcspn(name, "(@");
    length = length < (size_t)(end - name) ? length : (size_t)(end - name);
    /* Only a name of C++, as ltrace -C gives it, holds blanks. */
    if (!memchr(name, ' ', length) || memmem(name, length, "::", 2) ||
        text_starts_with(name, "operator ")) {
        line->name = name;
        line->name_length = length;
    }
}

static TraceLine scan_line(const char *text) {
    TraceLine line = {0};
    scan_prefixes(text, &line);
    scan_name(&line);
    line.is_unfinished = text_ends_with(text, " ...>");
    for (const char *at = line.body; !line.is_unfinished && (at = strchr(at, ')')); at++) {
        const char *result =
            at[1] == ' ' || at[1] == '\t' ? text_after(skip_blanks(at + 1), "= ") : NULL;
        line.result = result ? result : line.result;
    }
    return line;
}

static bool is_ltrace_line(const char *text) {
    TraceLine line = scan_line(text);
    static const char *const own_names[] = {"malloc(", "free(", "strlen(", "memcpy(", "__", "SYS_"};
    bool is_own = text_starts_with(line.body, "+++ exited (status") ||
                  text_starts_with(line.body, "--- Called exec()");
    if (line.name && (line.result || line.is_unfinished)) {
        is_own |= (!line.resumes && line.name > line.body) ||
                  text_ends_with(text, "<no return ...>") ||
                  (line.result && text_starts_with(line.result, "<void>"));
        for (size_t i = 0; i < COUNT_OF(own_names); i++) {
            is_own |= text_starts_with(line.name, own_names[i]);
        }
    }
    return is_own;
}

/* Other text can hold a line that looks like a call. */
static bool recognises_either(const StringList *head) {
    size_t calls = 0;
    size_t lines = 0;
    for (size_t i = 0; i < head->count && lines < LINES_TO_JUDGE; i++) {
        TraceLine line = scan_line(head->items[i]);
        if (text_starts_with(line.body, "+++ exited ") ||
            text_starts_with(line.body, "+++ killed by ") ||
            text_starts_with(line.body, "execve(\"")) {
            return true;
        }
        lines += *line.body != '\0';
        calls += line.name && (line.result || line.is_unfinished);
    }
    return calls >= 3 && calls * 2 > lines;
}

static bool recognises_ltrace(const StringList *head) {
    return recognises_either(head) && any_line(head, is_ltrace_line);
}

static int add_call(CallTrace *reader, const TraceLine *line, Error *error) {
    TracedCalls call = {.calls = !line->resumes, .seconds = NAN, .failed = NAN};
    const char *time = line->result ? strrchr(line->result, '<') : NULL;
    double seconds = NAN;
    const char *end = time ? scan_figure(time + 1, &seconds) : NULL;
    if (text_equal(end, ">")) {
        call.seconds = seconds;
    }
    if (!reader->is_ltrace) {
        call.failed = line->result && text_starts_with(line->result, "-1 E");
    }
    TRY(traced_calls_add(reader->tally, buffer_text(&reader->name), call, error));
    buffer_truncate(&reader->name, 0);
    return 0;
}

/* Programs in which ltrace sees nothing show only as an exec that no call follows. */
static void follow_programs(CallTrace *reader, const TraceLine *line) {
    SCOPED_BUFFER(process);
    buffer_add(&process, line->process, strspn(line->process, "0123456789"));
    bool starts = text_starts_with(line->body, "--- Called exec()");
    size_t is_silent = false;
    map_find(&reader->is_silent, buffer_text(&process), &is_silent);
    if (starts || (is_silent && line->name && !line->resumes)) {
        map_put(reader->tally->arena, &reader->is_silent, buffer_text(&process), starts);
        reader->programs += starts;
        reader->silent_programs =
            starts ? reader->silent_programs + 1 : reader->silent_programs - 1;
    }
}

/* A child's exit is no end of the trace. Where a line names no process, only one is left. */
static void follow_ends(CallTrace *reader, const char *text, const TraceLine *line) {
    size_t length = strspn(line->process, "0123456789");
    if (!reader->first && line->name) {
        reader->first = text_copy_part(reader->tally->arena, line->process, length);
    }
    bool is_first = length == 0 || (reader->first && strlen(reader->first) == length &&
                                    text_starts_with(line->process, reader->first));
    bool detaches = text_ends_with(text, "<detached ...>") || text_ends_with(text, " detached");
    bool exits =
        text_starts_with(line->body, "+++ ") || text_starts_with(line->body, "exit_group(");
    bool calls = line->name && (line->result || line->is_unfinished);
    reader->first_has_ended |= detaches || (exits && is_first);
    reader->has_ended = detaches || exits || (reader->has_ended && !calls);
}

static int read_line(void *context, char *text, Error *error) {
    CallTrace *reader = context;
    TraceLine line = scan_line(text);
    if (reader->is_ltrace) {
        follow_programs(reader, &line);
    }
    bool is_whole = line.result || line.is_unfinished;
    if (line.name && !is_whole && source_line_is_unended(reader->tally->source)) {
        return tally_cut_off(reader->tally, "it ends within a call", error);
    }
    if (line.name && (is_whole || reader->name.length == 0)) {
        buffer_truncate(&reader->name, 0);
        buffer_add(&reader->name, line.name, line.name_length);
    }
    follow_ends(reader, text, &line);
    return is_whole && reader->name.length > 0 ? add_call(reader, &line, error) : 0;
}

static int read_trace(CallTrace *reader, Error *error) {
    Tally *tally = reader->tally;
    int result = read_each_line(tally->source, read_line, reader, error);
    buffer_release(&reader->name);
    if (!reader->has_ended || !reader->first_has_ended) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "it does not end with the program's exit, so it may be cut off");
    }
    return result;
}

static int read_strace(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    TRY(read_trace(&(CallTrace){tally}, error));
    if (tally->whole == 0) {
        error_set_at(error, tally->name, 0, "the trace has no calls");
        return FAIL_HINT(error, "trace the program again, without a filter that leaves them out");
    }
    return 0;
}

static int read_ltrace(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    CallTrace reader = {tally, .is_ltrace = true};
    TRY(read_trace(&reader, error));
    if (tally->whole == 0 || (reader.programs > 0 && reader.silent_programs == reader.programs)) {
        return library_calls_refuse_none(tally, error);
    }
    if (reader.silent_programs > 0) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "ltrace saw no calls in %zu of the %zu programs that were started; it is "
                     "blind to those built with -fno-plt, and to some built with -z now",
                     reader.silent_programs, reader.programs);
    }
    return 0;
}

const ProfileFormat ltrace_trace_format = {"ltrace", recognises_ltrace, read_ltrace,
                                           library_calls_settle};
/* It must be tried after ltrace's. */
const ProfileFormat strace_trace_format = {"strace", recognises_either, read_strace,
                                           system_calls_settle};
