/* A line is "NAME TIME [CALLS]" or "NAME TIME/op". It is read from the right, so a name can hold
 * blanks and digits. Lines of one name add up; the times of a loop are averaged. */
#include "measure/regions.h"

#include "base/map.h"
#include "base/quantity.h"
#include "model/region.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    MOST_REGIONS = 1000, /* in a case */
    LONGEST_LINE = 4096,
};

static const double LARGEST_FIGURE = 1e18;
static const char WARNING_CODE[] = "bad-region";

typedef struct {
    const char *name;
    double ns;
    double calls; /* 0 for more time in a call that was counted before */
    bool is_loop;
} Line;

typedef struct {
    Arena *arena;
    Arena *scratch;
    Case *item;
    int32_t round;
    Map indexes;
    size_t lines[MOST_REGIONS]; /* of each region, in this execution */
    double calls[MOST_REGIONS];
} Reader;

/* Cuts the last word off `text`; NULL when nothing stands before it. */
static char *take_last_word(char *text) {
    char *word = text + strlen(text);
    while (word > text && !isspace((unsigned char)word[-1])) {
        word--;
    }
    if (word == text) {
        return NULL;
    }
    word[-1] = '\0';
    text_trim_end(text);
    return word;
}

static bool parse_line(char *text, Line *line) {
    *line = (Line){.name = text, .calls = 1};
    char *word = take_last_word(text);
    if (word && strspn(word, "0123456789") == strlen(word)) {
        if (!quantity_scan(word, &line->calls)) {
            return false;
        }
        word = take_last_word(text);
    } else if (word && text_ends_with(word, "/op")) {
        word[strlen(word) - strlen("/op")] = '\0';
        line->is_loop = true;
    }
    const char *unit = word ? quantity_scan(word, &line->ns) : NULL;
    if (!unit || quantity_time_unit(unit) == 0) {
        return false;
    }
    line->ns *= quantity_time_unit(unit);
    return !signbit(line->ns) && line->ns <= LARGEST_FIGURE && line->calls <= LARGEST_FIGURE;
}

static void add_region(Reader *reader, const char *name) {
    const char *last = strrchr(name, REGION_SEPARATOR);
    Region region = {.name = text_copy(reader->arena, name)};
    if (last && last > name) {
        region.parent = text_copy_part(reader->arena, name, (size_t)(last - name));
    }
    map_put(reader->scratch, &reader->indexes, name, reader->item->regions.count);
    LIST_ADD(reader->arena, &reader->item->regions, region);
}

/* Returns why the line cannot be used, or NULL. */
static const char *add_line(Reader *reader, const Line *line) {
    size_t index = reader->item->regions.count;
    if (!map_find(&reader->indexes, line->name, &index) && index < MOST_REGIONS) {
        add_region(reader, line->name);
    }
    if (index >= MOST_REGIONS) {
        return "a case can have at most 1,000 regions";
    }
    Region *region = &reader->item->regions.items[index];
    if (region->samples.count > 0 && region_is_loop(region) != line->is_loop) {
        return "one name stands for both a loop and a region";
    }
    if (reader->lines[index]++ == 0) {
        LIST_ADD(reader->arena, &region->samples, (RegionSample){.round = reader->round});
    }
    RegionSample *sample = LIST_LAST(&region->samples);
    if (line->is_loop) {
        sample->total_ns += (line->ns - sample->total_ns) / (double)reader->lines[index];
    } else {
        reader->calls[index] += line->calls;
        sample->calls = fmax(reader->calls[index], 1);
        sample->total_ns += line->ns;
    }
    return NULL;
}

static const char *read_line(Reader *reader, const char *start, size_t length) {
    char text[LONGEST_LINE + 1];
    if (length > LONGEST_LINE || memchr(start, '\0', length)) {
        return "a line must be text of at most 4,096 bytes";
    }
    memcpy(text, start, length);
    text[length] = '\0';
    text_trim_end(text);
    char *first = text + strspn(text, " \t\r\f\v");
    Line line;
    if (*first == '\0') {
        return NULL;
    }
    if (!parse_line(first, &line)) {
        return "a line is a name, a time with its unit and perhaps a number of calls, as in "
               "\"parse 12.5ms 3\"";
    }
    return add_line(reader, &line);
}

void regions_add(Arena *arena, Case *item, int32_t round, const char *text, size_t length,
                 WarningList *warnings) {
    if (length == 0) {
        return;
    }
    SCOPED_ARENA(scratch);
    Reader reader = {.arena = arena, .scratch = &scratch, .item = item, .round = round};
    for (size_t i = 0; i < item->regions.count; i++) {
        map_put(&scratch, &reader.indexes, item->regions.items[i].name, i);
    }
    for (size_t at = 0; at < length;) {
        const char *end = memchr(text + at, '\n', length - at);
        size_t size = end ? (size_t)(end - (text + at)) : length - at;
        const char *problem = read_line(&reader, text + at, size);
        /* The figures differ from one execution to the next, so only the first line is quoted. */
        if (problem && !warnings_have(warnings, WARNING_CODE)) {
            warnings_add(arena, warnings, WARNING_CODE,
                         "lines in $" REGIONS_VARIABLE " were left out, first \"%.*s\": %s",
                         (int)(size < 80 ? size : 80), text + at, problem);
        }
        at += size + 1;
    }
}
