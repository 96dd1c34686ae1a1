#include "import/timings.h"

#include "base/path.h"
#include "base/words.h"
#include "import/profile.h"
#include "import/timings/reader.h"

#include <math.h>
#include <string.h>

/* Text that none of these claims is read as a table. */
static const TimingFormat *const formats[] = {
    &hyperfine_format,
    &google_benchmark_format,
    &pytest_benchmark_format,
    &pyperf_format,
    &jmh_format,
    &criterion_format,
    &own_json_format,
    &go_bench_format,
    &cargo_bench_format,
    &divan_format,
    &google_csv_format,
    &google_console_format,
    &catch2_format,
    &catch2_xml_format,
    &jmh_csv_format,
    &jmh_text_format,
    &hyperfine_first_csv_format,
    &hyperfine_second_csv_format,
    &hyperfine_console_format,
    &hyperfine_markdown_format,
    &pytest_csv_format,
    &pytest_text_format,
    &pyperf_text_format,
    &criterion_csv_format,
    &benchmark_dot_net_format,
    &ruby_benchmark_format,
    &perf_stat_format,
    &time_command_format,
};

/* In the order of the list, so that `time go test -bench .` is Go's output and not time's. */
static const TimingFormat *text_format_of(const char *text) {
    size_t best = COUNT_OF(formats);
    SCOPED_BUFFER(line);
    for (const char *at = text; *at; at += *at == '\n') {
        buffer_truncate(&line, 0);
        buffer_add(&line, at, strcspn(at, "\n"));
        at += line.length;
        tidy_line(line.data);
        for (size_t i = 0; i < best; i++) {
            if (formats[i]->matches_line && formats[i]->matches_line(line.data)) {
                best = i;
            }
        }
    }
    return best < COUNT_OF(formats) ? formats[best] : NULL;
}

static bool looks_like_json(const char *text) {
    text += strspn(text, " \t\n");
    if (*text != '{' && *text != '[') {
        return false;
    }
    return *text == '{' || strchr("{[]\"-0123456789", text[1 + strspn(text + 1, " \t\n")]);
}

static int refuse_profile(const Source *source, const char *format, Error *error) {
    SCOPED_ARENA(scratch);
    error_set(error, ERROR_USAGE, "%s is a profile (%s), not timings", source_name(source), format);
    return FAIL_HINT(error, "read it with: benchbook profile --from %s",
                     source_path(source) ? words_quote(&scratch, source_path(source)) : "-");
}

static int read_json(RunReader *reader, Error *error) {
    const Json *root = NULL;
    TRY(json_read_results(reader->scratch, reader->source, &root, error));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i]->matches_json && formats[i]->matches_json(root)) {
            reader->run->source_format = formats[i]->name;
            reader->at = root;
            return formats[i]->read_json(reader, root, error);
        }
    }
    const char *profile = profile_format_name(reader->source);
    if (profile && !text_equal(profile, "folded")) {
        return refuse_profile(reader->source, profile, error);
    }
    error_set_at(error, source_name(reader->source), 0, "JSON, but not a tool's timings");
    return FAIL_HINT(error, "JSON is read from hyperfine, Google Benchmark, pytest-benchmark, "
                            "pyperf, JMH, criterion.rs (sample.json) and benchbook's run and show");
}

static int read_table(RunReader *reader, Error *error) {
    /* Folded stacks look like a table, so they are considered only once that reading has failed. */
    const char *profile = profile_format_name(reader->source);
    if (profile && !text_equal(profile, "folded")) {
        return refuse_profile(reader->source, profile, error);
    }
    reader->run->source_format = table_format.name;
    if (table_format.read_text(reader, error) == 0) {
        return 0;
    }
    const char *head = source_peek(reader->source);
    const char *json = strstr(head, "\n{\n");
    json = json ? json : strstr(head, "\n[\n");
    json = json ? json : strstr(head, "\n{\"");
    if (json) {
        error_set_at(error, source_name(reader->source), 1, "there is other text before the JSON");
        return FAIL_HINT(error, "remove it, or have the tool write its JSON straight to a file");
    }
    return profile ? refuse_profile(reader->source, profile, error) : -1;
}

static int read_any(RunReader *reader, Error *error) {
    const char *head = source_peek(reader->source);
    if (source_is_binary(reader->source)) {
        error_set_at(error, source_name(reader->source), 0, "not a text file: it has NUL bytes");
        return FAIL_HINT(error, "%s",
                         text_starts_with(head, "PK\3\4")
                             ? "save a spreadsheet as CSV, or unpack an archive, and give that"
                             : "timings are read from text, JSON and CSV files, gzipped or not");
    }
    const TimingFormat *format = text_format_of(head);
    /* This one is a plain table too, of which people may want a single statistic. */
    bool names_column =
        format == &hyperfine_first_csv_format && reader->options->time_columns.count > 0;
    if (!format || names_column) {
        return looks_like_json(head) ? read_json(reader, error) : read_table(reader, error);
    }
    reader->run->source_format = format->name;
    return format->read_text(reader, error);
}

/* A case with nothing in it is skipped, and a file with nothing else is refused. */
static int check_cases(RunReader *reader, Error *error) {
    StringList skipped = {0};
    StringList partial = {0};
    EACH (item, &reader->run->cases) {
        item->work = item->work > 0 && isfinite(item->work) ? item->work : (double)NAN;
        Series *times = case_series(item, metric_name(METRIC_WALL));
        if (times && (item->samples.count > 0 || item->skipped)) {
            times->reported = NULL;
        }
        if (item->samples.count > 0 || case_is_summary(item)) {
            if (item->skipped && case_failures(item) == 0) {
                LIST_ADD(
                    reader->scratch, &partial,
                    text_printf(reader->scratch, "%.200s (%.200s)", item->name, item->skipped));
            }
            item->skipped = NULL;
            continue;
        }
        item->skipped = item->skipped ? item->skipped : "no times were recorded";
        LIST_ADD(reader->scratch, &skipped,
                 text_printf(reader->scratch, "%.200s (%.200s)", item->name, item->skipped));
    }
    if (partial.count > 0) {
        warnings_add(reader->arena, &reader->run->warnings, "import-partial",
                     "%s: left out results with no time: %s", source_name(reader->source),
                     strings_summarise(reader->scratch, &partial, 3));
    }
    if (skipped.count < reader->run->cases.count) {
        return 0;
    }
    return FAIL_AT(error, source_name(reader->source), 0, "no times in this %s file%s%s",
                   reader->run->source_format, skipped.count > 0 ? ": " : "",
                   strings_summarise(reader->scratch, &skipped, 3));
}

/* "results/sort.json.gz" gives "sort". */
static const char *benchmark_name(const RunReader *reader) {
    const char *path = source_path(reader->source);
    if (!path || text_starts_with(path, "/dev/") || text_starts_with(path, "/proc/")) {
        return reader->run->source_format;
    }
    char *name = text_copy(reader->arena, path_name(path));
    if (text_ends_with(name, ".gz")) {
        name[strlen(name) - strlen(".gz")] = '\0';
    }
    char *extension = strrchr(name, '.');
    if (extension) {
        *extension = '\0';
    }
    return *name ? name : reader->run->source_format;
}

int timings_read(Arena *arena, Source *source, const TableOptions *options, Run **run,
                 Error *error) {
    SCOPED_ARENA(scratch);
    RunReader reader = {.arena = arena,
                        .scratch = &scratch,
                        .source = source,
                        .options = options,
                        .run = run_new(arena, NULL, ROLE_IMPORTED),
                        .identity = hash_start()};
    source_hash_into(source, &reader.identity);
    int result = read_any(&reader, error);
    source_hash_into(source, NULL);
    TRY(result);
    reader_settle_names(&reader);
    reader_warn_of_omissions(&reader);
    TRY(check_cases(&reader, error));
    *run = reader.run;
    (*run)->benchmark = (*run)->benchmark ? (*run)->benchmark : benchmark_name(&reader);
    (*run)->source_name = text_copy(arena, source_name(source));
    (*run)->source_sha256 = text_copy(arena, hash_digest(&reader.identity).hex);
    return 0;
}
