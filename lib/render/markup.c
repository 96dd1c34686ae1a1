#include "render/markup.h"

#include <string.h>

void markup_write(const char *text, FILE *out) {
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    SCOPED_ARENA(scratch);
    for (text = terminal_harmless_lines(&scratch, text); *text; text++) {
        const char *found = strchr(special, *text);
        if (found) {
            fputs_unlocked(entities[found - special], out);
        } else {
            putc_unlocked(*text, out);
        }
    }
}

const char *markup_class(Tone tone) {
    static const char *const classes[] = {
        [TONE_PLAIN] = "",    [TONE_STRONG] = "strong", [TONE_FAINT] = "faint",
        [TONE_GOOD] = "good", [TONE_BAD] = "bad",       [TONE_DOUBTFUL] = "doubtful",
    };
    return classes[tone];
}

size_t markup_opening(const NodeList *blocks) {
    size_t count = 0;
    while (count < blocks->count && blocks->items[count]->kind != NODE_GROUP &&
           blocks->items[count]->kind != NODE_CHART) {
        count++;
    }
    return count;
}

int markup_heading_level(size_t depth) {
    return depth < 4 ? (int)depth + 2 : 6;
}

bool patch_recognise(const char *text) {
    return text_starts_with(text, "diff --git ") || text_starts_with(text, "--- ");
}

Tone patch_line_tone(PatchReader *reader, const char *line) {
    if (text_starts_with(line, "@@ ")) {
        reader->in_hunk = true;
        return TONE_FAINT;
    }
    if (text_starts_with(line, "diff ")) {
        reader->in_hunk = false;
    }
    if (!reader->in_hunk) {
        return TONE_STRONG;
    }
    return line[0] == '+' ? TONE_GOOD : line[0] == '-' ? TONE_BAD : TONE_PLAIN;
}
