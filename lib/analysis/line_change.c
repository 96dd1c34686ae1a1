#include "analysis/line_change.h"

#include "base/map.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

static double size_of(const LineChange *line) {
    return fabs(line->amounts[1] - line->amounts[0]);
}

static int larger_first(const void *left, const void *right) {
    return (size_of(left) < size_of(right)) - (size_of(left) > size_of(right));
}

static Map files_without_text(Arena *arena, const ProfileChange *change, double least) {
    Map files = {0};
    for (size_t side = 0; side < 2; side++) {
        EACH (line, &change->sides[side]->lines) {
            if (!line->text && line->self * change->sides[side]->total >= least) {
                map_put(arena, &files, line->file, 0);
            }
        }
    }
    return files;
}

static LineChanges match_lines(Arena *arena, const ProfileChange *change, double least) {
    Map left_out = files_without_text(arena, change, least);
    Map places = {0};
    LineChanges all = {0};
    for (size_t side = 0; side < 2; side++) {
        EACH (line, &change->sides[side]->lines) {
            if (!line->text || map_find(&left_out, line->file, NULL)) {
                continue;
            }
            const char *key = text_printf(arena, "%s\n%s", line->file, line->text);
            size_t place = all.count;
            map_find(&places, key, &place);
            if (place >= all.count) {
                map_put(arena, &places, key, place);
                LIST_ADD(arena, &all, (LineChange){0});
            }
            LineChange *match = &all.items[place];
            match->sides[side] = match->sides[side] ? match->sides[side] : line;
            match->amounts[side] += round(line->self * change->sides[side]->total);
        }
    }
    return all;
}

LineChanges line_changes(Arena *arena, const ProfileChange *change) {
    LineChanges largest = {0};
    if (change->evidence != EVIDENCE_COUNTED) {
        return largest;
    }
    SCOPED_ARENA(scratch);
    double least = fmax(LEAST_CHANGE_SHOWN * fmax(change->total.before, change->total.after), 1);
    LineChanges all = match_lines(&scratch, change, least);
    EACH (line, &all) {
        if (size_of(line) >= least) {
            LIST_ADD(arena, &largest, *line);
        }
    }
    if (largest.count > 1) {
        qsort(largest.items, largest.count, sizeof(LineChange), larger_first);
    }
    return largest;
}
