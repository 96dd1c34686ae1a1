#include "vcs/patch.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    MOST_BINARY_BYTES = 64 << 20
};

static const char file_start[] = "diff --git ";

static const char *next_line(const char *at, const char *end) {
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    return line_end ? line_end + 1 : end;
}

static bool line_starts(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

/* What follows `prefix` on the first line that starts with it, or NULL. */
static const char *find_line(const PatchPart *part, const char *prefix) {
    const char *end = part->start + part->length;
    for (const char *at = part->start; at < end; at = next_line(at, end)) {
        if (line_starts(at, end, prefix)) {
            return at + strlen(prefix);
        }
    }
    return NULL;
}

static char *rest_of_line(Arena *arena, const PatchPart *part, const char *at) {
    size_t length = (size_t)(next_line(at, part->start + part->length) - at);
    return text_copy_part(arena, at, length - (length > 0 && at[length - 1] == '\n'));
}

/* git writes an unusual name as a C string. NULL when it does not start with `side`. */
static const char *read_name(Arena *arena, const char *text, const char *side) {
    if (*text != '"') {
        return text_after(text, side);
    }
    static const char letters[] = "abtnvfr";
    char *name = text_copy(arena, text);
    char *to = name;
    for (const char *at = text + 1; *at && *at != '"'; at++) {
        if (*at != '\\' || !at[1]) {
            *to++ = *at;
        } else if (strspn(++at, "01234567") >= 3) {
            *to++ = (char)((at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0'));
            at += 2;
        } else {
            const char *letter = strchr(letters, *at);
            *to++ = (char)(letter ? '\a' + (letter - letters) : *at);
        }
    }
    *to = '\0';
    return text_after(name, side);
}

/* Names may hold blanks, so each blank is tried as the one between them. */
static bool read_names(Arena *arena, PatchPart *part) {
    const char *line = rest_of_line(arena, part, part->start + strlen(file_start));
    size_t readings = 0;
    for (const char *blank = line; (blank = strchr(blank, ' ')); blank++) {
        const char *path = read_name(arena, blank + 1, "b/");
        const char *old_path =
            path ? read_name(arena, text_copy_part(arena, line, (size_t)(blank - line)), "a/")
                 : NULL;
        if (old_path) {
            part->old_path = old_path;
            part->path = path;
            readings++;
        }
        if (old_path && text_equal(old_path, path)) {
            return true;
        }
    }
    return readings == 1;
}

static void read_header(Arena *arena, PatchPart *part) {
    if (!read_names(arena, part)) {
        *part = (PatchPart){PART_UNREADABLE, part->start, part->length};
        return;
    }
    part->is_new = find_line(part, "new file mode ") || !text_equal(part->old_path, part->path);
    part->is_deleted = find_line(part, "deleted file mode ") != NULL;
    const char *ids = find_line(part, "index ");
    const char *dots = ids ? strstr(rest_of_line(arena, part, ids), "..") : NULL;
    size_t digits = dots ? strspn(dots + 2, "0123456789abcdef") : 0;
    part->blob = digits > 0 ? text_copy_part(arena, dots + 2, digits) : NULL;
}

static PatchPartKind kind_of_line(const char *at, const char *end) {
    if (line_starts(at, end, file_start)) {
        return PART_FILE;
    }
    return *at == '#' || line_starts(at, end, "Submodule ") ? PART_REMARK : PART_UNREADABLE;
}

PatchParts patch_split(Arena *arena, const char *patch, size_t length) {
    PatchParts parts = {0};
    const char *end = patch + length;
    for (const char *at = patch; at < end; at = next_line(at, end)) {
        PatchPartKind kind = kind_of_line(at, end);
        const PatchPart *last = parts.count > 0 ? LIST_LAST(&parts) : NULL;
        /* What looks like a comment after the first lines is some file's text. */
        bool is_comment = *at == '#' && (!last || last->start[0] == '#');
        kind = *at == '#' && !is_comment ? PART_UNREADABLE : kind;
        if (kind != PART_UNREADABLE || !last || last->kind == PART_REMARK) {
            LIST_ADD(arena, &parts, (PatchPart){kind, at});
        }
        LIST_LAST(&parts)->length += (size_t)(next_line(at, end) - at);
    }
    EACH (part, &parts) {
        if (part->kind == PART_FILE) {
            read_header(arena, part);
        }
    }
    return parts;
}

/* After a letter that gives their number, each five digits of base 85 are four bytes. */
static bool add_binary_line(const char *line, size_t length, Buffer *packed) {
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                 "!#$%&()*+-;<=>?@^_`{|}~";
    for (size_t at = 1; at + 5 <= length; at += 5) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 5; i++) {
            const char *digit = memchr(digits, line[i], sizeof digits - 1);
            if (!digit) {
                return false;
            }
            group = group * 85 + (uint32_t)(digit - digits);
        }
        for (int shift = 24; shift >= 0; shift -= 8) {
            buffer_add_char(packed, (char)(group >> shift));
        }
    }
    return true;
}

static bool add_binary(const char *at, const char *end, Buffer *contents) {
    SCOPED_ARENA(scratch);
    const char *first = text_copy_part(&scratch, at, (size_t)(next_line(at, end) - at));
    const char *number = text_after(first, "literal ");
    uLongf size = number ? strtoul(number, NULL, 10) : 0;
    if (!number || size > MOST_BINARY_BYTES) {
        return false;
    }
    SCOPED_BUFFER(packed);
    for (at = next_line(at, end); at < end && *at != '\n'; at = next_line(at, end)) {
        if (!add_binary_line(at, (size_t)(next_line(at, end) - at), &packed)) {
            return false;
        }
    }
    buffer_reserve(contents, size);
    bool whole =
        uncompress((Bytef *)contents->data, &size, (Bytef *)packed.data, packed.length) == Z_OK;
    contents->length = whole ? size : 0;
    return whole;
}

bool patch_part_contents(const PatchPart *part, Buffer *contents) {
    const char *end = part->start + part->length;
    const char *binary = find_line(part, "GIT binary patch\n");
    const char *hunk = find_line(part, "@@ ");
    SCOPED_BUFFER(bytes);
    if (binary && !add_binary(binary, end, &bytes)) {
        return false;
    }
    for (const char *at = hunk; at && at < end; at = next_line(at, end)) {
        buffer_add(&bytes, at + 1, (size_t)(next_line(at, end) - at) - 1);
    }
    /* Without them, UTF-16 reads as plain text. */
    for (size_t i = 0; i < bytes.length; i++) {
        if (bytes.data[i]) {
            buffer_add_char(contents, bytes.data[i]);
        }
    }
    return true;
}
