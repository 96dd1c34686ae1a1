#include "tests/fuzz/fuzz.h"

#include "base/map.h"
#include "base/path.h"
#include "base/random.h"
#include "db/benchmarks.h"
#include "db/runs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fuzz_check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
        abort();
    }
}

char *fuzz_text(Arena *arena, const uint8_t *data, size_t size) {
    return text_copy_part(arena, (const char *)data, strnlen((const char *)data, size));
}

Source *fuzz_source(const uint8_t *data, size_t size) {
    Source *source = NULL;
    Error error;
    if (source_open_memory("input", data, size, &source, &error) == 0) {
        source_limit_bytes(source, 1 << 20);
    }
    return source;
}

Project fuzz_project(Arena *arena) {
    static Notebook *notebook;
    const char *folder = path_temporary_folder();
    if (!notebook) {
        Error error;
        Run *run = run_new(arena, "words", ROLE_MEASURED);
        run->label = "first";
        CHECK(db_open(path_join(arena, folder, random_uid(arena)), &notebook, &error) == 0);
        CHECK(db_insert_run(notebook, run, &error) == 0);
        CHECK(db_use_benchmark(notebook, &(Benchmark){run->benchmark}, &error) == 0);
    }
    return (Project){.arena = arena,
                     .folder = folder,
                     .root = folder,
                     .notebook = notebook,
                     .notebook_path = db_path(notebook)};
}

static void check_case(const Case *item) {
    CHECK((item->samples.count > 0) + case_is_summary(item) + (item->skipped != NULL) == 1);
    CHECK(!isinf(item->work) && !isinf(item->tick_ns) && !(item->tick_ns < 0));
    int32_t round = 0;
    EACH (sample, &item->samples) {
        CHECK(sample->round > round);
        round = sample->round;
        CHECK(sample->failed ||
              !isnan(series_value(case_series(item, metric_name(METRIC_WALL)), round)));
    }
    EACH (series, &item->series) {
        CHECK(!text_is_empty(series->metric->key));
        for (size_t i = 0; i < series->values.count; i++) {
            double value = series->values.items[i];
            CHECK(isfinite(value) && (value >= 0 || series->metric->origin == ORIGIN_COUNTER));
            CHECK(series_round(series, i) >= (i > 0 ? series_round(series, i - 1) : 1));
            CHECK(series_round(series, i) <= round);
        }
    }
}

void fuzz_timings(const uint8_t *data, size_t size, const TableOptions *options) {
    SCOPED_ARENA(arena);
    SCOPED_SOURCE(source);
    source = fuzz_source(data, size);
    Run *run = NULL;
    Error error = {0};
    if (!source || timings_read(&arena, source, options, &run, &error) < 0) {
        CHECK(!source || text_starts_with(error.message, "input"));
        return;
    }
    CHECK(run->cases.count > 0 && !text_is_empty(run->benchmark));
    Map names = {0};
    EACH (item, &run->cases) {
        CHECK(!text_is_empty(item->name) && !map_find(&names, item->name, NULL));
        map_put(&arena, &names, item->name, 0);
        check_case(item);
    }
}
