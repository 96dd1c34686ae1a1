#include "model/secrets.h"

#include "base/buffer.h"
#include "base/words.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_IN_OUTPUT = 4,
    SHORTEST_DISTINCT = 6,
    LONGEST_ORDINARY_WORD = 15,
    SHORTEST_TOKEN = 16,
};

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define ALPHANUMERIC LOWER "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static bool matches_any(const char *const *patterns, const char *text) {
    while (*patterns && fnmatch(*patterns, text, FNM_CASEFOLD) != 0) {
        patterns++;
    }
    return *patterns != NULL;
}

bool name_marks_secret(const char *name) {
    const char *const *marks =
        WORDS("*token", "*token[_.0-9-]*", "*passw*", "*passphrase*", "*secret*", "*credential*",
              "*apikey*", "*accesskey*", "*privatekey*", "*api[_-]key*", "*access[_-]key*",
              "*private[_-]key*", "key", "*[_.-]key", "pass", "*[_.-]pass", "*[_-]pwd", "*[_-]pw",
              "*[_-]pat", "auth", "*[_.-]auth", "*authorization", "*cookie", "*_dsn", "*_jwt");
    const char *const *only_about_one =
        WORDS("*_size", "*_count", "*_len", "*_length", "*_limit", "*_bits", "*_file", "*_path",
              "*_dir", "*sort_key", "*cache_key", "*public_key");
    return matches_any(marks, name) && !matches_any(only_about_one, name);
}

static bool holds_token(const char *text, const char *prefix) {
    for (const char *at = text; (at = strstr(at, prefix)); at++) {
        if ((at == text || !isalnum((unsigned char)at[-1])) &&
            strspn(at + strlen(prefix), ALPHANUMERIC "_-") >= SHORTEST_TOKEN) {
            return true;
        }
    }
    return false;
}

static bool holds_url_with_password(const char *text) {
    for (const char *at = text; (at = strstr(at, "://")); at++) {
        const char *user = at + strlen("://");
        size_t length = strcspn(user, "@/ \t\n\"'");
        const char *colon = memchr(user, ':', length);
        if (user[length] == '@' && colon && !strchr("@${", colon[1])) {
            return true;
        }
    }
    return false;
}

bool text_holds_credential(const char *text) {
    static const char *const prefixes[] = {
        "AKIA",   "ASIA",  "ghp_",  "gho_",  "ghs_", "ghu_",     "github_pat_",
        "glpat-", "xoxb-", "xoxp-", "sk-",   "hf_",  "sk_live_", "AIza",
        "npm_",   "pypi-", "eyJ",   "ya29.", "hvs.", "Bearer ",  "AGE-SECRET-KEY-",
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (holds_token(text, prefixes[i])) {
            return true;
        }
    }
    return strstr(text, "PRIVATE KEY-----") || strstr(text, "PRIVATE KEY BLOCK-----") ||
           strstr(text, "PuTTY-User-Key-File") || holds_url_with_password(text);
}

static const char *name_of(Arena *arena, const char *variable) {
    return text_copy_part(arena, variable, strcspn(variable, "="));
}

/* With the spellings that it has inside a shell's quotes. */
static void add_form(Arena *arena, Secrets *secrets, Secret form) {
    const char *spellings[] = {text_copy(arena, form.text),
                               words_quote_within(arena, form.text, QUOTING_SINGLE),
                               words_quote_within(arena, form.text, QUOTING_DOUBLE)};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (i == 0 || !text_equal(spellings[i], form.text)) {
            LIST_ADD(arena, &secrets->forms, (Secret){spellings[i], form.mask, form.hiding});
            secrets->starts_one[(unsigned char)spellings[i][0]] = true;
        }
    }
}

static void add_value(Arena *arena, Secrets *secrets, const char *name, const char *value) {
    size_t length = strlen(value);
    bool is_ordinary = length < SHORTEST_DISTINCT ||
                       (length <= LONGEST_ORDINARY_WORD && strspn(value, LOWER) == length);
    /* A short number also turns up inside hashes and uids. */
    bool is_number = length < SHORTEST_TOKEN && strspn(value, "0123456789abcdef") == length;
    Hiding hiding = is_ordinary ? HIDE_IN_OUTPUT : is_number ? HIDE_AS_WORD : HIDE_ANYWHERE;
    if (length >= SHORTEST_IN_OUTPUT) {
        add_form(arena, secrets, (Secret){value, text_printf(arena, "{env:%s}", name), hiding});
    }
}

static void add_variable(Arena *arena, Secrets *secrets, const char *name, const char *value) {
    SCOPED_ARENA(scratch);
    bool is_placeholder = value[0] == '{' && text_equal(value + strcspn(value, "}\""), "}");
    const char *variable = text_printf(&scratch, "%s=%s", name, value);
    if (!*value || is_placeholder || map_find(&secrets->variables, variable, NULL) ||
        !(name_marks_secret(name) || text_holds_credential(value))) {
        return;
    }
    map_put(arena, &secrets->variables, variable, 0);
    const char *mask = text_printf(arena, "%s={env:%s}", name, name);
    add_form(arena, secrets, (Secret){variable, mask, HIDE_AS_WORD});
    add_value(arena, secrets, name, value);
    /* Messages indent each line, and keep only the last few. */
    StringList lines = text_split(&scratch, value, '\n');
    for (size_t i = 0; lines.count > 1 && i < lines.count; i++) {
        add_value(arena, secrets, name, text_trim(&scratch, lines.items[i]));
    }
}

void secrets_add(Arena *arena, Secrets *secrets, const Definition *definition) {
    if (!definition) {
        return;
    }
    SCOPED_ARENA(scratch);
    EACH (variable, &definition->values[SETTING_ENV]) {
        const char *name = name_of(&scratch, *variable);
        const char *equals = strchr(*variable, '=');
        const char *value = equals ? equals + 1 : getenv(name);
        if (value) {
            add_variable(arena, secrets, name, value);
        }
    }
}

/* The longest that starts at `at`, so that no end of it is left behind; or NULL. */
static const Secret *form_at(const Secrets *secrets, const char *text, const char *at,
                             bool in_output) {
    const Secret *longest = NULL;
    EACH (form, &secrets->forms) {
        const char *end = text_after(at, form->text);
        if (!end || (form->hiding == HIDE_IN_OUTPUT && !in_output)) {
            continue;
        }
        bool is_word =
            (at == text || !isalnum((unsigned char)at[-1])) && !isalnum((unsigned char)*end);
        if ((is_word || form->hiding == HIDE_ANYWHERE) &&
            (!longest || strlen(form->text) > strlen(longest->text))) {
            longest = form;
        }
    }
    return longest;
}

const char *secrets_mask_text(Arena *arena, const Secrets *secrets, const char *text) {
    if (!text || secrets->forms.count == 0) {
        return text;
    }
    SCOPED_BUFFER(masked);
    const char *output = strstr(text, COMMAND_SAID);
    const char *copied = text;
    for (const char *at = text; *at;) {
        const Secret *form = secrets->starts_one[(unsigned char)*at]
                                 ? form_at(secrets, text, at, output && at > output)
                                 : NULL;
        if (form) {
            buffer_add(&masked, copied, (size_t)(at - copied));
            buffer_add_text(&masked, form->mask);
            copied = at += strlen(form->text);
        } else {
            at++;
        }
    }
    return copied == text ? text : text_printf(arena, "%s%s", buffer_text(&masked), copied);
}

Definition secrets_mask_definition(Arena *arena, const Secrets *secrets,
                                   const Definition *definition) {
    Definition masked = {0};
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        EACH (value, &definition->values[setting]) {
            const char *text = secrets_mask_text(arena, secrets, *value);
            if (setting == SETTING_ENV && text != *value) {
                text = name_of(arena, *value);
            }
            LIST_ADD(arena, &masked.values[setting], text);
        }
    }
    return masked;
}
