#include "workspace/system_call.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* The most frequent come first. */
static const struct {
    const char *name;
    CallKind kind;
} known_calls[] = {
    {"openat", CALL_OPEN},      {"newfstatat", CALL_PROBE},  {"access", CALL_PROBE},
    {"statx", CALL_PROBE},      {"stat", CALL_PROBE},        {"lstat", CALL_PROBE},
    {"stat64", CALL_PROBE},     {"lstat64", CALL_PROBE},     {"fstatat64", CALL_PROBE},
    {"faccessat", CALL_PROBE},  {"faccessat2", CALL_PROBE},  {"open", CALL_OPEN},
    {"openat2", CALL_OPEN},     {"execve", CALL_EXECUTE},    {"execveat", CALL_EXECUTE},
    {"creat", CALL_WRITE},      {"truncate", CALL_WRITE},    {"unlink", CALL_WRITE},
    {"unlinkat", CALL_WRITE},   {"mkdir", CALL_WRITE},       {"mkdirat", CALL_WRITE},
    {"rmdir", CALL_WRITE},      {"chmod", CALL_WRITE},       {"fchmodat", CALL_WRITE},
    {"utimensat", CALL_WRITE},  {"rename", CALL_RENAME},     {"renameat", CALL_RENAME},
    {"renameat2", CALL_RENAME}, {"link", CALL_LINK},         {"linkat", CALL_LINK},
    {"symlink", CALL_SYMLINK},  {"symlinkat", CALL_SYMLINK}, {"chdir", CALL_ENTER},
    {"fchdir", CALL_ENTER},     {"clone", CALL_START},       {"clone3", CALL_START},
    {"fork", CALL_START},       {"vfork", CALL_START},       {"ptrace", CALL_DEBUG},
    {"connect", CALL_CONNECT},
};

const char *system_call_names(Arena *arena) {
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(known_calls); i++) {
        /* The mark lets strace pass over a call that this architecture lacks. */
        LIST_ADD(arena, &names, text_printf(arena, "?%s", known_calls[i].name));
    }
    return strings_join(arena, &names, ",");
}

static char read_escape(char **at) {
    static const char letters[] = "tnvfr";
    const char *letter = strchr(letters, **at);
    if (**at < '0' || **at > '7') {
        char plain = *(*at)++;
        return (char)(letter ? '\t' + (letter - letters) : plain);
    }
    int value = 0;
    for (int digits = 0; digits < 3 && **at >= '0' && **at <= '7'; digits++) {
        value = value * 8 + (*(*at)++ - '0');
    }
    return (char)value;
}

/* Decodes in place the text after the opening mark at `*at`, and moves past the closing one. */
static const char *read_quoted(char **at, char closing) {
    char *start = *at;
    char *into = start;
    char *from = start + 1;
    while (*from && *from != closing) {
        char character = *from++;
        *into++ = (char)(character == '\\' && *from ? read_escape(&from) : character);
    }
    *at = *from ? from + 1 : from;
    *into = '\0';
    return start;
}

static bool find_kind(const char *name, CallKind *kind) {
    for (size_t i = 0; i < COUNT_OF(known_calls); i++) {
        if (strcmp(known_calls[i].name, name) == 0) {
            *kind = known_calls[i].kind;
            return true;
        }
    }
    return false;
}

bool system_call_parse(char *line, SystemCall *call) {
    char *at = strchr(line, '(');
    if (!at) {
        return false;
    }
    *at++ = '\0';
    *call = (SystemCall){.flags = at};
    if (!find_kind(line, &call->kind)) {
        return false;
    }
    size_t count = 0;
    while (*at && !(*at == ')' && text_starts_with(at + 1 + strspn(at + 1, " "), "= "))) {
        if (*at == '<' && count < COUNT_OF(call->paths)) {
            call->paths[count].folder = read_quoted(&at, '>');
        } else if (*at == '"' && count < COUNT_OF(call->paths)) {
            call->paths[count++].name = read_quoted(&at, '"');
            call->flags = count == 1 ? at : call->flags;
        } else {
            at++;
        }
    }
    if (!*at) {
        return false;
    }
    *at = '\0';
    const char *answer = strchr(at + 1, '=') + 2;
    char *end = NULL;
    call->result = strtol(answer, &end, 0);
    call->failure = call->result < 0 ? end + strspn(end, " ") : NULL;
    return end != answer;
}
