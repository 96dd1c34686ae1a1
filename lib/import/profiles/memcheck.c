/* Memcheck's text log, alone or among the program's own output, of one process or of several.
 * - Each line starts with "==PID==", or with --time-stamp "==TIME PID==". Processes interleave.
 * - An error is reported only the first time. With -s they are listed again at the end, counted.
 * - ERROR SUMMARY counts each loss record as an error too. Here leaks are kept apart.
 * - A forked process starts with its parent's errors, which -s lets us tell, and its allocations.
 * - With -q there are only the reports, and no sign of an end. */
#include "import/profiles/memcheck_report.h"

#include "import/profiles/formats.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *id;
    const char *command; /* NULL unless the log starts with the banner */
    const char *parent;
    bool has_execed;
    MemcheckReport report;
    bool has_frames;
    bool in_report;
    double listed_count; /* of the next report, when it is one of the final list; else 0 */
    bool has_list;
    LIST(MemcheckReport) reports;
    Map by_identity;
    double inherited_errors;
    double inherited_contexts;
    double errors; /* as in ERROR SUMMARY; NaN before that */
    double contexts;
    ProfileFigures heap;
} CheckedProcess;

typedef struct {
    Tally *tally;
    LIST(CheckedProcess) processes;
    Map by_id;
    Map findings;
} MemcheckLog;

/* Returns what follows the prefix and its blank, or NULL. */
static const char *scan_prefix(const char *line, const char **id, size_t *length) {
    /* Output with no line end can come before it. */
    const char *start = strstr(line, "==");
    start = start ? start + strspn(start, "=") : NULL;
    const char *end = start ? start + strspn(start, "0123456789:. ") : NULL;
    if (!end || !text_starts_with(end, "==")) {
        return NULL;
    }
    const char *blank = memrchr(start, ' ', (size_t)(end - start));
    *id = blank ? blank + 1 : start;
    *length = (size_t)(end - *id);
    return *length > 0 ? end + 2 + (end[2] == ' ') : NULL;
}

static bool recognises(const StringList *head) {
    bool has_report = false;
    EACH (line, head) {
        const char *id;
        size_t length;
        const char *text = scan_prefix(*line, &id, &length);
        if (text && (text_starts_with(text, "Memcheck, a") || text_equal(text, "HEAP SUMMARY:"))) {
            return true;
        }
        if (text && (text_starts_with(text, "Copyright") || strstr(text, "data race"))) {
            return false; /* another of Valgrind's tools */
        }
        has_report |= text && starts_with_words(text, "at 0x");
    }
    return has_report;
}

static CheckedProcess *process_of(MemcheckLog *log, const char *id, bool starts) {
    Arena *arena = log->tally->arena;
    size_t index;
    bool is_known = map_find(&log->by_id, id, &index);
    if (is_known && !starts) {
        return &log->processes.items[index];
    }
    if (is_known) {
        log->processes.items[index].has_execed = true;
    }
    map_put(arena, &log->by_id, id, log->processes.count);
    LIST_ADD(arena, &log->processes, (CheckedProcess){text_copy(arena, id), .errors = NAN});
    return LIST_LAST(&log->processes);
}

static void end_report(Arena *arena, CheckedProcess *process) {
    MemcheckReport report = process->report;
    bool is_finding = process->in_report && process->has_frames && report.kind != REPORT_OTHER;
    process->in_report = process->has_frames = false;
    if (!is_finding) {
        return;
    }
    size_t index;
    if (process->listed_count == 0) {
        map_put(arena, &process->by_identity, report.identity, process->reports.count);
        LIST_ADD(arena, &process->reports, report);
    } else if (report.kind != REPORT_ERROR) {
        process->listed_count = 0;
    } else if (map_find(&process->by_identity, report.identity, &index)) {
        process->reports.items[index].finding.count += process->listed_count - 1;
    } else {
        process->inherited_errors += process->listed_count;
        process->inherited_contexts++;
    }
    process->listed_count = 0;
}

static void add_figure(Arena *arena, CheckedProcess *process, const char *text, const char *label,
                       const char *name) {
    const char *at = strstr(text, label);
    double count;
    if (at && scan_grouped(at + strlen(label), &count)) {
        figures_add(arena, &process->heap, name, count);
    }
}

/* A leak check that the program asks for while it runs has a summary too, so the last counts. */
static void read_summary(Arena *arena, CheckedProcess *process, const char *text) {
    const char *rest;
    if (text_equal(text, "HEAP SUMMARY:")) {
        process->heap.count = 0;
    } else if (text_starts_with(text, "total heap usage:")) {
        add_figure(arena, process, text, "usage:", "allocations");
        add_figure(arena, process, text, "frees,", "allocated_bytes");
    } else if (text_starts_with(text, "All heap blocks were freed")) {
        figures_add(arena, &process->heap, "leaked_bytes", 0);
        figures_add(arena, &process->heap, "possibly_leaked_bytes", 0);
    } else if ((rest = text_after(text, "ERROR SUMMARY:"))) {
        double errors;
        rest = scan_grouped(rest, &errors);
        rest = rest ? text_after(rest, " errors from ") : NULL;
        rest = rest ? scan_grouped(rest, &process->contexts) : NULL;
        process->errors = rest && text_starts_with(rest, " contexts") ? errors : process->errors;
    } else if ((rest = text_after(text, "Command: "))) {
        process->command = text_copy(arena, rest);
    } else if ((rest = text_after(text, "Parent PID: "))) {
        process->parent = text_copy(arena, rest);
    } else {
        add_figure(arena, process, text, "definitely lost:", "leaked_bytes");
        add_figure(arena, process, text, "indirectly lost:", "leaked_bytes");
        add_figure(arena, process, text, "possibly lost:", "possibly_leaked_bytes");
    }
}

static int read_line(void *context, char *line, Error *error) {
    (void)error;
    MemcheckLog *log = context;
    Arena *arena = log->tally->arena;
    const char *id;
    size_t length;
    const char *message = scan_prefix(line, &id, &length);
    if (!message) {
        return 0;
    }
    line[id + length - line] = '\0';
    char *text = line + (skip_blanks(message) - line);
    CheckedProcess *process = process_of(log, id, text_starts_with(text, "Memcheck, a"));
    if (text_starts_with(text, "at 0x") || text_starts_with(text, "by 0x")) {
        if (process->in_report) {
            process->has_frames = true;
            report_add_frame(arena, &process->report, text + strlen("at "));
        }
        return 0;
    }
    end_report(arena, process);
    double count;
    const char *rest = scan_grouped(text, &count);
    if (rest && text_starts_with(rest, " errors in context ")) {
        process->listed_count = count;
        process->has_list = true;
    } else if (text == message && *text) {
        process->report = report_start(text);
        process->in_report = true;
    }
    read_summary(arena, process, text);
    return 0;
}

static void add_finding(MemcheckLog *log, const ProfileFinding *finding) {
    Tally *tally = log->tally;
    SCOPED_BUFFER(key);
    buffer_printf(&key, "%s\n%s\n%s\n%lld", finding->kind,
                  finding->function ? finding->function : "", finding->file ? finding->file : "",
                  (long long)finding->line);
    size_t index;
    if (map_find(&log->findings, key.data, &index)) {
        tally->findings.items[index].count += finding->count;
        tally->findings.items[index].bytes += finding->bytes;
    } else {
        map_put(tally->arena, &log->findings, key.data, tally->findings.count);
        LIST_ADD(tally->arena, &tally->findings, *finding);
    }
}

static void add_process(MemcheckLog *log, CheckedProcess *process) {
    Tally *tally = log->tally;
    double reports[REPORT_POSSIBLE_LEAK + 1] = {0};
    double errors = 0;
    double leaked = 0;
    EACH (report, &process->reports) {
        reports[report->kind]++;
        errors += report->kind == REPORT_ERROR ? report->finding.count : 0;
        leaked += report->kind == REPORT_LEAK ? report->finding.bytes : 0;
    }
    double unreported = process->contexts - process->inherited_contexts - reports[REPORT_ERROR];
    double leaks = fmin(fmax(unreported, 0), reports[REPORT_LEAK] + reports[REPORT_POSSIBLE_LEAK]);
    double stated = process->errors - process->inherited_errors - leaks;
    figures_add(tally->arena, &tally->totals, "errors", fmax(stated, errors));
    if (leaked > 0 && isnan(figures_get(&process->heap, "leaked_bytes"))) {
        figures_add(tally->arena, &tally->totals, "leaked_bytes", leaked);
    }
    EACH (figure, &process->heap) {
        figures_add(tally->arena, &tally->totals, figure->name, figure->value);
    }
    EACH (report, &process->reports) {
        if (report->kind == REPORT_ERROR && !process->has_list && stated != errors) {
            report->finding.count = reports[REPORT_ERROR] == 1 ? stated : NAN;
        }
        add_finding(log, &report->finding);
    }
}

/* On standard error a forked process has no banner, and in a file of its own its parent's. */
static bool is_forked(const MemcheckLog *log, const CheckedProcess *process) {
    size_t parent;
    if (process->parent && map_find(&log->by_id, process->parent, &parent)) {
        return text_equal(log->processes.items[parent].command, process->command);
    }
    return !process->command && log->processes.items[0].command;
}

static int read_memcheck(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    MemcheckLog log = {tally};
    TRY(read_each_line(tally->source, read_line, &log, error));
    size_t ended = 0;
    size_t unended = 0;
    size_t forked = 0;
    EACH (process, &log.processes) {
        end_report(tally->arena, process);
        add_process(&log, process);
        ended += isnan(process->errors) ? 0 : 1;
        unended += isnan(process->errors) && !process->has_execed &&
                   (process->command || process->heap.count > 0);
        forked += is_forked(&log, process) && figures_get(&process->heap, "allocations") > 0;
    }
    if (ended == 0 && (unended > 0 || tally->findings.count == 0)) {
        tally_cut_off(tally, "it has no ERROR SUMMARY", error);
        return FAIL_HINT(error, "let memcheck finish; if the command is a script or a shell, give "
                                "valgrind --trace-children=yes");
    }
    if (ended == 0) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "it has no summary, as with -q, so an error that came again counts once");
    } else if (unended > 0) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "no summary ends the log of %zu of its processes, so their leaks are missing",
                     unended);
    }
    if (forked > 0) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "what was allocated or leaked before a fork counts again in each child (%zu)",
                     forked);
    }
    tally->metric = "errors, leaks and allocations";
    return 0;
}

const ProfileFormat memcheck_format = {"memcheck", recognises, read_memcheck};
