/* What `run --json` and `show rN --json` print. Only the samples and the commit are taken: an
 * export is the way to move a whole record. */
#include "import/timings/reader.h"

#include <math.h>

static bool matches(const Json *root) {
    return json_get_number(root, "version") == 1 &&
           json_get(json_first(json_get(root, "cases")), "wall_ns");
}

static int read_sample(RunReader *reader, const Json *fields, Case *item, Error *error) {
    Reading reading = reading_of_time(0, NAN);
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        reading.metrics[metric] = json_get_number(fields, built_in_metrics[metric].key);
    }
    double round = json_get_number(fields, "round");
    reading.sample.round = round >= 1 && round <= INT32_MAX ? (int32_t)round : 0;
    sample_set_exit(&reading.sample, json_get_number(fields, "exit"));
    sample_set_signal(&reading.sample, json_get_number(fields, "signal"));
    reading.sample.timed_out = json_is_true(json_get(fields, "timed_out"));
    reading.sample.sliced = json_is_true(json_get(fields, "time_sliced"));
    const Json *failed = json_get(fields, "failed"); /* false for a status that was ignored */
    reading.sample.failed =
        failed ? json_is_true(failed) : reading.sample.failed || reading.sample.timed_out;
    reader->at = fields;
    return reader_add_reading(reader, item, &reading, error);
}

static int read_file(RunReader *reader, const Json *root, Error *error) {
    const Json *code = json_get(root, "code");
    reader_note_commit(reader, json_get_string(code, "commit"));
    reader->run->code.dirty = json_is_true(json_get(code, "dirty"));
    reader_note_date(reader, json_get_string(root, "started_at"));
    JSON_EACH (fields, json_get(root, "cases")) {
        const Json *name = NULL;
        Case *item = NULL;
        TRY(reader_member(reader, fields, "name", JSON_STRING, &name, error));
        TRY(reader_new_case(reader, json_string(name), NULL, &item, error));
        JSON_EACH (sample, json_get(fields, "samples")) {
            TRY(read_sample(reader, sample, item, error));
        }
        Reported reported = reported_from_json(json_get(fields, "wall_ns"), 1);
        reported.n = json_get_number(fields, "n");
        if (item->samples.count == 0 && (reported.median >= 0 || reported.mean >= 0)) {
            TRY(reader_summarise(reader, item, reported, error));
        }
    }
    return 0;
}

const TimingFormat own_json_format = {"benchbook-json", .matches_json = matches,
                                      .read_json = read_file};
