#include "import/profile.h"

#include "import/profiles/formats.h"
#include "import/profiles/inlining.h"
#include "import/spans.h"

#include <math.h>
#include <string.h>

/* The first that recognises a file reads it. gcov's listing holds source code, which can quote any
 * other format, and plain traces and folded stacks are the easiest to mistake. */
static const ProfileFormat *const formats[] = {
    &gcov_text_format,    &gcov_json_format,    &cachegrind_format,   &callgrind_format,
    &gprof_format,        &perf_report_format,  &memcheck_format,     &strace_table_format,
    &ltrace_table_format, &opreport_format,     &cprofile_format,     &pprof_format,
    &perf_script_format,  &ltrace_trace_format, &strace_trace_format, &folded_format,
};

static const ProfileFormat *format_of(const StringList *head) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i]->recognises(head)) {
            return formats[i];
        }
    }
    return NULL;
}

const char *profile_format_name(const Source *source) {
    SCOPED_ARENA(scratch);
    const char *start = source_peek(source);
    StringList head =
        text_split(&scratch, text_copy_part(&scratch, start, strnlen(start, 1 << 16)), '\n');
    const ProfileFormat *format = format_of(&head);
    return format ? format->name : NULL;
}

/* What the tools write besides the files that are read. */
static int refuse_near_miss(const Source *source, Error *error) {
    static const struct {
        bool is_binary;
        const char *sign; /* at the start of a binary file, or anywhere in a text */
        const char *what;
        const char *remedy;
    } misses[] = {
        {true, "PERFILE", "perf's binary recording",
         "turn it into text: perf script | benchbook profile --from -"},
        {true, "gmon", "gprof's binary recording",
         "turn it into text: gprof PROGRAM | benchbook profile --from -"},
        {true, "adcg", "gcov's binary data",
         "turn it into text: gcov -b -c -t FILE.gcda | benchbook profile --from -"},
        {true, "oncg", "gcov's binary notes",
         "give its counts: gcov -b -c -t FILE.gcda | benchbook profile --from -"},
        {false, "Lines executed:", "gcov's summary", "give the FILE.gcov that it wrote"},
        {false, "<valgrindoutput>", "Valgrind's XML",
         "give memcheck's text log: run it without --xml=yes"},
        {false, "== Cachegrind, a", "cachegrind's summary",
         "give the cachegrind.out.PID that it wrote"},
        {false, "== Callgrind, a", "callgrind's summary",
         "give the callgrind.out.PID that it wrote"},
        {false, "Events recorded:", "the report of cg_annotate or callgrind_annotate",
         "give the file that it was made from"},
    };
    const char *start = source_peek(source);
    for (size_t i = 0; i < COUNT_OF(misses); i++) {
        if (misses[i].is_binary
                ? source_is_binary(source) && text_starts_with(start, misses[i].sign)
                : strstr(start, misses[i].sign) != NULL) {
            error_set_at(error, source_name(source), 0, "this is %s", misses[i].what);
            return FAIL_HINT(error, "%s", misses[i].remedy);
        }
    }
    return 0;
}

static int refuse_unknown(const Source *source, Error *error) {
    const char *start = source_peek(source);
    const char *name = source_name(source);
    TRY(refuse_near_miss(source, error));
    if (source_is_binary(source)) {
        error_set_at(error, name, 0, "not a profile: it holds a NUL byte, so it is not text");
        return FAIL_HINT(error,
                         "turn a binary profile into text, as with `go tool pprof -top FILE` "
                         "or Python's pstats.Stats(FILE).print_stats()");
    }
    bool is_empty = start[strspn(start, " \t\n")] == '\0';
    error_set_at(error, name, 0,
                 is_empty ? "the file is empty" : "not a profile in a known format");
    return FAIL_HINT(
        error, "give the output of perf script, perf report --stdio, gprof, gcov, callgrind, "
               "cachegrind, memcheck, strace, ltrace, opreport -l, cProfile or pprof -top, or "
               "folded stacks");
}

static int finish(Tally *tally, Arena *arena, const ProfileFormat *format, Profile **profile,
                  WarningList *warnings, Error *error) {
    if (format->settle) {
        format->settle(tally);
    }
    return tally_finish(tally, arena, format->name, profile, warnings, error);
}

int profile_read_output(Arena *arena, const char *name, Source *source, Profile **profile,
                        WarningList *warnings, Error *error) {
    if (spans_recognise(source)) {
        return spans_read(arena, source, name, profile, warnings, error);
    }
    SCOPED_ARENA(scratch);
    StringList head = text_split(&scratch, source_peek(source), '\n');
    const ProfileFormat *format = source_is_binary(source) ? NULL : format_of(&head);
    if (!format) {
        return refuse_unknown(source, error);
    }
    Tally tally = tally_start(&scratch, source);
    tally.name = name;
    TRY(format->read(&tally, &head, error));
    return finish(&tally, arena, format, profile, warnings, error);
}

int profile_read(Arena *arena, Source *source, Profile **profile, WarningList *warnings,
                 Error *error) {
    return profile_read_output(arena, source_name(source), source, profile, warnings, error);
}

static int read_files(Arena *arena, const ProfileFormat *format, const StringList *paths,
                      const InlineFinder *finder, Profile **profile, WarningList *warnings,
                      Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_ARENA(sites);
    Tally tally = tally_start(&scratch, NULL);
    Inlining inlining = {finder, &sites};
    tally.inlining = finder ? &inlining : NULL;
    EACH (path, paths) {
        SCOPED_SOURCE(source);
        TRY(source_open(*path, &source, error));
        tally.source = source;
        tally.name = *path;
        TRY(format->read(&tally, NULL, error));
        tally.source = NULL;
    }
    if (finder) {
        TRY(inlining_apply(&tally, error));
    }
    return finish(&tally, arena, format, profile, warnings, error);
}

int profile_read_callgrind_files(Arena *arena, const StringList *paths, const InlineFinder *finder,
                                 Profile **profile, WarningList *warnings, Error *error) {
    return read_files(arena, &callgrind_format, paths, finder, profile, warnings, error);
}

int profile_read_cachegrind_files(Arena *arena, const StringList *paths, Profile **profile,
                                  WarningList *warnings, Error *error) {
    return read_files(arena, &cachegrind_format, paths, NULL, profile, warnings, error);
}

static int add_profile(Tally *tally, const Profile *part, Error *error) {
    size_t *indexes = NEW_ARRAY(tally->arena, size_t, part->functions.count);
    for (size_t i = 0; i < part->functions.count; i++) {
        const ProfileFunction *function = &part->functions.items[i];
        TRY(tally_function(tally, function->name, &indexes[i], error));
        ProfileFunction *costs = tally_costs(tally, indexes[i]);
        costs->self += function->self * part->total;
        costs->inclusive += fmax(function->inclusive, function->self) * part->total;
        if (!isnan(function->calls)) {
            tally_count_calls(tally, indexes[i], function->calls);
        }
    }
    EACH (call, &part->calls) {
        TRY(tally_call(tally, indexes[call->caller], indexes[call->callee], error));
    }
    tally->has_graph |= part->calls.count > 0;
    tally->total = tally->whole += part->total;
    tally_add(&tally->samples, fmax(part->samples, 0));
    return 0;
}

int profiles_add_up(Arena *arena, const ProfileList *parts, Profile **sum, Error *error) {
    SCOPED_ARENA(scratch);
    Tally tally = tally_start(&scratch, NULL);
    tally.metric = parts->items[0]->metric;
    EACH (part, parts) {
        TRY(add_profile(&tally, *part, error));
    }
    return tally_finish(&tally, arena, parts->items[0]->format, sum, &(WarningList){0}, error);
}
