/* criterion.rs, as a program or through `cargo bench`. It refuses a flag that is given twice. */
#include "session/harnesses/recipe.h"

#include <string.h>

static const char *const valued_flags[] = {"-b",
                                           "-c",
                                           "-s",
                                           "--baseline",
                                           "--baseline-lenient",
                                           "--color",
                                           "--colour",
                                           "--confidence-level",
                                           "--format",
                                           "--load-baseline",
                                           "--measurement-time",
                                           "--noise-threshold",
                                           "--nresamples",
                                           "--output-format",
                                           "--plotting-backend",
                                           "--profile-time",
                                           "--sample-size",
                                           "--save-baseline",
                                           "--significance-level",
                                           "--warm-up-time",
                                           NULL};

/* Without --bench it only tests. Its older versions know no fractions of a second. */
static int prepare(const Workbench *bench, Suite typed, SuiteList *suites, Error *error) {
    if (cargo_harness.is_command(&typed.words)) {
        return cargo_compile(bench, typed, suites, error);
    }
    if (!suite_has_flag(&typed, WORDS("--bench"))) {
        suite_add(bench->arena, &typed, WORDS("--bench"));
    }
    Invocation trial = {bench->arena, typed};
    const char *output = NULL;
    invocation_remove(&trial, WORDS("--warm-up-time"));
    invocation_add(&trial, WORDS("--list", "--warm-up-time=0.5"));
    typed.takes_whole_seconds =
        bench->run(bench->context, &trial.suite, &output, IGNORED_ERROR) < 0;
    LIST_ADD(bench->arena, suites, typed);
    return 0;
}

/* A long name is printed without its end. */
static void choose_one(Invocation *invocation) {
    Arena *arena = invocation->arena;
    const char *name = invocation->only;
    bool is_cut = text_ends_with(name, "...");
    name = text_copy_part(arena, name, strlen(name) - (is_cut ? strlen("...") : 0));
    invocation_remove_filters(invocation, valued_flags);
    if (suite_has_flag(&invocation->suite, WORDS("--exact"))) {
        invocation_add(invocation, WORDS(name));
    } else {
        invocation_add(invocation, WORDS(text_printf(arena, "^%s%s", regex_literal(arena, name),
                                                     is_cut ? "" : "$")));
    }
}

static void measure(Invocation *invocation) {
    bool is_coarse = invocation->suite.takes_whole_seconds;
    invocation_suggest(invocation, WORDS("--warm-up-time", is_coarse ? "1" : "0.02"));
    invocation_suggest(invocation, WORDS("--measurement-time", is_coarse ? "1" : "0.05"));
    invocation_suggest(invocation, WORDS("--sample-size", "10"));
    invocation_suggest(invocation, WORDS("--nresamples", "1001"));
    if (!suite_has_flag(&invocation->suite, WORDS("-n", "--noplot"))) {
        invocation_add(invocation, WORDS("--noplot"));
    }
    if (invocation->only) {
        choose_one(invocation);
    }
    /* The user's own baselines stay as they are. */
    invocation->suite.variables.capacity = 0;
    LIST_ADD(invocation->arena, &invocation->suite.variables,
             text_printf(invocation->arena, "CRITERION_HOME=%s", invocation->folder));
}

static void list(Invocation *invocation) {
    invocation_add(invocation, WORDS("--list"));
}

/* "NAME: bench" or "NAME: benchmark". */
static const char *listed_name(Arena *arena, const char *line) {
    const char *colon = strrchr(line, ':');
    return colon && text_starts_with(colon, ": bench")
               ? text_copy_part(arena, line, (size_t)(colon - line))
               : NULL;
}

const Harness criterion_harness = {
    "criterion",
    .marks = WORDS("CRITERION_HOME", "Criterion Benchmark"),
    .signs = WORDS("*time: *[[]*[0-9] *s *[0-9] *s *[0-9] *s]*"),
    .prepare = prepare,
    .measure = measure,
    .can_run_one = always,
    .list = list,
    .listed_name = listed_name,
};
