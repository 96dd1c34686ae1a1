/* pyperf's JSON. Metadata passes from the file to each benchmark and on to each of its processes.
 * Warm-ups and calibration are stored apart from the values, which may be bytes and not seconds.
 * What it prints is a summary: "NAME: Mean +- std dev: 1.20 ms +- 0.03 ms". */
#include "import/timings/reader.h"

#include <math.h>
#include <string.h>

#define SUMMARY_MARK "Mean +- std dev: "

/* The keys that are read, with the nearest level's value for each. */
typedef enum {
    KEY_NAME,
    KEY_UNIT,
    KEY_DATE,
    KEY_HOST,
    KEY_CPU,
    KEY_CORES,
    KEY_PLATFORM,
    KEY_LOAD,
    KEY_COMMIT,
    KEY_COMMAND_RSS,
    KEY_OWN_RSS,
    KEY_COUNT,
} Key;

static const char *const keys[KEY_COUNT] = {
    "name",     "unit",          "date",      "hostname",        "cpu_model_name", "cpu_count",
    "platform", "load_avg_1min", "commit_id", "command_max_rss", "mem_max_rss",
};

typedef struct {
    const Json *values[KEY_COUNT];
} Metadata;

static bool matches(const Json *root) {
    return json_get(json_first(json_get(root, "benchmarks")), "runs") != NULL;
}

static Metadata inherit(Metadata outer, const Json *level) {
    const Json *own = json_get(level, "metadata");
    for (Key key = 0; key < KEY_COUNT; key++) {
        const Json *value = json_get(own, keys[key]);
        outer.values[key] = value ? value : outer.values[key];
    }
    return outer;
}

static void read_provenance(RunReader *reader, const Metadata *metadata) {
    Machine *machine = &reader->run->machine;
    machine->host = text_copy(reader->arena, json_string(metadata->values[KEY_HOST]));
    machine->cpu = text_copy(reader->arena, json_string(metadata->values[KEY_CPU]));
    machine->kernel = text_copy(reader->arena, json_string(metadata->values[KEY_PLATFORM]));
    machine->cores = json_number(metadata->values[KEY_CORES]);
    machine->load = json_number(metadata->values[KEY_LOAD]);
    reader_note_commit(reader, json_string(metadata->values[KEY_COMMIT]));
}

static int read_process(RunReader *reader, const Json *process, const Metadata *metadata,
                        Case *item, Error *error) {
    reader_note_date(reader, json_string(metadata->values[KEY_DATE]));
    const char *unit = json_string(metadata->values[KEY_UNIT]);
    if (unit && !text_equal(unit, "second")) {
        item->skipped = text_printf(reader->arena, "its unit is '%.40s', not a time", unit);
        return 0;
    }
    const Json *values = json_get(process, "values");
    if (json_type(values) <= JSON_NULL) {
        return 0;
    }
    size_t first = item->samples.count;
    TRY(reader_add_times(reader, item, values, SECOND_NS, error));
    const Json *command_peak = metadata->values[KEY_COMMAND_RSS];
    double peak = json_number(command_peak ? command_peak : metadata->values[KEY_OWN_RSS]);
    for (size_t i = first; i < item->samples.count && peak > 0; i++) {
        reader_set_value(reader, item, item->samples.items[i].round, METRIC_MAX_RSS, peak);
    }
    return 0;
}

static int read_file(RunReader *reader, const Json *root, Error *error) {
    Metadata of_file = inherit((Metadata){0}, root);
    const Json *benchmarks = NULL;
    TRY(reader_member(reader, root, "benchmarks", JSON_ARRAY, &benchmarks, error));
    JSON_EACH (benchmark, benchmarks) {
        const Json *processes = NULL;
        TRY(reader_member(reader, benchmark, "runs", JSON_ARRAY, &processes, error));
        Metadata of_benchmark = inherit(of_file, benchmark);
        Metadata of_first = inherit(of_benchmark, json_first(processes));
        if (benchmark == json_first(benchmarks)) {
            read_provenance(reader, &of_first);
        }
        Case *item = NULL;
        TRY(reader_new_case(reader, json_string(of_first.values[KEY_NAME]), NULL, &item, error));
        JSON_EACH (process, processes) {
            Metadata of_process = inherit(of_benchmark, process);
            TRY(read_process(reader, process, &of_process, item, error));
        }
    }
    return 0;
}

static bool matches_text(const char *line) {
    return strstr(line, SUMMARY_MARK) != NULL;
}

static int read_text_line(void *context, char *line, Error *error) {
    RunReader *reader = context;
    char *mark = strstr(line, SUMMARY_MARK);
    if (!mark) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    StringList words = words_of(&scratch, mark + strlen(SUMMARY_MARK));
    Printed mean;
    Printed stddev;
    if (!word_pair_time(&words, 0, &mean) || !word_pair_time(&words, 3, &stddev)) {
        reader_leave_out(reader, "a result that is not two times");
        return 0;
    }
    *mark = '\0';
    line[strlen(line) - (text_ends_with(line, ": ") ? 2 : 0)] = '\0';
    Reported reported = reported_nothing();
    reported.mean = mean.value;
    reported.stddev = stddev.value;
    Case *item = NULL;
    return reader_add_summary(reader, line, reported, &item, error);
}

static int read_text(RunReader *reader, Error *error) {
    return reader_each_line(reader, read_text_line, reader, error);
}

const TimingFormat pyperf_text_format = {"pyperf-text", .matches_line = matches_text,
                                         .read_text = read_text};
const TimingFormat pyperf_format = {"pyperf", .matches_json = matches, .read_json = read_file};
