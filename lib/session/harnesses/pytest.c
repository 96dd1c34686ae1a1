/* pytest-benchmark. It is slow to start, so one invocation runs the whole suite. */
#include "base/path.h"
#include "session/harnesses/recipe.h"

#include <string.h>

static bool is_command(const StringList *words) {
    EACH (word, words) {
        if (text_is_one_of(path_name(*word), WORDS("pytest", "pytest-3", "py.test", "py.test-3"))) {
            return true;
        }
    }
    return false;
}

static void measure(Invocation *invocation) {
    Arena *arena = invocation->arena;
    invocation_suggest(invocation, WORDS("--benchmark-only"));
    invocation_suggest(invocation, WORDS("--benchmark-max-time=0.05"));
    invocation_remove(invocation, WORDS("--benchmark-json"));
    invocation_add(invocation,
                   WORDS(text_printf(arena, "--benchmark-json=%s", invocation->report)));
    EACH (name, &invocation->unwanted) {
        /* It leaves out all that start so. */
        if (!invocation_wants_prefix(invocation, *name)) {
            invocation_add(invocation, WORDS(text_printf(arena, "--deselect=%s", *name)));
        }
    }
}

static void list(Invocation *invocation) {
    invocation_add(invocation, WORDS("--collect-only", "--verbosity=-1"));
}

static const char *listed_name(Arena *arena, const char *line) {
    return strstr(line, "::") ? text_copy(arena, line) : NULL;
}

const Harness pytest_harness = {
    "pytest",
    is_command,
    .signs = WORDS("*Name (time in *s) *"),
    .measure = measure,
    .report = REPORT_IN_FILE,
    .list = list,
    .listed_name = listed_name,
};
