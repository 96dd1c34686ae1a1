/* The loops of contrib/benchbook.h. Later code may rest on a loop, so only --case skips one. */
#include "session/harnesses/recipe.h"

static void measure(Invocation *invocation) {
    Arena *arena = invocation->arena;
    invocation->suite.variables.capacity = 0;
    LIST_ADD(arena, &invocation->suite.variables,
             text_printf(arena, "BENCHBOOK_SKIP_LOOPS=%s",
                         strings_join(arena, &invocation->unwanted, ";")));
}

const Harness benchbook_harness = {
    "benchbook",
    .marks = WORDS("e-6ns/op"),
    .measure = measure,
    .report = REPORT_AS_LOOPS,
};
