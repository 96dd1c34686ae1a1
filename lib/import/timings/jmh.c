/* JMH's JSON. A score is a time ("us/op") or a rate ("ops/ms"); rates are inverted one by one,
 * because the mean of the inverses is not the inverse of the mean. */
#include "base/quantity.h"
#include "import/timings/reader.h"

#include <math.h>
#include <string.h>

typedef struct {
    double ns;
    bool is_rate;
} ScoreUnit;

static bool matches(const Json *root) {
    return json_type(root) == JSON_ARRAY && json_get(json_first(root), "primaryMetric");
}

static ScoreUnit score_unit(Arena *scratch, const char *text) {
    const char *per = text_after(text, "ops/");
    if (!per && !text_ends_with(text, "/op")) {
        return (ScoreUnit){0};
    }
    const char *time = per ? per : text_copy_part(scratch, text, strlen(text) - strlen("/op"));
    return (ScoreUnit){text_equal(time, "day") ? 86400 * SECOND_NS : quantity_time_unit(time),
                       per != NULL};
}

static double score_ns(double score, ScoreUnit unit) {
    if (unit.is_rate) {
        return score != 0 ? unit.ns / score : (double)NAN;
    }
    return scaled(score, unit.ns);
}

static int add_scores(RunReader *reader, Case *item, const Json *score, double count,
                      ScoreUnit unit, Error *error) {
    TRY(reader_expect(reader, score, JSON_NUMBER, "a score", error));
    if (!(count >= 0) || count != floor(count)) {
        return READER_FAIL(reader, error, "a histogram's count is not a whole number");
    }
    TRY(reader_check_room(reader, count, error));
    Reading reading = reading_of_time(0, score_ns(json_number(score), unit));
    reading.sample.failed =
        isnan(reading.metrics[METRIC_WALL]); /* an iteration that finished nothing */
    for (size_t i = 0; i < (size_t)count; i++) {
        TRY(reader_add_reading(reader, item, &reading, error));
    }
    return 0;
}

/* [fork][iteration] holds a score, or in a histogram, pairs of a score and its count. */
static int read_forks(RunReader *reader, Case *item, const Json *forks, bool is_histogram,
                      ScoreUnit unit, Error *error) {
    JSON_EACH (fork, forks) {
        TRY(reader_expect(reader, fork, JSON_ARRAY, "a fork", error));
        JSON_EACH (iteration, fork) {
            if (!is_histogram) {
                TRY(add_scores(reader, item, iteration, 1, unit, error));
                continue;
            }
            TRY(reader_expect(reader, iteration, JSON_ARRAY, "a histogram", error));
            JSON_EACH (pair, iteration) {
                const Json *score = json_first(pair);
                TRY(add_scores(reader, item, score, json_number(json_next(score)), unit, error));
            }
        }
    }
    return 0;
}

static Reported summary_of(const Json *metric, ScoreUnit unit) {
    const Json *percentiles = json_get(metric, "scorePercentiles");
    Reported reported = reported_nothing();
    *(unit.is_rate ? &reported.estimate : &reported.mean) =
        score_ns(json_get_number(metric, "score"), unit);
    reported.median = score_ns(json_get_number(percentiles, "50.0"), unit);
    reported.min = score_ns(json_get_number(percentiles, unit.is_rate ? "100.0" : "0.0"), unit);
    reported.max = score_ns(json_get_number(percentiles, unit.is_rate ? "0.0" : "100.0"), unit);
    return reported;
}

static int add_case(RunReader *reader, const Json *result, Case **item, Error *error) {
    const Json *benchmark = NULL;
    TRY(reader_member(reader, result, "benchmark", JSON_STRING, &benchmark, error));
    StringList parameters = reader_json_parameters(reader, json_get(result, "params"));
    const char *name = text_printf(reader->scratch, "%s%s%s", json_string(benchmark),
                                   parameters.count > 0 ? "/" : "",
                                   strings_join(reader->scratch, &parameters, "/"));
    TRY(reader_new_case(reader, name, json_get_string(result, "mode"), item, error));
    (*item)->parameters = parameters;
    return 0;
}

/* Old versions start a name with "method·". Percentiles such as "p0.99" only restate the samples.
 */
static int read_secondary_metrics(RunReader *reader, const Json *metrics, Case *item,
                                  Error *error) {
    JSON_EACH (metric, json_type(metrics) == JSON_OBJECT ? metrics : NULL) {
        const char *dot = strstr(json_key(metric), "·");
        Counter counter = {dot ? dot + strlen("·") : json_key(metric),
                           json_get_string(metric, "scoreUnit"), WHOLE_CASE,
                           json_get_number(metric, "score")};
        if (!text_starts_with(counter.name, "p0.") && !text_equal(counter.name, "p1.00")) {
            TRY(reader_add_counter(reader, item, counter, error));
        }
    }
    return 0;
}

static int read_result(RunReader *reader, const Json *result, Error *error) {
    Case *item = NULL;
    const Json *metric = NULL;
    const Json *unit_name = NULL;
    TRY(add_case(reader, result, &item, error));
    TRY(reader_member(reader, result, "primaryMetric", JSON_OBJECT, &metric, error));
    TRY(reader_member(reader, metric, "scoreUnit", JSON_STRING, &unit_name, error));
    ScoreUnit unit = score_unit(reader->scratch, json_string(unit_name));
    if (unit.ns == 0) {
        return READER_FAIL(reader, error, "unknown scoreUnit '%.40s'", json_string(unit_name));
    }
    TRY(read_secondary_metrics(reader, json_get(result, "secondaryMetrics"), item, error));
    TRY(read_forks(reader, item, json_get(metric, "rawData"), false, unit, error));
    if (item->samples.count == 0) {
        TRY(read_forks(reader, item, json_get(metric, "rawDataHistogram"), true, unit, error));
    }
    return item->samples.count > 0
               ? 0
               : reader_summarise(reader, item, summary_of(metric, unit), error);
}

static int read_file(RunReader *reader, const Json *root, Error *error) {
    JSON_EACH (result, root) {
        TRY(read_result(reader, result, error));
    }
    return 0;
}

const TimingFormat jmh_format = {"jmh", .matches_json = matches, .read_json = read_file};
