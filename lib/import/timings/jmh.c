/* JMH's JSON. A score is a time ("us/op") or a rate ("ops/ms"); rates are inverted one by one,
 * because the mean of the inverses is not the inverse of the mean. */
#include "import/timings/jmh.h"

#include "base/format.h"
#include "base/quantity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double ns;
    double count;
} Bucket;

typedef LIST(Bucket) Buckets;

static bool matches(const Json *root) {
    return json_type(root) == JSON_ARRAY && json_get(json_first(root), "primaryMetric");
}

ScoreUnit jmh_score_unit(const char *text) {
    SCOPED_ARENA(scratch);
    const char *per = text_after(text, "ops/");
    if (!per && !text_ends_with(text, "/op")) {
        return (ScoreUnit){0};
    }
    const char *time = per ? per : text_copy_part(&scratch, text, strlen(text) - strlen("/op"));
    return (ScoreUnit){text_equal(time, "day") ? 86400 * SECOND_NS : quantity_time_unit(time),
                       per != NULL};
}

double jmh_score_ns(double score, ScoreUnit unit) {
    if (unit.is_rate) {
        return score != 0 ? unit.ns / score : (double)NAN;
    }
    return scaled(score, unit.ns);
}

static int add_bucket(RunReader *reader, Buckets *buckets, const Json *score, double count,
                      ScoreUnit unit, Error *error) {
    TRY(reader_expect(reader, score, JSON_NUMBER, "a score", error));
    if (!(count >= 0) || count != floor(count)) {
        return READER_FAIL(reader, error, "a histogram's count is not a whole number");
    }
    if (json_number(score) < 0) {
        return READER_FAIL(reader, error, "a time is negative");
    }
    if (count > 0) {
        LIST_ADD(reader->scratch, buckets, (Bucket){jmh_score_ns(json_number(score), unit), count});
    }
    return 0;
}

/* [fork][iteration] holds a score, or in a histogram, pairs of a score and its count. */
static int read_forks(RunReader *reader, Buckets *buckets, const Json *forks, bool is_histogram,
                      ScoreUnit unit, Error *error) {
    JSON_EACH (fork, forks) {
        TRY(reader_expect(reader, fork, JSON_ARRAY, "a fork", error));
        JSON_EACH (iteration, fork) {
            if (!is_histogram) {
                TRY(add_bucket(reader, buckets, iteration, 1, unit, error));
                continue;
            }
            TRY(reader_expect(reader, iteration, JSON_ARRAY, "a histogram", error));
            JSON_EACH (pair, iteration) {
                const Json *score = json_first(pair);
                TRY(add_bucket(reader, buckets, score, json_number(json_next(score)), unit, error));
            }
        }
    }
    return 0;
}

static int add_samples(RunReader *reader, Case *item, const Buckets *buckets, Error *error) {
    EACH (bucket, buckets) {
        TRY(reader_check_room(reader, bucket->count, error));
        Reading reading = reading_of_time(0, bucket->ns);
        reading.sample.failed = isnan(bucket->ns); /* an iteration that finished nothing */
        for (size_t i = 0; i < (size_t)bucket->count; i++) {
            TRY(reader_add_reading(reader, item, &reading, error));
        }
    }
    return 0;
}

static int faster_first(const void *left, const void *right) {
    double difference = ((const Bucket *)left)->ns - ((const Bucket *)right)->ns;
    return (difference > 0) - (difference < 0);
}

static Reported summary_of_buckets(Buckets *buckets) {
    Reported reported = reported_nothing();
    qsort(buckets->items, buckets->count, sizeof *buckets->items, faster_first);
    double n = 0;
    double sum = 0;
    EACH (bucket, buckets) {
        n += bucket->count;
        sum += bucket->count * bucket->ns;
    }
    double passed = 0;
    double squares = 0;
    double middles[2] = {0};
    EACH (bucket, buckets) {
        middles[0] = passed <= floor((n - 1) / 2) ? bucket->ns : middles[0];
        middles[1] = passed <= floor(n / 2) ? bucket->ns : middles[1];
        passed += bucket->count;
        squares += bucket->count * pow(bucket->ns - sum / n, 2);
    }
    reported.n = n;
    reported.median = (middles[0] + middles[1]) / 2;
    reported.mean = sum / n;
    reported.min = buckets->items[0].ns;
    reported.max = LIST_LAST(buckets)->ns;
    reported.stddev = sqrt(squares / (n - 1));
    return reported;
}

/* Of all the results. JMH's own defaults can take more samples than a file may have. */
static double count_samples(const Json *root) {
    double count = 0;
    JSON_EACH (result, root) {
        const Json *metric = json_get(result, "primaryMetric");
        JSON_EACH (fork, json_get(metric, "rawData")) {
            count += (double)json_count(fork);
        }
        JSON_EACH (fork, json_get(metric, "rawDataHistogram")) {
            JSON_EACH (iteration, fork) {
                JSON_EACH (pair, iteration) {
                    count += json_number(json_next(json_first(pair)));
                }
            }
        }
    }
    return count;
}

static Reported summary_of(const Json *metric, ScoreUnit unit) {
    const Json *percentiles = json_get(metric, "scorePercentiles");
    Reported reported = reported_nothing();
    *(unit.is_rate ? &reported.estimate : &reported.mean) =
        jmh_score_ns(json_get_number(metric, "score"), unit);
    reported.median = jmh_score_ns(json_get_number(percentiles, "50.0"), unit);
    reported.min = jmh_score_ns(json_get_number(percentiles, unit.is_rate ? "100.0" : "0.0"), unit);
    reported.max = jmh_score_ns(json_get_number(percentiles, unit.is_rate ? "0.0" : "100.0"), unit);
    return reported;
}

const char *jmh_case_name(Arena *arena, const char *benchmark, const StringList *parameters) {
    return text_printf(arena, "%s%s%s", benchmark, parameters->count > 0 ? "/" : "",
                       strings_join(arena, parameters, "/"));
}

const char *jmh_metric_name(const char *label) {
    const char *dot = strstr(label, "·");
    return dot ? dot + strlen("·") : label;
}

bool jmh_is_percentile(const char *name) {
    return text_starts_with(name, "p0.") || text_equal(name, "p1.00");
}

static int add_case(RunReader *reader, const Json *result, Case **item, Error *error) {
    const Json *benchmark = NULL;
    TRY(reader_member(reader, result, "benchmark", JSON_STRING, &benchmark, error));
    StringList parameters = reader_json_parameters(reader, json_get(result, "params"));
    const char *name = jmh_case_name(reader->scratch, json_string(benchmark), &parameters);
    TRY(reader_new_case(reader, name, json_get_string(result, "mode"), item, error));
    (*item)->parameters = parameters;
    return 0;
}

/* Percentiles only restate the samples. */
static int read_secondary_metrics(RunReader *reader, const Json *metrics, Case *item,
                                  Error *error) {
    JSON_EACH (metric, json_type(metrics) == JSON_OBJECT ? metrics : NULL) {
        Counter counter = {jmh_metric_name(json_key(metric)), json_get_string(metric, "scoreUnit"),
                           WHOLE_CASE, json_get_number(metric, "score")};
        if (!jmh_is_percentile(counter.name)) {
            TRY(reader_add_counter(reader, item, counter, error));
        }
    }
    return 0;
}

static int read_result(RunReader *reader, const Json *result, bool has_room, Error *error) {
    Case *item = NULL;
    const Json *metric = NULL;
    const Json *unit_name = NULL;
    TRY(add_case(reader, result, &item, error));
    TRY(reader_member(reader, result, "primaryMetric", JSON_OBJECT, &metric, error));
    TRY(reader_member(reader, metric, "scoreUnit", JSON_STRING, &unit_name, error));
    ScoreUnit unit = jmh_score_unit(json_string(unit_name));
    if (unit.ns == 0) {
        return READER_FAIL(reader, error, "unknown scoreUnit '%.40s'", json_string(unit_name));
    }
    TRY(read_secondary_metrics(reader, json_get(result, "secondaryMetrics"), item, error));
    Buckets buckets = {0};
    TRY(read_forks(reader, &buckets, json_get(metric, "rawData"), false, unit, error));
    bool is_histogram = buckets.count == 0;
    if (is_histogram) {
        TRY(read_forks(reader, &buckets, json_get(metric, "rawDataHistogram"), true, unit, error));
    }
    if (buckets.count == 0) {
        return reader_summarise(reader, item, summary_of(metric, unit), error);
    }
    if (has_room || !is_histogram || unit.is_rate) {
        return add_samples(reader, item, &buckets, error);
    }
    warnings_add(reader->arena, &reader->run->warnings, "import-partial",
                 "%s: more than the limit of %s samples, so its histograms were kept as summaries",
                 source_name(reader->source), format_count(TIMINGS_MOST_SAMPLES).text);
    return reader_summarise(reader, item, summary_of_buckets(&buckets), error);
}

static int read_file(RunReader *reader, const Json *root, Error *error) {
    bool has_room = count_samples(root) <= TIMINGS_MOST_SAMPLES;
    JSON_EACH (result, root) {
        TRY(read_result(reader, result, has_room, error));
    }
    return 0;
}

const TimingFormat jmh_format = {"jmh", .matches_json = matches, .read_json = read_file};
