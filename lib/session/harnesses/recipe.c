#include "session/harnesses/recipe.h"

#include "base/buffer.h"
#include "base/path.h"

#include <string.h>

/* What follows the flag in this word: "" or "=VALUE"; NULL when it is none of them. */
static const char *after_flag(const char *word, const char *const *flags) {
    for (; *flags; flags++) {
        const char *rest = text_after(word, *flags);
        if (rest && (!*rest || *rest == '=')) {
            return rest;
        }
    }
    return NULL;
}

bool suite_has_flag(const Suite *suite, const char *const *flags) {
    SCOPED_ARENA(scratch);
    EACH (word, &suite->words) {
        /* A line for a shell is one word. */
        StringList pieces = text_split(&scratch, *word, ' ');
        EACH (piece, &pieces) {
            if (after_flag(*piece, flags)) {
                return true;
            }
        }
    }
    return false;
}

void suite_add(Arena *arena, Suite *suite, const char *const *words) {
    suite->words.capacity = 0; /* so that adding copies them */
    strings_add_words(arena, &suite->words, words);
}

void invocation_add(Invocation *invocation, const char *const *words) {
    suite_add(invocation->arena, &invocation->suite, words);
}

void invocation_suggest(Invocation *invocation, const char *const *words) {
    const char *flag = text_copy_part(invocation->arena, words[0], strcspn(words[0], "="));
    if (!suite_has_flag(&invocation->suite, WORDS(flag))) {
        invocation_add(invocation, words);
    }
}

void invocation_remove(Invocation *invocation, const char *const *flags) {
    StringList *words = &invocation->suite.words;
    StringList kept = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *rest = after_flag(words->items[i], flags);
        if (!rest) {
            LIST_ADD(invocation->arena, &kept, words->items[i]);
        }
        i += rest && !*rest;
    }
    *words = kept;
}

void invocation_remove_filters(Invocation *invocation, const char *const *valued) {
    StringList kept = {0};
    bool among_arguments = false;
    EACH (word, &invocation->suite.words) {
        if (!among_arguments || **word == '-' || text_is_one_of(word[-1], valued)) {
            LIST_ADD(invocation->arena, &kept, *word);
        }
        among_arguments |= text_equal(*word, "--bench");
    }
    invocation->suite.words = kept;
}

size_t words_find_verb(const StringList *words, const char *program, const char *verb) {
    bool after_program = false;
    for (size_t i = 0; i < words->count; i++) {
        if (after_program && text_equal(words->items[i], verb)) {
            return i + 1;
        }
        after_program |= text_equal(path_name(words->items[i]), program);
    }
    return 0;
}

const char *escape_with_backslashes(Arena *arena, const char *text, const char *special) {
    SCOPED_BUFFER(escaped);
    for (; *text; text++) {
        buffer_add_text(&escaped, strchr(special, *text) ? "\\" : "");
        buffer_add_char(&escaped, *text);
    }
    return buffer_copy(arena, &escaped);
}

/* Some dialects refuse a backslash before a closing bracket or brace, and none needs one. */
const char *regex_literal(Arena *arena, const char *text) {
    return escape_with_backslashes(arena, text, "\\^$.|?*+()[{");
}

bool invocation_wants_prefix(const Invocation *invocation, const char *prefix) {
    EACH (name, &invocation->wanted) {
        if (strncasecmp(*name, prefix, strlen(prefix)) == 0) {
            return true;
        }
    }
    return false;
}

bool always(const Suite *suite) {
    (void)suite;
    return true;
}
