/* Runs every suite, or those whose names contain the first argument. */
#include "tests/unit/unit.h"

#include <CUnit/Basic.h>
#include <math.h>
#include <string.h>

#define ENTRY(name) extern CU_TestInfo name[]; /* NOLINT(bugprone-macro-parentheses) */
#include "suites.inc"
#undef ENTRY

static Arena arena;
Arena *const test_arena = &arena;

static void release_arena(void) {
    arena_release(&arena);
}

void expect_text(const char *actual, const char *expected, const char *file, unsigned line) {
    const char *told = text_printf(&arena, "got \"%s\", expected \"%s\"",
                                   actual ? actual : "(null)", expected ? expected : "(null)");
    CU_assertImplementation(text_equal(actual, expected), line, told, file, "", CU_FALSE);
}

void expect_close(double actual, double expected, double tolerance, const char *file,
                  unsigned line) {
    bool close = isnan(expected) ? isnan(actual) != 0
                                 : fabs(actual - expected) <= tolerance * fabs(expected);
    const char *told = text_printf(&arena, "got %.17g, expected %.17g", actual, expected);
    CU_assertImplementation(close, line, told, file, "", CU_FALSE);
}

int main(int argc, char **argv) {
    CU_SuiteInfo suites[] = {
#define ENTRY(name) {#name, NULL, NULL, NULL, release_arena, name},
#include "suites.inc"
#undef ENTRY
    };
    if (CU_initialize_registry() != CUE_SUCCESS) {
        return 1;
    }
    for (size_t i = 0; i < COUNT_OF(suites); i++) {
        CU_SuiteInfo one[] = {suites[i], CU_SUITE_INFO_NULL};
        if ((argc < 2 || strstr(suites[i].pName, argv[1])) &&
            CU_register_suites(one) != CUE_SUCCESS) {
            return 1;
        }
    }
    CU_basic_set_mode(CU_BRM_NORMAL);
    /* The run function reports success even after failed assertions. */
    bool passed = CU_basic_run_tests() == CUE_SUCCESS && CU_get_number_of_failure_records() == 0 &&
                  CU_get_number_of_tests_run() > 0;
    CU_cleanup_registry();
    return passed ? 0 : 1;
}
