#include "base/words.h"

#include "base/buffer.h"
#include "base/text.h"

#include <string.h>

static const char blanks[] = " \t\n";
static const char operators[] = "|&;<>()`";
static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                            "_-+=./:,@%";

typedef struct {
    Arena *arena;
    StringList words;
    Buffer word;
    bool in_word;
    Quoting quoting;
    char needs_shell; /* the first character that only a shell can act on */
} Splitter;

static void end_word(Splitter *splitter) {
    if (splitter->in_word) {
        LIST_ADD(splitter->arena, &splitter->words, buffer_copy(splitter->arena, &splitter->word));
    }
    buffer_truncate(&splitter->word, 0);
    splitter->in_word = false;
}

static void note_shell_syntax(Splitter *splitter, const char *at) {
    bool bare = splitter->quoting == QUOTING_NONE;
    bool substitutes = *at == '`' || (*at == '$' && at[1] && !strchr(" \t\n\"", at[1]));
    bool special = strchr(operators, *at) || *at == '*' || (*at == '~' && !splitter->in_word);
    if (!splitter->needs_shell && (substitutes || (bare && special))) {
        splitter->needs_shell = *at;
    }
}

/* Takes the character at `at`, and returns how many it used. */
static size_t take(Splitter *splitter, const char *at) {
    Quoting quoting = splitter->quoting;
    size_t used = 1;
    if (*at == '\'' && quoting != QUOTING_DOUBLE) {
        splitter->quoting = quoting == QUOTING_SINGLE ? QUOTING_NONE : QUOTING_SINGLE;
    } else if (quoting == QUOTING_SINGLE) {
        buffer_add_char(&splitter->word, *at);
    } else if (*at == '"') {
        splitter->quoting = quoting == QUOTING_DOUBLE ? QUOTING_NONE : QUOTING_DOUBLE;
    } else if (*at == '\\' && at[1] == '\n') {
        return 2;
    } else if (*at == '\\' && at[1] && (quoting == QUOTING_NONE || strchr("\"\\$`", at[1]))) {
        buffer_add_char(&splitter->word, at[used++]);
    } else {
        note_shell_syntax(splitter, at);
        if (quoting == QUOTING_NONE && (strchr(blanks, *at) || strchr(operators, *at))) {
            end_word(splitter);
            return 1;
        }
        buffer_add_char(&splitter->word, *at);
    }
    splitter->in_word = true;
    return used;
}

static Splitter split(Arena *arena, const char *line, size_t length) {
    Splitter splitter = {.arena = arena};
    for (size_t i = 0; i < length;) {
        i += take(&splitter, line + i);
    }
    end_word(&splitter);
    buffer_release(&splitter.word);
    return splitter;
}

int words_split(Arena *arena, const char *line, StringList *words, Error *error) {
    Splitter splitter = split(arena, line, strlen(line));
    if (splitter.quoting != QUOTING_NONE) {
        error_set(error, ERROR_USAGE, "a quote is never closed in: %s", line);
        return FAIL_HINT(error, "close it, or put a backslash before it");
    }
    if (splitter.needs_shell) {
        error_set(error, ERROR_USAGE, "only a shell understands the '%c' in: %s",
                  splitter.needs_shell, line);
        return FAIL_HINT(error, "add --shell to time it through sh -c; "
                                "to feed a file with no shell, use --stdin FILE");
    }
    *words = splitter.words;
    return 0;
}

StringList words_mentioned(Arena *arena, const char *line) {
    return split(arena, line, strlen(line)).words;
}

const char *words_program(Arena *arena, const char *line) {
    StringList words = words_mentioned(arena, line);
    for (size_t i = 0; i < words.count; i++) {
        if (text_equal(words.items[i], "cd")) {
            i++;
        } else if (!strchr(words.items[i], '=') && !text_equal(words.items[i], "exec")) {
            return words.items[i];
        }
    }
    return NULL;
}

Quoting words_quoting_at(const char *line, size_t length) {
    SCOPED_ARENA(scratch);
    return split(&scratch, line, length).quoting;
}

const char *words_quote(Arena *arena, const char *word) {
    if (*word && word[strspn(word, plain)] == '\0') {
        return word;
    }
    return text_printf(arena, "'%s'", words_quote_within(arena, word, QUOTING_SINGLE));
}

const char *words_quote_within(Arena *arena, const char *value, Quoting quoting) {
    if (quoting == QUOTING_NONE) {
        return words_quote(arena, value);
    }
    SCOPED_BUFFER(quoted);
    for (; *value; value++) {
        if (quoting == QUOTING_SINGLE && *value == '\'') {
            buffer_add_text(&quoted, "'\\'");
        } else if (quoting == QUOTING_DOUBLE && strchr("\"\\$`", *value)) {
            buffer_add_char(&quoted, '\\');
        }
        buffer_add_char(&quoted, *value);
    }
    return buffer_copy(arena, &quoted);
}

const char *words_join(Arena *arena, const StringList *words) {
    StringList quoted = {0};
    EACH (word, words) {
        LIST_ADD(arena, &quoted, words_quote(arena, *word));
    }
    return strings_join(arena, &quoted, " ");
}
