/* Runs made from bare times, for the tests of comparisons. */
#ifndef TESTS_PAIRED_RUNS_H
#define TESTS_PAIRED_RUNS_H

#include "base/file.h"
#include "model/run.h"

#include <stdlib.h>

typedef struct {
    Run *before;
    Run *after;
} RunPair;

/* Two runs without cases, measured apart. */
static inline RunPair runs_apart(Arena *arena) {
    RunPair pair = {run_new(arena, "test", ROLE_MEASURED), run_new(arena, "test", ROLE_MEASURED)};
    pair.before->id = 1;
    pair.after->id = 2;
    return pair;
}

static inline RunPair runs_paired(Arena *arena, double alpha) {
    RunPair pair = runs_apart(arena);
    pair.before->role = ROLE_CONTROL;
    pair.before->session_id = pair.after->session_id = 1;
    pair.after->side = 1;
    pair.after->alpha = alpha;
    return pair;
}

static inline void add_time(Arena *arena, Case *item, double ns) {
    Reading reading = reading_of_time((int32_t)item->samples.count + 1, ns);
    case_add_reading(arena, item, &reading);
}

static inline NumberList numbers_in(Arena *arena, const char *text) {
    NumberList numbers = {0};
    for (;;) {
        char *end = NULL;
        double number = strtod(text, &end);
        if (end == text) {
            return numbers;
        }
        LIST_ADD(arena, &numbers, number);
        text = end;
    }
}

/* A file under tests/fixtures without its last line end; "" when it cannot be read. */
static inline const char *fixture_text(Arena *arena, const char *name) {
    SCOPED_BUFFER(contents);
    Error error;
    file_read(text_printf(arena, "%s/%s", FIXTURES, name), 1U << 20U, &contents, &error);
    return text_trim(arena, buffer_text(&contents));
}

#endif
