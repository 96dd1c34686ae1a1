/* JMH. The warm-up stays the user's, since the JIT needs it. It refuses most flags given twice. */
#include "session/harnesses/recipe.h"

#include <string.h>

static bool is_command(const StringList *words) {
    EACH (word, words) {
        if (text_equal(*word, "org.openjdk.jmh.Main") || text_ends_with(*word, "benchmarks.jar") ||
            text_ends_with(*word, "jmh.jar")) {
            return true;
        }
    }
    return false;
}

static void measure(Invocation *invocation) {
    Arena *arena = invocation->arena;
    invocation_suggest(invocation, WORDS("-f", "1"));
    invocation_suggest(invocation, WORDS("-i", "1"));
    invocation_suggest(invocation, WORDS("-foe", "true")); /* else a failure is passed over */
    invocation_remove(invocation, WORDS("-rf", "-rff"));
    invocation_add(invocation, WORDS("-rf", "json", "-rff", invocation->report));
    EACH (name, &invocation->unwanted) {
        invocation_add(invocation,
                       WORDS("-e", text_printf(arena, "^%s$", regex_literal(arena, *name))));
    }
}

static void list(Invocation *invocation) {
    invocation_add(invocation, WORDS("-l"));
}

static const char *listed_name(Arena *arena, const char *line) {
    return strchr(line, '.') && !strchr(line, ' ') ? text_copy(arena, line) : NULL;
}

const Harness jmh_harness = {
    "jmh",
    is_command,
    .signs = WORDS("# JMH version: *", "Benchmark * Mode * Score *Units*"),
    .measure = measure,
    .report = REPORT_IN_FILE,
    .list = list,
    .listed_name = listed_name,
    .lists_families = true,
};
