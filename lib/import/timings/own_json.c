/* What `run --json` and `show rN --json` print. Only the samples and the commit are taken: an
 * export is the way to move a whole record. */
#include "import/timings/reader.h"

#include <math.h>

static bool matches(const Json *root) {
    return json_get_number(root, "version") == 1 &&
           json_get(json_first(json_get(root, "cases")), "wall_ns");
}

static int read_sample(Reader *reader, const Json *fields, Case *item, Error *error) {
    Sample sample = sample_of_time(0, NAN);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        sample.metrics[metric] = json_get_number(fields, metric_names[metric]);
    }
    double round = json_get_number(fields, "round");
    sample.round = round >= 1 && round <= INT32_MAX ? (int32_t)round : 0;
    sample_set_exit(&sample, json_get_number(fields, "exit"));
    sample_set_signal(&sample, json_get_number(fields, "signal"));
    sample.timed_out = json_is_true(json_get(fields, "timed_out"));
    const Json *failed = json_get(fields, "failed"); /* false for a status that was ignored */
    sample.failed = failed ? json_is_true(failed) : sample.failed || sample.timed_out;
    reader->at = fields;
    return reader_add_sample(reader, item, sample, error);
}

static int read_file(Reader *reader, const Json *root, Error *error) {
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
        if (item->samples.count == 0 && (reported.median_ns >= 0 || reported.mean_ns >= 0)) {
            TRY(reader_summarise(reader, item, reported, error));
        }
    }
    return 0;
}

const TimingFormat own_json_format = {"benchbook-json", .matches_json = matches,
                                      .read_json = read_file};
