/* Folded stacks: "root;caller;leaf WEIGHT".
 * - Frames can hold blanks, and end in a mark such as "_[k]".
 * - Weights have no unit, and can be fractions.
 * - A differential file has two weights, before and after, on every line. */
#include "import/profiles/formats.h"

#include "base/quantity.h"

#include <string.h>

static bool is_stack(const char *line) {
    line = skip_blanks(line);
    return *line != '\0' && *line != '#';
}

/* The length of the text before the weight that ends its first `length` bytes; 0 without one. */
static size_t before_weight(const char *line, size_t length, double *weight) {
    while (length > 0 && strchr(" \t", line[length - 1])) {
        length--;
    }
    size_t start = length;
    while (start > 0 && !strchr(" \t", line[start - 1])) {
        start--;
    }
    bool found = quantity_scan(line + start, weight) == line + length && *weight >= 0;
    return found ? start : 0;
}

static bool recognises(const StringList *head) {
    bool first = true;
    EACH (line, head) {
        double weight;
        if (is_stack(*line)) {
            bool weighed = before_weight(*line, strlen(*line), &weight) > 0;
            if (weighed ? strchr(*line, ';') != NULL : first) {
                return weighed;
            }
            first = false;
        }
    }
    return false;
}

static bool is_differential(const StringList *head) {
    size_t stacks = 0;
    for (size_t i = 0; i < head->count; i++) {
        const char *line = head->items[i];
        double weight;
        if (is_stack(line)) {
            if (before_weight(line, before_weight(line, strlen(line), &weight), &weight) == 0) {
                return i + 1 == head->count && stacks > 1; /* the last may be cut */
            }
            stacks++;
        }
    }
    return stacks > 1;
}

static int add_frame(Tally *tally, char *frame, Error *error) {
    text_trim_end(frame);
    size_t length = strlen(frame);
    if (length > 4 && text_starts_with(frame + length - 4, "_[") && frame[length - 1] == ']') {
        frame[length - 4] = '\0';
    }
    return tally_frame(tally, skip_blanks(frame), error);
}

static int read_stack(Tally *tally, char *line, bool differential, Error *error) {
    double weight = 0;
    double earlier;
    size_t length = before_weight(line, strlen(line), &weight);
    length = differential ? before_weight(line, length, &earlier) : length;
    if (length == 0 && source_line_is_unended(tally->source)) {
        return tally_cut_off(tally, "its last stack has no weight", error);
    }
    if (length == 0) {
        SOURCE_FAIL(tally->source, error, "this stack does not end in a weight of 0 or more");
        return FAIL_HINT(error, "a line of folded stacks looks like \"main;solve;lookup 42\"");
    }
    line[length] = '\0';
    for (size_t at = length; at > 0; at--) {
        if (line[at - 1] == ';') {
            line[at - 1] = '\0';
            if (*skip_blanks(line + at) != '\0') {
                TRY(add_frame(tally, line + at, error));
            }
        }
    }
    TRY(add_frame(tally, line, error));
    return tally_end_stack(tally, weight, error);
}

static int read_folded(Tally *tally, const StringList *head, Error *error) {
    bool differential = is_differential(head);
    if (differential) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "each stack has two weights; the second was used");
    }
    tally->metric = "weight";
    tally->has_graph = true;
    for (;;) {
        char *line;
        TRY(source_read_line(tally->source, &line, error));
        if (!line) {
            return 0;
        }
        if (is_stack(line)) {
            TRY(read_stack(tally, line, differential, error));
            tally_doubt_end(tally); /* a weight of 8 may be what is left of 82 */
        }
    }
}

const ProfileFormat folded_format = {"folded", recognises, read_folded};
