#include "import/timings/reader.h"

#include "base/clock.h"
#include "base/format.h"
#include "base/quantity.h"

#include <math.h>
#include <string.h>

static const double longest_time_ns = 1e18; /* 31 years */

int reader_each_line(RunReader *reader, LineReader read, void *context, Error *error) {
    char *line = NULL;
    TRY(source_read_line(reader->source, &line, error));
    while (line) {
        tidy_line(line);
        TRY(read(context, trim_blanks(line), error));
        TRY(source_read_line(reader->source, &line, error));
    }
    return 0;
}

size_t reader_line(const RunReader *reader) {
    if (reader->line > 0) {
        return reader->line;
    }
    return reader->at ? json_line(reader->at) : source_line_number(reader->source);
}

static int check_name(const RunReader *reader, const char *name, const char *qualifier,
                      Error *error) {
    if (strlen(name) + (qualifier ? strlen(qualifier) : 0) > TIMINGS_LONGEST_NAME) {
        return READER_FAIL(reader, error, "a name is longer than the limit of %s",
                           format_size(TIMINGS_LONGEST_NAME).text);
    }
    return 0;
}

int reader_new_case(RunReader *reader, const char *name, const char *qualifier, Case **item,
                    Error *error) {
    if (reader->run->cases.count == TIMINGS_MOST_CASES) {
        return READER_FAIL(reader, error, "more than the limit of %s cases",
                           format_count(TIMINGS_MOST_CASES).text);
    }
    name = text_is_empty(name) ? UNNAMED_CASE : name;
    TRY(check_name(reader, name, qualifier, error));
    *item = run_add_case(reader->arena, reader->run, text_copy(reader->arena, name));
    (*item)->qualifier = text_is_empty(qualifier) ? NULL : text_copy(reader->arena, qualifier);
    return 0;
}

static const char *qualified(Buffer *key, const char *name, const char *qualifier) {
    buffer_add_text(key, name);
    buffer_add_char(key, '\n');
    buffer_add_text(key, qualifier ? qualifier : "");
    return key->data;
}

int reader_keyed_case(RunReader *reader, const char *name, const char *qualifier, const char *key,
                      Case **item, Error *error) {
    SCOPED_BUFFER(whole);
    qualified(&whole, text_is_empty(name) ? UNNAMED_CASE : name, key);
    size_t index = reader->run->cases.count;
    if (map_find(&reader->cases, whole.data, &index)) {
        *item = &reader->run->cases.items[index];
        return 0;
    }
    map_put(reader->scratch, &reader->cases, whole.data, index);
    return reader_new_case(reader, name, qualifier, item, error);
}

int reader_case(RunReader *reader, const char *name, const char *qualifier, Case **item,
                Error *error) {
    return reader_keyed_case(reader, name, qualifier, qualifier, item, error);
}

static Map count_names(RunReader *reader) {
    Map counts = {0};
    EACH (item, &reader->run->cases) {
        size_t count = 0;
        map_find(&counts, item->name, &count);
        map_put(reader->scratch, &counts, item->name, count + 1);
    }
    return counts;
}

void reader_settle_names(RunReader *reader) {
    Map counts = count_names(reader);
    EACH (item, &reader->run->cases) {
        size_t count = 0;
        map_find(&counts, item->name, &count);
        if (count > 1) {
            item->name = case_qualified_name(reader->arena, item);
            item->qualifier = NULL;
        }
    }
    Map taken = count_names(reader);
    Map last_number = {0};
    EACH (item, &reader->run->cases) {
        const char *name = item->name;
        size_t number = 1;
        if (map_find(&last_number, name, &number)) {
            do {
                item->name = text_printf(reader->arena, "%s #%zu", name, ++number);
            } while (map_find(&taken, item->name, NULL));
        }
        map_put(reader->scratch, &last_number, name, number);
    }
}

void reader_add_parameter(RunReader *reader, Case *item, const char *name, const char *value) {
    LIST_ADD(reader->arena, &item->parameters, text_printf(reader->arena, "%s=%s", name, value));
}

void reader_parameters_from_name(RunReader *reader, Case *item, const char *name, char mark) {
    for (const char *part = strchr(name, '/'); part; part = strchr(part + 1, '/')) {
        size_t length = strcspn(part + 1, "/");
        const char *middle = memchr(part + 1, mark, length);
        if (middle && middle > part + 1 && middle < part + length && middle[1] != mark) {
            char *parameter = text_copy_part(reader->arena, part + 1, length);
            parameter[middle - part - 1] = '=';
            LIST_ADD(reader->arena, &item->parameters, parameter);
        }
    }
}

int reader_check_room(const RunReader *reader, double count, Error *error) {
    if ((double)reader->sample_count + count > TIMINGS_MOST_SAMPLES) {
        return READER_FAIL(reader, error, "more than the limit of %s samples",
                           format_count(TIMINGS_MOST_SAMPLES).text);
    }
    return 0;
}

static int check_time(const RunReader *reader, double ns, Error *error) {
    if (ns < 0) {
        return READER_FAIL(reader, error, "a time is negative");
    }
    if (ns > longest_time_ns) {
        return READER_FAIL(reader, error, "a time is longer than 30 years");
    }
    return 0;
}

static double amount_or_unknown(double amount) {
    return amount >= 0 && amount <= longest_time_ns ? fabs(amount) : (double)NAN;
}

int reader_add_reading(RunReader *reader, Case *item, const Reading *given, Error *error) {
    Reading reading = *given;
    TRY(reader_check_room(reader, 1, error));
    TRY(check_time(reader, reading.metrics[METRIC_WALL], error));
    if (isnan(reading.metrics[METRIC_WALL]) && !reading.sample.failed) {
        return READER_FAIL(reader, error, "a sample of '%.80s' has no time", item->name);
    }
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        reading.metrics[metric] = amount_or_unknown(reading.metrics[metric]);
    }
    int32_t last = item->samples.count > 0 ? LIST_LAST(&item->samples)->round : 0;
    if (reading.sample.round <= last || reading.sample.round > INT32_MAX - TIMINGS_MOST_SAMPLES) {
        reading.sample.round = last + 1;
    }
    case_add_reading(reader->arena, item, &reading);
    reader->sample_count++;
    return 0;
}

int reader_add_time(RunReader *reader, Case *item, double ns, Error *error) {
    Reading reading = reading_of_time(0, ns);
    return reader_add_reading(reader, item, &reading, error);
}

int reader_add_failure(RunReader *reader, Case *item, Error *error) {
    item->skipped = item->skipped ? item->skipped : "failed";
    Reading reading = reading_of_time(0, NAN);
    reading.sample.failed = true;
    return item->samples.count > 0 ? reader_add_reading(reader, item, &reading, error) : 0;
}

void reader_set_value(RunReader *reader, Case *item, int32_t round, BuiltIn metric, double value) {
    if (isnan(value)) {
        return;
    }
    Series *series = case_series_for(reader->arena, item, &built_in_metrics[metric]);
    if (isnan(series_value(series, round))) {
        series_add(reader->arena, series, round, value);
    } else {
        *LIST_LAST(&series->values) = value;
    }
}

static const Metric *counter_metric(RunReader *reader, const char *name, const char *unit) {
    SCOPED_BUFFER(key);
    size_t index = reader->counters.count;
    if (!map_find(&reader->counter_indexes, qualified(&key, name, unit), &index)) {
        map_put(reader->scratch, &reader->counter_indexes, key.data, index);
        LIST_ADD(reader->scratch, &reader->counters, metric_of_counter(reader->arena, name, unit));
    }
    return reader->counters.items[index];
}

int reader_accept_counter(RunReader *reader, Counter *counter, const Metric **metric,
                          Error *error) {
    const char *unit = text_is_empty(counter->unit) ? NULL : counter->unit;
    double unit_ns = unit ? quantity_time_unit(unit) : 0;
    counter->value = unit_ns > 0 ? scaled(counter->value, unit_ns) : counter->value;
    *metric = NULL;
    if (!isfinite(counter->value) || text_is_empty(counter->name)) {
        return 0;
    }
    if (++reader->counter_count > TIMINGS_MOST_COUNTERS) {
        return READER_FAIL(reader, error, "more than the limit of %s values of counters",
                           format_count(TIMINGS_MOST_COUNTERS).text);
    }
    TRY(check_name(reader, counter->name, unit, error));
    *metric = counter_metric(reader, counter->name, unit_ns > 0 ? UNIT_NS : unit);
    return 0;
}

int reader_add_counter(RunReader *reader, Case *item, Counter counter, Error *error) {
    const Metric *metric = NULL;
    TRY(reader_accept_counter(reader, &counter, &metric, error));
    if (metric) {
        series_add(reader->arena, case_series_for(reader->arena, item, metric), counter.round,
                   counter.value);
    }
    return 0;
}

Reported *reader_summary(RunReader *reader, Case *item) {
    return series_reported(reader->arena,
                           case_series_for(reader->arena, item, &built_in_metrics[METRIC_WALL]));
}

int reader_summarise(RunReader *reader, Case *item, Reported reported, Error *error) {
    if (isnan(reported.median) && isnan(reported.mean) && isnan(reported.estimate)) {
        return READER_FAIL(reader, error, "'%.80s' has no samples, and no median or mean",
                           item->name);
    }
    const double times[] = {reported.median, reported.mean,     reported.min,   reported.max,
                            reported.stddev, reported.estimate, reported.margin};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        TRY(check_time(reader, times[i], error));
    }
    reported.n = reported.n >= 1 ? round(amount_or_unknown(reported.n)) : (double)NAN;
    *reader_summary(reader, item) = reported;
    return 0;
}

int reader_add_summary(RunReader *reader, const char *name, Reported reported, Case **item,
                       Error *error) {
    TRY(reader_new_case(reader, name, NULL, item, error));
    return reader_summarise(reader, *item, reported, error);
}

void reader_note_date(RunReader *reader, const char *timestamp) {
    double seconds = timestamp_to_seconds(timestamp);
    Run *run = reader->run;
    if (!isnan(seconds) && !(timestamp_to_seconds(run->started_at) <= seconds)) {
        run->started_at = timestamp_from_seconds(reader->arena, seconds);
    }
}

void reader_note_commit(RunReader *reader, const char *commit) {
    size_t length = commit ? strspn(commit, "0123456789abcdef") : 0;
    if (length >= 7 && length <= 64 && commit[length] == '\0') {
        reader->run->code.commit = text_copy(reader->arena, commit);
    }
}

int reader_expect(RunReader *reader, const Json *value, JsonType type, const char *what,
                  Error *error) {
    reader->at = value ? value : reader->at;
    if (json_type(value) != type) {
        return READER_FAIL(reader, error, "expected %s for %s, found %s", json_type_name(type),
                           what, json_type_name(json_type(value)));
    }
    if (type == JSON_NUMBER && isnan(json_number(value))) {
        return READER_FAIL(reader, error, "the number for %s is too large", what);
    }
    return 0;
}

int reader_member(RunReader *reader, const Json *object, const char *key, JsonType type,
                  const Json **member, Error *error) {
    reader->at = object ? object : reader->at;
    *member = json_get(object, key);
    for (const Json *later = json_next(*member); later; later = json_next(later)) {
        if (text_equal(json_key(later), key)) {
            reader->at = later;
            return READER_FAIL(reader, error, "%s is given twice", key);
        }
    }
    return reader_expect(reader, *member, type, key, error);
}

int reader_add_times(RunReader *reader, Case *item, const Json *times, double unit_ns,
                     Error *error) {
    TRY(reader_expect(reader, times, JSON_ARRAY, "the times", error));
    TRY(reader_check_room(reader, (double)json_count(times), error));
    JSON_EACH (time, times) {
        TRY(reader_expect(reader, time, JSON_NUMBER, "a time", error));
        TRY(reader_add_time(reader, item, scaled(json_number(time), unit_ns), error));
    }
    return 0;
}

StringList reader_json_parameters(RunReader *reader, const Json *object) {
    StringList parameters = {0};
    JSON_EACH (member, json_type(object) == JSON_OBJECT ? object : NULL) {
        const Json *inner = json_count(member) == 1 ? json_get(member, "value") : NULL;
        const char *value = json_as_text(reader->scratch, inner ? inner : member);
        LIST_ADD(reader->arena, &parameters,
                 text_printf(reader->arena, "%s=%s", json_key(member), value));
    }
    strings_sort(&parameters);
    return parameters;
}

const char *reader_keep_string(RunReader *reader, const Json *object, const char *key) {
    const char *text = json_get_string(object, key);
    return text_is_empty(text) ? NULL : text_copy(reader->arena, text);
}

Reported reported_from_json(const Json *object, double unit_ns) {
    Reported reported = reported_nothing();
    reported.median = scaled(json_get_number(object, "median"), unit_ns);
    reported.mean = scaled(json_get_number(object, "mean"), unit_ns);
    reported.min = scaled(json_get_number(object, "min"), unit_ns);
    reported.max = scaled(json_get_number(object, "max"), unit_ns);
    reported.stddev = scaled(json_get_number(object, "stddev"), unit_ns);
    return reported;
}

void sample_set_exit(Sample *sample, double status) {
    if (!isnan(status)) {
        sample->exit = (int16_t)(status >= 0 && status <= INT16_MAX ? status : NO_EXIT);
        sample->failed |= status != 0;
    }
}

void sample_set_signal(Sample *sample, double signal) {
    if (signal >= 1) {
        sample->signal = (uint8_t)fmin(signal, UINT8_MAX);
        sample->exit = NO_EXIT;
        sample->failed = true;
    }
}
