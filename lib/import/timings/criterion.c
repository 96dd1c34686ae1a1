/* criterion.rs's sample.json: the iterations and the total nanoseconds of each batch. The name and
 * the throughput are in the benchmark.json beside it. Its raw.csv has a row for each batch. */
#include "base/path.h"
#include "base/quantity.h"
#include "import/timings/tool_table.h"

#include <sys/stat.h>

static bool is_bare_pair(const Json *root) {
    return json_type(root) == JSON_ARRAY && json_count(root) == 2 &&
           json_type(json_first(json_first(root))) == JSON_NUMBER &&
           json_type(json_next(json_first(root))) == JSON_ARRAY;
}

static bool matches(const Json *root) {
    return (json_get(root, "iters") && json_get(root, "times")) || is_bare_pair(root);
}

/* NULL when there is none that can be read: the samples stand without it. */
static const Json *read_description(RunReader *reader) {
    const char *path = source_path(reader->source);
    if (!path) {
        return NULL;
    }
    path = path_join(reader->scratch, path_parent(reader->scratch, path), "benchmark.json");
    struct stat status;
    SCOPED_SOURCE(source);
    const Json *root = NULL;
    bool readable = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                    source_open(path, &source, IGNORED_ERROR) == 0 &&
                    json_read_results(reader->scratch, source, &root, IGNORED_ERROR) == 0;
    return readable ? root : NULL;
}

static int add_case(RunReader *reader, Case **item, Error *error) {
    const Json *description = read_description(reader);
    const char *name = reader_keep_string(reader, description, "full_id");
    TRY(reader_new_case(reader, name, NULL, item, error));
    reader->run->benchmark = name;
    const Json *throughput = json_first(json_get(description, "throughput"));
    if (text_equal(json_key(throughput), "Elements")) {
        (*item)->work = json_number(throughput);
        (*item)->work_unit = "elements";
    } else if (json_key(throughput) && text_starts_with(json_key(throughput), "Bytes")) {
        (*item)->work = json_number(throughput);
    } else {
        (*item)->work = json_get_number(throughput, "bytes"); /* of ElementsAndBytes */
    }
    return 0;
}

static int read_file(RunReader *reader, const Json *root, Error *error) {
    const Json *counts = json_first(root);
    const Json *totals = json_next(counts);
    if (!is_bare_pair(root)) {
        TRY(reader_member(reader, root, "iters", JSON_ARRAY, &counts, error));
        TRY(reader_member(reader, root, "times", JSON_ARRAY, &totals, error));
    }
    if (json_count(counts) != json_count(totals)) {
        return READER_FAIL(reader, error, "%zu counts of iterations but %zu times",
                           json_count(counts), json_count(totals));
    }
    Case *item = NULL;
    TRY(add_case(reader, &item, error));
    const Json *count = json_first(counts);
    JSON_EACH (total, totals) {
        TRY(reader_expect(reader, count, JSON_NUMBER, "the iterations", error));
        if (json_number(count) < 1) {
            return READER_FAIL(reader, error, "a batch has no iterations");
        }
        TRY(reader_expect(reader, total, JSON_NUMBER, "a time", error));
        TRY(reader_add_time(reader, item, json_number(total) / json_number(count), error));
        count = json_next(count);
    }
    return 0;
}

static int read_csv_row(ToolTable *table, Error *error) {
    static const char *const parts[] = {"group", "function", "value"};
    RunReader *reader = table->reader;
    SCOPED_BUFFER(name);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *part = tool_text(table, parts[i]);
        buffer_printf(&name, "%s%s", name.length > 0 && *part ? "/" : "", part);
    }
    Case *item = NULL;
    TRY(reader_case(reader, buffer_text(&name), NULL, &item, error));
    size_t column = tool_column(table, "sample_*");
    const char *unit = tool_text(table, "unit");
    if (*unit && quantity_time_unit(unit) == 0) {
        item->skipped = "it measures something other than time";
        return 0;
    }
    double total = 0;
    double count = 0;
    TRY(tool_time(table, column, tool_cell(table, column), *unit ? quantity_time_unit(unit) : 1,
                  &total, error));
    TRY(tool_number(table, tool_column(table, "iteration_count"), &count, error));
    TRY(tool_number(table, tool_column(table, "throughput_num"), &item->work, error));
    item->work_unit =
        text_equal(tool_text(table, "throughput_type"), "elements") ? "elements" : NULL;
    if (!(count >= 1)) {
        return READER_FAIL(reader, error, "a batch has no iterations");
    }
    return reader_add_time(reader, item, total / count, error);
}

static const ToolLayout csv_layout = {
    (const char *const[]){"function", "iteration_count", "sample_*", NULL},
    .read_row = read_csv_row};

static bool matches_csv(const char *line) {
    return tool_table_matches(&csv_layout, line);
}

static int read_csv(RunReader *reader, Error *error) {
    TRY(tool_table_read(reader, &csv_layout, NULL, error));
    reader_warn_of_twins(reader);
    return 0;
}

const TimingFormat criterion_csv_format = {"criterion-csv", .matches_line = matches_csv,
                                           .read_text = read_csv};
const TimingFormat criterion_format = {"criterion", .matches_json = matches,
                                       .read_json = read_file};
