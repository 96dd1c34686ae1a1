/* hyperfine's --export-json. Version 1 has parallel arrays; 2.0 has an object for each execution.
 * With --ignore-failure, only the exit codes show that an execution failed. */
#include "base/quantity.h"
#include "import/timings/reader.h"

#include <math.h>

static bool matches(const Json *root) {
    const Json *results = json_get(root, "results");
    return json_type(results) == JSON_ARRAY &&
           (!json_first(results) || json_get(json_first(results), "command"));
}

/* The code is null when a signal ended the command. */
static int read_exit(RunReader *reader, const Json *code, Sample *sample, Error *error) {
    if (json_type(code) == JSON_NULL) {
        sample->failed = true;
    } else if (code) {
        TRY(reader_expect(reader, code, JSON_NUMBER, "an exit code", error));
        sample_set_exit(sample, json_number(code));
    }
    return 0;
}

/* Version 1 gives the highest peak of all the commands so far, so `earlier_peak` says nothing of
 * this one. */
static int read_times(RunReader *reader, const Json *result, Case *item, double *earlier_peak,
                      Error *error) {
    const Json *times = NULL;
    TRY(reader_member(reader, result, "times", JSON_ARRAY, &times, error));
    TRY(reader_add_times(reader, item, times, SECOND_NS, error));
    const Json *codes = json_get(result, "exit_codes");
    if (json_type(codes) > JSON_NULL && json_count(codes) != item->samples.count) {
        reader->at = codes;
        return READER_FAIL(reader, error, "'%.80s' has %zu times but %zu exit codes", item->name,
                           item->samples.count, json_count(codes));
    }
    const Json *code = json_first(codes);
    const Json *memory = json_first(json_get(result, "memory_usage_byte"));
    double peak = *earlier_peak;
    EACH (sample, &item->samples) {
        TRY(read_exit(reader, code, sample, error));
        peak = fmax(peak, json_number(memory));
        if (json_number(memory) > 0 && json_number(memory) == *earlier_peak) {
            reader->at = memory;
            reader_leave_out(reader,
                             "a peak of memory that was carried over from an earlier command");
        } else if (json_number(memory) > 0) {
            reader_set_value(reader, item, sample->round, METRIC_MAX_RSS, json_number(memory));
        }
        code = json_next(code);
        memory = json_next(memory);
    }
    *earlier_peak = peak;
    return 0;
}

static const struct {
    const char *key;
    BuiltIn metric;
    double (*unit_size)(const char *unit);
} quantities[] = {
    {"time_wall_clock", METRIC_WALL, quantity_time_unit},
    {"time_user", METRIC_USER, quantity_time_unit},
    {"time_system", METRIC_SYSTEM, quantity_time_unit},
    {"memory_peak_resident", METRIC_MAX_RSS, quantity_size_unit},
    {"cpu_cycles", METRIC_CYCLES, NULL},
    {"instructions", METRIC_INSTRUCTIONS, NULL},
};

static int read_counters(RunReader *reader, const Json *measurement, Case *item, Error *error) {
    const Sample *sample = LIST_LAST(&item->samples);
    JSON_EACH (member, sample->failed ? NULL : measurement) {
        bool in_sample = text_equal(json_key(member), "time_cpu"); /* as user and system time */
        for (size_t i = 0; i < COUNT_OF(quantities); i++) {
            in_sample |= text_equal(json_key(member), quantities[i].key);
        }
        Counter counter = {json_key(member), json_get_string(member, "unit"), sample->round,
                           json_get_number(member, "value")};
        if (!in_sample) {
            TRY(reader_add_counter(reader, item, counter, error));
        }
    }
    return 0;
}

static int read_measurement(RunReader *reader, const Json *measurement, Case *item, Error *error) {
    Reading reading = reading_of_time(0, NAN);
    for (size_t i = 0; i < COUNT_OF(quantities); i++) {
        const Json *quantity = json_get(measurement, quantities[i].key);
        double size = 1;
        if (json_type(quantity) == JSON_OBJECT && quantities[i].unit_size) {
            const Json *unit = NULL;
            TRY(reader_member(reader, quantity, "unit", JSON_STRING, &unit, error));
            size = quantities[i].unit_size(json_string(unit));
            if (size == 0) {
                return READER_FAIL(reader, error, "unknown unit '%.40s'", json_string(unit));
            }
        }
        reading.metrics[quantities[i].metric] = scaled(json_get_number(quantity, "value"), size);
    }
    TRY(read_exit(reader, json_get(measurement, "exit_code"), &reading.sample, error));
    reader->at = measurement;
    TRY(reader_add_reading(reader, item, &reading, error));
    return read_counters(reader, measurement, item, error);
}

/* Version 1 has only their means, which failed executions would spoil. */
static int read_cpu_times(RunReader *reader, const Json *result, Case *item, Error *error) {
    static const char *const keys[] = {"user", "system"};
    for (size_t i = 0; i < COUNT_OF(keys) && case_failures(item) == 0; i++) {
        Counter counter = {keys[i], "s", WHOLE_CASE, json_get_number(result, keys[i])};
        TRY(reader_add_counter(reader, item, counter, error));
    }
    return 0;
}

static int read_result(RunReader *reader, const Json *result, double *earlier_peak, Error *error) {
    const Json *command = NULL;
    TRY(reader_member(reader, result, "command", JSON_STRING, &command, error));
    const char *name = json_get_string(result, "name");
    StringList parameters = reader_json_parameters(reader, json_get(result, "parameters"));
    Case *item = NULL;
    TRY(reader_new_case(reader, text_is_empty(name) ? json_string(command) : name,
                        strings_join(reader->scratch, &parameters, " "), &item, error));
    item->parameters = parameters;
    if (json_get(result, "measurements")) {
        const Json *measurements = NULL;
        TRY(reader_member(reader, result, "measurements", JSON_ARRAY, &measurements, error));
        JSON_EACH (measurement, measurements) {
            TRY(read_measurement(reader, measurement, item, error));
        }
        return 0;
    }
    if (json_type(json_get(result, "times")) > JSON_NULL) {
        TRY(read_times(reader, result, item, earlier_peak, error));
    } else {
        TRY(reader_summarise(reader, item, reported_from_json(result, SECOND_NS), error));
    }
    return read_cpu_times(reader, result, item, error);
}

static int read_file(RunReader *reader, const Json *root, Error *error) {
    double version = json_get_number(root, "schema_version");
    if (version > 2) {
        return READER_FAIL(reader, error,
                           "hyperfine's schema version %g is newer than 2, the "
                           "last that this benchbook reads",
                           version);
    }
    const Json *metadata = json_get(root, "metadata");
    reader_note_date(reader, json_get_string(metadata, "start_time"));
    reader->run->machine.kernel = reader_keep_string(reader, json_get(metadata, "platform"), "os");
    const Json *results = NULL;
    TRY(reader_member(reader, root, "results", JSON_ARRAY, &results, error));
    double peak = 0;
    JSON_EACH (result, results) {
        TRY(read_result(reader, result, &peak, error));
    }
    return 0;
}

const TimingFormat hyperfine_format = {"hyperfine", .matches_json = matches,
                                       .read_json = read_file};
