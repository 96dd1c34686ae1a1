/* Catch2. It studies the clock for half a second at each start, so one invocation runs the whole
 * suite. Only test cases can be left out, and a benchmark's name starts with its test case's. */
#include "session/harnesses/recipe.h"

#include <string.h>

static void measure(Invocation *invocation) {
    Arena *arena = invocation->arena;
    invocation_suggest(invocation, WORDS("--benchmark-samples", "10"));
    invocation_suggest(invocation, WORDS("--benchmark-warmup-time", "10"));
    invocation_suggest(invocation, WORDS("--benchmark-no-analysis"));
    invocation_remove(invocation, WORDS("-r", "--reporter", "-o", "--out"));
    invocation_add(invocation, WORDS("--reporter", "xml", "--out", invocation->report));
    EACH (name, &invocation->unwanted) {
        const char *test_case = text_copy_part(arena, *name, strcspn(*name, "/"));
        if (!invocation_wants_prefix(invocation, text_printf(arena, "%s/", test_case)) &&
            !strpbrk(test_case, "*\"")) {
            invocation_add(invocation,
                           WORDS(text_printf(arena, "~\"%s\"",
                                             escape_with_backslashes(arena, test_case, "\\,["))));
        }
    }
}

const Harness catch2_harness = {
    "catch2",
    .marks = WORDS("--benchmark-no-analysis"),
    .signs = WORDS("benchmark name * samples * iterations *", "*<BenchmarkResults *"),
    .measure = measure,
    .report = REPORT_IN_FILE,
};
