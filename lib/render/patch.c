#include "render/patch.h"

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
