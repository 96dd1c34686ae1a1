#include "measure/launcher.h"
#include "measure/plan.h"
#include "measure/ranges.h"
#include "measure/transcript.h"
#include "tests/unit/unit.h"

#include <linux/perf_event.h>
#include <math.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static Error error;

static const char *values_of(const char *text) {
    Parameter parameter;
    return parameter_parse(test_arena, "--param", text, &parameter, &error) < 0
               ? NULL
               : strings_join(test_arena, &parameter.values, " ");
}

static void parameters_expand_exactly(void) {
    EXPECT_TEXT(values_of("n=1..8:3"), "1 4 7");
    EXPECT_TEXT(values_of("n=-0.1..0.2:0.1"), "-0.1 0.0 0.1 0.2");
    EXPECT_TEXT(values_of("n=9223372036854775806..9223372036854775807"),
                "9223372036854775806 9223372036854775807");
    EXPECT_TEXT(values_of("path=../a,b\\,c,010"), "../a b,c 010");
    EXPECT_TEXT(values_of("n=1..9223372036854775808"), NULL);
    EXPECT_TEXT(values_of("n=1..5:0"), NULL);
    EXPECT_TEXT(values_of("n=1,1"), NULL);
}

static void only_declared_names_are_filled_and_only_once(void) {
    StringList values = text_split(test_arena, "n={m}|m=a b", '|');
    EXPECT_TEXT(plan_fill(test_arena, "{n} {print} {} {{m}}", &values, false),
                "{m} {print} {} {a b}");
    EXPECT_TEXT(plan_fill(test_arena, "${m} {m} \"{m}\"", &values, true), "${m} 'a b' \"a b\"");
}

static void feed(Transcript *transcript, const char *text, size_t piece) {
    OutputSink sink = transcript_sink(transcript);
    for (size_t at = 0, length = strlen(text); at < length; at += piece) {
        sink.take(sink.context, text + at, length - at < piece ? length - at : piece);
    }
}

static void a_path_is_replaced_wherever_the_output_is_cut(void) {
    const char *expected = "/home/a /scr /home/home\n/scratc";
    Hash hash = hash_start();
    hash_add(&hash, expected, strlen(expected));
    CLEANUP(transcript_release) Transcript transcript = {0};
    for (size_t piece = 1; piece < 50; piece++) {
        transcript_start(&transcript, (Window){0});
        transcript_replace(&transcript, "/scratch", "/home");
        feed(&transcript, "/scratch/a /scr /scratch/scratch\n/scratc", piece);
        EXPECT_TEXT(transcript_finish(&transcript).hex, hash_digest(&hash).hex);
    }
}

/* Long enough for the blocks to double, and unequal so that one side doubles once more. */
static void transcribe_lines(Transcript *transcript, Window window, int lines, int odd_line) {
    char line[1025] = "";
    memset(line, 'a', 1023);
    line[1023] = '\n';
    transcript_start(transcript, window);
    for (int i = 1; i <= lines; i++) {
        line[0] = i == odd_line ? 'b' : 'a';
        feed(transcript, line, sizeof line);
    }
}

static void the_parting_line_is_found_after_the_checkpoints_ran_out(void) {
    CLEANUP(transcript_release) Transcript before = {0};
    CLEANUP(transcript_release) Transcript after = {0};
    transcribe_lines(&before, (Window){0}, 130000, 0);
    transcribe_lines(&after, (Window){0}, 132000, 100001);
    CU_ASSERT(before.block_size < after.block_size);
    Window window = transcript_parting_window(&before, &after);
    transcribe_lines(&before, window, 101000, 0);
    transcribe_lines(&after, window, 101000, 100001);
    CU_ASSERT(text_starts_with(transcript_describe_parting(test_arena, &before, &after),
                               "line 100001 was \"aa"));
}

static bool may_count_events(void) {
    struct perf_event_attr event = {
        .size = sizeof event, .type = PERF_TYPE_SOFTWARE, .exclude_kernel = 1};
    int fd = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    return fd >= 0 && close(fd) == 0;
}

/* Few test machines have hardware counters, but software events take the same path. */
static void counters_cover_each_execution_and_its_children_alone(void) {
    const Counters faults = {PERF_TYPE_SOFTWARE, 1, {{PERF_COUNT_SW_PAGE_FAULTS_MIN, UINT32_MAX}}};
    Launch launch = {.program = "/bin/sh",
                     .folder = "/",
                     .counters = &faults,
                     .arguments =
                         text_split(test_arena, "sh|-c|/bin/true; /bin/true; /bin/true", '|')};
    CLEANUP(launcher_stop) Launcher *launcher = NULL;
    REQUIRE(launcher_start(&launcher, &error) == 0);
    for (int i = 0; i < 3; i++) {
        Execution execution;
        REQUIRE(launcher_run(launcher, &launch, &execution, &error) == 0);
        const double *metrics = execution.reading.metrics;
        EXPECT_CLOSE(metrics[METRIC_CYCLES],
                     may_count_events() ? metrics[METRIC_MINOR_FAULTS] : NAN, 0.3);
        EXPECT_CLOSE(metrics[METRIC_INSTRUCTIONS], NAN, 0);
    }
}

/* The first event is on both "kinds of core", so it counts double. The second is on one only. */
static void the_kinds_of_core_are_added_up_or_give_no_figure(void) {
    const uint64_t event = PERF_COUNT_SW_PAGE_FAULTS_MIN;
    const Counters twice = {PERF_TYPE_SOFTWARE, 2, {{event, event}, {event, UINT32_MAX}}};
    Launch launch = launcher_idle_launch(test_arena);
    launch.counters = &twice;
    CLEANUP(launcher_stop) Launcher *launcher = NULL;
    Execution execution;
    REQUIRE(launcher_start(&launcher, &error) == 0);
    REQUIRE(launcher_run(launcher, &launch, &execution, &error) == 0);
    const double *metrics = execution.reading.metrics;
    EXPECT_CLOSE(metrics[METRIC_CYCLES],
                 may_count_events() ? 2 * metrics[METRIC_MINOR_FAULTS] : NAN, 0.3);
    EXPECT_CLOSE(metrics[METRIC_INSTRUCTIONS], NAN, 0);
}

/* The layout of the number is that of linux/perf_event.h: 0xEEEEEEEE000000AA. */
static void a_hybrid_cpu_gets_an_event_for_each_kind_of_core(void) {
    Counters hybrid = counters_found_in(FIXTURES "/event_sources");
    CU_ASSERT(hybrid.core_kinds == 2);
    CU_ASSERT(hybrid.configs[0][0] == 0x400000000 && hybrid.configs[0][1] == 0x400000001);
    CU_ASSERT(hybrid.configs[1][0] == 0xa00000000 && hybrid.configs[1][1] == 0xa00000001);
    Counters plain = counters_found_in(FIXTURES);
    CU_ASSERT(plain.core_kinds == 1 && plain.configs[0][1] == PERF_COUNT_HW_INSTRUCTIONS);
}

SUITE(test_measure, TEST(the_kinds_of_core_are_added_up_or_give_no_figure),
      TEST(a_hybrid_cpu_gets_an_event_for_each_kind_of_core), TEST(parameters_expand_exactly),
      TEST(only_declared_names_are_filled_and_only_once),
      TEST(a_path_is_replaced_wherever_the_output_is_cut),
      TEST(the_parting_line_is_found_after_the_checkpoints_ran_out),
      TEST(counters_cover_each_execution_and_its_children_alone));
