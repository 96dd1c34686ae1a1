#include "tests/unit/unit.h"

#include "analysis/diagnosis.h"

/* A quiet machine on which the sides take 100 ns and `spread` more, by turns. */
static Checkup checkup_with_noise(double spread) {
    Checkup checkup = {.machine = {.cores = 4, .load = 0.2, .governor = "performance"},
                       .virtualisation = "none",
                       .clocks = {{"monotonic", 1, 20, 20}}};
    for (int round = 0; round < 80; round++) {
        LIST_ADD(test_arena, &checkup.noise[round % 2], 100);
        LIST_ADD(test_arena, &checkup.noise[1 - round % 2], 100 * (1 + spread));
    }
    return checkup;
}

static int faults(Diagnosis found) {
    return found.noisy + found.poor_clock + found.busy + found.governor_varies + found.turbo +
           found.guest;
}

static void a_quiet_machine_has_no_problems(void) {
    Checkup checkup = checkup_with_noise(0.01);
    CU_ASSERT(faults(diagnose(&checkup)) == 0);
}

static void wide_noise_is_a_problem(void) {
    Checkup checkup = checkup_with_noise(0.5);
    Diagnosis diagnosis = diagnose(&checkup);
    EXPECT_CLOSE(diagnosis.spread, 50.0 / 125, 1e-12);
    CU_ASSERT(diagnosis.noisy && faults(diagnosis) == 1);
}

static void each_fault_is_found_by_itself(void) {
    Checkup quiet = checkup_with_noise(0.01);
    Checkup checkups[] = {quiet, quiet, quiet, quiet, quiet};
    checkups[0].clocks[0].resolution_ns = 4e6;
    checkups[1].machine.load = 3;
    checkups[2].machine.governor = "powersave";
    checkups[3].turbo = "on";
    checkups[4].virtualisation = "container in a virtual machine";
    for (size_t i = 0; i < COUNT_OF(checkups); i++) {
        Diagnosis found = diagnose(&checkups[i]);
        bool flags[] = {found.poor_clock, found.busy, found.governor_varies, found.turbo,
                        found.guest};
        CU_ASSERT(flags[i] && faults(found) == 1);
    }
}

SUITE(test_diagnosis, TEST(a_quiet_machine_has_no_problems), TEST(wide_noise_is_a_problem),
      TEST(each_fault_is_found_by_itself));
