#include "session/case_choice.h"

#include "session/harnesses/recipe.h"

bool case_is_chosen(const StringList *patterns, const char *name) {
    EACH (pattern, patterns) {
        if (text_matches(*pattern, name)) {
            return true;
        }
    }
    return patterns->count == 0;
}

const char *case_pattern_of(Arena *arena, const char *name) {
    return escape_with_backslashes(arena, name, "\\*?[");
}

int case_refuse_choice(const StringList *patterns, const StringList *names, Error *error) {
    SCOPED_ARENA(scratch);
    error_set(error, ERROR_USAGE, "--case: no case matches '%s'",
              strings_join(&scratch, patterns, "' or '"));
    return FAIL_HINT(error, "a pattern is a glob for a whole name: %s",
                     strings_summarise(&scratch, names, 8));
}

int plan_choose_cases(Arena *arena, Plan *plan, const StringList *patterns, Error *error) {
    if (definition_has_harness(plan->definition)) {
        return 0;
    }
    StringList others = {0};
    size_t kept = 0;
    EACH (item, &plan->cases) {
        if (case_is_chosen(patterns, item->name)) {
            plan->cases.items[kept++] = *item;
        } else {
            LIST_ADD(arena, &others, item->name);
        }
    }
    if (kept == 0) {
        return case_refuse_choice(patterns, &others, error);
    }
    plan->cases.count = kept;
    return 0;
}
