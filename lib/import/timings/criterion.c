/* criterion.rs's sample.json: the iterations and the total nanoseconds of each batch. The name and
 * the throughput are in the benchmark.json beside it. */
#include "base/path.h"
#include "import/timings/reader.h"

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
    Error ignored;
    bool readable = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                    source_open(path, &source, &ignored) == 0 &&
                    json_read(reader->scratch, source, &root, &ignored) == 0;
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

const TimingFormat criterion_format = {"criterion", .matches_json = matches,
                                       .read_json = read_file};
