/* tests/unit/test_NAME.c ends with SUITE(test_NAME, TEST(one), TEST(another)); the build lists it.
 */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include "base/text.h"

#include <CUnit/CUnit.h>

#define TEST(function)                                                                             \
    { #function, function }
#define SUITE(name, ...) CU_TestInfo name[] = {__VA_ARGS__, CU_TEST_INFO_NULL}

/* Released after each test. */
extern Arena *const test_arena;

void expect_text(const char *actual, const char *expected, const char *file, unsigned line);
void expect_close(double actual, double expected, double tolerance, const char *file,
                  unsigned line);

/* These print both values when they fail. The tolerance is relative, and NaN is close to NaN. */
#define EXPECT_TEXT(actual, expected) expect_text((actual), (expected), __FILE__, __LINE__)
#define EXPECT_CLOSE(actual, expected, tolerance)                                                  \
    expect_close((actual), (expected), (tolerance), __FILE__, __LINE__)

/* Ends the test when the condition fails, in a way that static analysis can follow. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        bool holds = (condition);                                                                  \
        CU_assertImplementation(holds, __LINE__, #condition, __FILE__, "", CU_FALSE);              \
        if (!holds) {                                                                              \
            return;                                                                                \
        }                                                                                          \
    } while (0)

#endif
