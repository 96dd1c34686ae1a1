/* Google Benchmark's JSON: a row for each repetition, and rows of aggregates that are not samples.
 * A row that failed looks like a repetition that took no time. */
#include "import/timings/google_benchmark.h"

#include "base/quantity.h"

#include <math.h>
#include <string.h>

static bool matches(const Json *root) {
    return json_get(root, "context") && json_get(root, "benchmarks");
}

static void read_context(RunReader *reader, const Json *context) {
    Machine *machine = &reader->run->machine;
    machine->host = reader_keep_string(reader, context, "host_name");
    machine->cores = json_get_number(context, "num_cpus");
    machine->load = json_number(json_first(json_get(context, "load_avg")));
    reader_note_date(reader, json_get_string(context, "date"));
}

/* The aggregate that a row holds, or NULL. Files from before "run_type" mark one by a suffix, which
 * `*name` then loses. */
static const char *aggregate_of(RunReader *reader, const Json *row, const char **name) {
    static const char *const suffixes[] = {"mean", "median", "stddev", "cv", "BigO", "RMS", NULL};
    const char *type = json_get_string(row, "run_type");
    if (type && !text_equal(type, "aggregate")) {
        return NULL;
    }
    const char *mark = strrchr(*name, '_');
    if (!json_get(row, "run_name") && mark && text_is_one_of(mark + 1, suffixes)) {
        *name = text_copy_part(reader->scratch, *name, (size_t)(mark - *name));
        return mark + 1;
    }
    const char *aggregate = json_get_string(row, "aggregate_name");
    return type && !aggregate ? "" : aggregate;
}

double *google_aggregate(Reported *reported, const char *aggregate) {
    return text_equal(aggregate, "mean")     ? &reported->mean
           : text_equal(aggregate, "median") ? &reported->median
           : text_equal(aggregate, "stddev") ? &reported->stddev
           : text_equal(aggregate, "min")    ? &reported->min
           : text_equal(aggregate, "max")    ? &reported->max
                                             : NULL;
}

static int read_unit(RunReader *reader, const Json *row, double *unit_ns, Error *error) {
    const char *unit = json_get_string(row, "time_unit");
    *unit_ns = unit ? quantity_time_unit(unit) : 1;
    return *unit_ns > 0 ? 0 : READER_FAIL(reader, error, "unknown time_unit '%.40s'", unit);
}

/* Rates are over CPU time unless the name says otherwise; with threads it depends on the version.
 */
static void read_work(const Json *row, double unit_ns, Case *item) {
    bool by_clock = strstr(item->name, "/real_time") || strstr(item->name, "/manual_time");
    double seconds =
        json_get_number(row, by_clock ? "real_time" : "cpu_time") * unit_ns / SECOND_NS;
    double bytes = json_get_number(row, "bytes_per_second");
    double work = seconds * (bytes > 0 ? bytes : json_get_number(row, "items_per_second"));
    if (work > 0 && !(json_get_number(row, "threads") > 1)) {
        item->work = fabs(work - round(work)) < 1e-6 * work ? round(work) : work;
        item->work_unit = bytes > 0 ? NULL : "items";
    }
}

/* A user's counter is any other number in the row. */
static int read_counters(RunReader *reader, const Json *row, int32_t round, Case *item,
                         Error *error) {
    static const char *const not_counters[] = {"real_time",
                                               "iterations",
                                               "repetitions",
                                               "repetition_index",
                                               "threads",
                                               "family_index",
                                               "per_family_instance_index",
                                               NULL};
    const char *as_work = !(item->work > 0) ? NULL
                          : item->work_unit ? "items_per_second"
                                            : "bytes_per_second";
    const char *time_unit = json_get_string(row, "time_unit");
    JSON_EACH (member, row) {
        Counter counter = {json_key(member), NULL, round, json_number(member)};
        if (text_equal(counter.name, "cpu_time")) {
            counter.unit = time_unit ? time_unit : "ns";
        }
        if (!text_is_one_of(counter.name, not_counters) && !text_equal(counter.name, as_work)) {
            TRY(reader_add_counter(reader, item, counter, error));
        }
    }
    return 0;
}

static int read_failure(RunReader *reader, const Json *row, Case *item, Error *error) {
    bool skipped = json_is_true(json_get(row, "skipped"));
    const char *why = reader_keep_string(reader, row, skipped ? "skip_message" : "error_message");
    item->skipped = why ? why : skipped ? "skipped" : "failed";
    return skipped ? 0 : reader_add_failure(reader, item, error);
}

int google_case(RunReader *reader, const char *name, const char *instance, Case **item,
                Error *error) {
    size_t known = reader->run->cases.count;
    TRY(reader_keyed_case(reader, name, NULL, instance, item, error));
    if (reader->run->cases.count > known) {
        reader_parameters_from_name(reader, *item, name, ':');
    }
    return 0;
}

int google_finish(RunReader *reader, Error *error) {
    EACH (item, &reader->run->cases) {
        if (item->samples.count == 0 && !item->skipped) {
            TRY(reader_summarise(reader, item, *reader_summary(reader, item), error));
        }
    }
    return 0;
}

static int read_row(RunReader *reader, const Json *row, Error *error) {
    const Json *value = NULL;
    TRY(reader_member(reader, row, json_get(row, "run_name") ? "run_name" : "name", JSON_STRING,
                      &value, error));
    const char *name = json_string(value);
    const char *aggregate = aggregate_of(reader, row, &name);
    if (aggregate && !google_aggregate(&(Reported){0}, aggregate)) {
        return 0;
    }
    Case *item = NULL;
    SCOPED_ARENA(scratch);
    const char *instance =
        text_printf(&scratch, "%.17g %.17g", json_get_number(row, "family_index"),
                    json_get_number(row, "per_family_instance_index"));
    TRY(google_case(reader, name, instance, &item, error));
    if (json_is_true(json_get(row, "error_occurred")) || json_is_true(json_get(row, "skipped"))) {
        return read_failure(reader, row, item, error);
    }
    double unit_ns = 0;
    TRY(read_unit(reader, row, &unit_ns, error));
    if (aggregate) {
        Reported *reported = reader_summary(reader, item);
        *google_aggregate(reported, aggregate) = scaled(json_get_number(row, "real_time"), unit_ns);
        reported->n = json_get_number(row, "repetitions");
        bool stands_for_samples = item->samples.count == 0 && text_equal(aggregate, "mean");
        return stands_for_samples ? read_counters(reader, row, WHOLE_CASE, item, error) : 0;
    }
    TRY(reader_member(reader, row, "real_time", JSON_NUMBER, &value, error));
    read_work(row, unit_ns, item);
    TRY(reader_add_time(reader, item, scaled(json_number(value), unit_ns), error));
    return read_counters(reader, row, LIST_LAST(&item->samples)->round, item, error);
}

static int read_file(RunReader *reader, const Json *root, Error *error) {
    read_context(reader, json_get(root, "context"));
    const Json *rows = NULL;
    TRY(reader_member(reader, root, "benchmarks", JSON_ARRAY, &rows, error));
    JSON_EACH (row, rows) {
        TRY(read_row(reader, row, error));
    }
    reader->at = rows;
    return google_finish(reader, error);
}

const TimingFormat google_benchmark_format = {"google-benchmark", .matches_json = matches,
                                              .read_json = read_file};
