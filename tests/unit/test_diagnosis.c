#include "tests/unit/unit.h"

#include "analysis/diagnosis.h"

/* A quiet machine on which the sides take 100 ns and `spread` more, by turns. */
static Checkup checkup_with_noise(double spread) {
    Checkup checkup = {.machine = {.cores = 4, .load = 0.2, .governor = "performance"},
                       .virtualisation = "none",
                       .clocks = {{"monotonic", 1, 20, 20}},
                       .has_counters = true};
    for (int round = 0; round < 80; round++) {
        LIST_ADD(test_arena, &checkup.noise[round % 2], 100);
        LIST_ADD(test_arena, &checkup.noise[1 - round % 2], 100 * (1 + spread));
    }
    return checkup;
}

static const char *topics(const Checkup *checkup) {
    Diagnosis diagnosis = diagnose(test_arena, checkup);
    StringList names = {0};
    EACH (problem, &diagnosis.problems) {
        LIST_ADD(test_arena, &names, problem->topic);
    }
    return strings_join(test_arena, &names, " ");
}

static void a_quiet_machine_has_no_problems(void) {
    Checkup checkup = checkup_with_noise(0.01);
    EXPECT_TEXT(topics(&checkup), "");
}

static void wide_noise_is_a_problem(void) {
    Checkup checkup = checkup_with_noise(0.5);
    Diagnosis diagnosis = diagnose(test_arena, &checkup);
    EXPECT_CLOSE(diagnosis.spread, 50.0 / 125, 1e-12);
    EXPECT_TEXT(topics(&checkup), "noise");
}

static void each_fault_is_named(void) {
    Checkup checkup = checkup_with_noise(0.01);
    checkup.clocks[0].resolution_ns = 4e6;
    checkup.machine.load = 3;
    checkup.machine.governor = "powersave";
    checkup.turbo = "on";
    checkup.virtualisation = "container in a virtual machine";
    checkup.has_counters = false;
    EXPECT_TEXT(topics(&checkup), "clock load governor turbo virtualisation counters");
}

SUITE(test_diagnosis, TEST(a_quiet_machine_has_no_problems), TEST(wide_noise_is_a_problem),
      TEST(each_fault_is_named));
