/* Google Benchmark. Of a flag that is given twice, the last counts. */
#include "session/harnesses/recipe.h"

static void measure(Invocation *invocation) {
    Arena *arena = invocation->arena;
    /* Before 1.8 a unit is refused, and from then on its lack is only remarked on. */
    invocation_suggest(invocation, WORDS("--benchmark_min_time=0.01"));
    invocation_add(invocation, WORDS(text_printf(arena, "--benchmark_out=%s", invocation->report),
                                     "--benchmark_out_format=json"));
    if (invocation->only) {
        invocation_add(invocation, WORDS(text_printf(arena, "--benchmark_filter=^%s$",
                                                     regex_literal(arena, invocation->only))));
    }
}

static void list(Invocation *invocation) {
    invocation_add(invocation, WORDS("--benchmark_list_tests=true"));
}

static const char *listed_name(Arena *arena, const char *line) {
    return *line ? text_copy(arena, line) : NULL;
}

const Harness google_harness = {
    "google",
    .marks = WORDS("benchmark_min_time", "RunSpecifiedBenchmarks", "libbenchmark_main.so"),
    .signs = WORDS("Benchmark * Time * CPU * Iterations*", "*\"cpu_scaling_enabled\": *",
                   "name,iterations,real_time,cpu_time,*"),
    .measure = measure,
    .report = REPORT_IN_FILE,
    .can_run_one = always,
    .list = list,
    .listed_name = listed_name,
};
