/* pytest-benchmark's JSON. --benchmark-json has each round's time; --benchmark-save, a summary. */
#include "import/timings/reader.h"

static bool matches(const Json *root) {
    return json_get(root, "machine_info") && json_get(root, "benchmarks");
}

static void read_provenance(RunReader *reader, const Json *root) {
    const Json *info = json_get(root, "machine_info");
    const Json *cpu = json_get(info, "cpu");
    Machine *machine = &reader->run->machine;
    machine->host = reader_keep_string(reader, info, "node");
    machine->cpu =
        reader_keep_string(reader, cpu, json_get(cpu, "brand_raw") ? "brand_raw" : "brand");
    machine->cores = json_get_number(cpu, "count");
    const char *system = json_get_string(info, "system");
    const char *release = json_get_string(info, "release");
    machine->kernel =
        system && release ? text_printf(reader->arena, "%s %s", system, release) : NULL;
    reader_note_date(reader, json_get_string(root, "datetime"));

    const Json *commit = json_get(root, "commit_info");
    Code *code = &reader->run->code;
    reader_note_commit(reader, json_get_string(commit, "id"));
    if (code->commit) {
        const char *branch = reader_keep_string(reader, commit, "branch");
        code->branch = branch && *branch != '(' ? branch : NULL; /* "(detached head)" */
        code->dirty = json_is_true(json_get(commit, "dirty"));
    }
}

static int read_benchmark(RunReader *reader, const Json *benchmark, Error *error) {
    const Json *name = NULL;
    const Json *stats = NULL;
    TRY(reader_member(reader, benchmark, json_get(benchmark, "fullname") ? "fullname" : "name",
                      JSON_STRING, &name, error));
    TRY(reader_member(reader, benchmark, "stats", JSON_OBJECT, &stats, error));
    Case *item = NULL;
    TRY(reader_new_case(reader, json_string(name), NULL, &item, error));
    item->parameters = reader_json_parameters(reader, json_get(benchmark, "params"));

    const Json *data = json_get(stats, "data");
    Reported reported = reported_from_json(stats, SECOND_NS);
    reported.n = json_get_number(stats, "rounds");
    bool has_data = json_type(data) > JSON_NULL;
    if (has_data && !((double)json_count(data) < reported.n)) {
        return reader_add_times(reader, item, data, SECOND_NS, error);
    }
    if (has_data) {
        warnings_add(reader->arena, &reader->run->warnings, "import-partial",
                     "%s: some benchmarks have fewer times than rounds, so their summaries were "
                     "taken instead",
                     source_name(reader->source));
    }
    return reader_summarise(reader, item, reported, error);
}

static int read_file(RunReader *reader, const Json *root, Error *error) {
    read_provenance(reader, root);
    const Json *benchmarks = NULL;
    TRY(reader_member(reader, root, "benchmarks", JSON_ARRAY, &benchmarks, error));
    JSON_EACH (benchmark, benchmarks) {
        TRY(read_benchmark(reader, benchmark, error));
    }
    return 0;
}

const TimingFormat pytest_benchmark_format = {"pytest-benchmark", .matches_json = matches,
                                              .read_json = read_file};
