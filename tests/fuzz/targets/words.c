/* Word splitting, quoting and the filling of {NAME}: quoted text always comes back as it was. */
#include "tests/fuzz/fuzz.h"

#include "base/words.h"
#include "measure/plan.h"

static void check_splits_into(Arena *arena, const char *line, const StringList *expected) {
    StringList words = {0};
    Error error;
    CHECK(words_split(arena, line, &words, &error) == 0 && strings_equal(&words, expected));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED_ARENA(arena);
    const char *text = fuzz_text(&arena, data, size);
    StringList words = {0};
    Error error;
    if (words_split(&arena, text, &words, &error) == 0 && words.count > 0) {
        check_splits_into(&arena, words_join(&arena, &words), &words);
    }
    words_mentioned(&arena, text);

    const char *value = text_printf(&arena, "n=%s", text);
    StringList values = {&value, 1};
    plan_fill(&arena, text, &values, true);
    const char *expected[] = {"a", text, text, text};
    check_splits_into(&arena, plan_fill(&arena, "a {n} '{n}' \"{n}\"", &values, true),
                      &(StringList){expected, COUNT_OF(expected)});
    return 0;
}
