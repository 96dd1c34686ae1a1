/* A line is "NAME TIME [CALLS]" or "NAME TIME/op". It is read from the right, so a name can hold
 * blanks and digits. Lines of one name add up; the times of a loop are averaged. */
#include "measure/regions.h"

#include "base/map.h"
#include "base/quantity.h"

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

/* What one execution has said of a region so far. */
typedef struct {
    const Metric *metric;
    bool is_loop;
    size_t lines;
    double ns;
    double calls;
} RegionSum;

typedef struct {
    Arena *arena;
    Arena *scratch;
    Map indexes;
    LIST(RegionSum) regions;
} RegionSums;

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

const char *regions_name_in(Arena *arena, const char *line) {
    Line parsed;
    return parse_line(text_trim(arena, line), &parsed) && !parsed.is_loop ? parsed.name : NULL;
}

static void add_region(RegionSums *sums, const Metric *metric, bool is_loop) {
    map_put(sums->scratch, &sums->indexes, metric->key, sums->regions.count);
    LIST_ADD(sums->scratch, &sums->regions, (RegionSum){metric, is_loop});
}

/* Returns why the line cannot be used, or NULL. */
static const char *add_line(RegionSums *sums, const Line *line) {
    size_t index = sums->regions.count;
    map_find(&sums->indexes, line->name, &index);
    if (index >= MOST_REGIONS) {
        return "a case can have at most 1,000 regions";
    }
    if (index >= sums->regions.count) {
        add_region(sums, metric_of_region(sums->arena, line->name), line->is_loop);
    }
    RegionSum *region = &sums->regions.items[index];
    if (region->is_loop != line->is_loop) {
        return "one name stands for both a loop and a region";
    }
    region->lines++;
    region->calls += line->calls;
    region->ns += line->is_loop ? (line->ns - region->ns) / (double)region->lines : line->ns;
    return NULL;
}

static const char *read_line(RegionSums *sums, const char *start, size_t length) {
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
    return add_line(sums, &line);
}

void regions_add(Arena *arena, Case *item, int32_t round, const char *text, size_t length,
                 WarningList *warnings) {
    if (length == 0) {
        return;
    }
    SCOPED_ARENA(scratch);
    RegionSums sums = {arena, &scratch};
    EACH (series, &item->series) {
        if (series->metric->origin == ORIGIN_REGION) {
            add_region(&sums, series->metric, series_is_loop(series));
        }
    }
    for (size_t at = 0; at < length;) {
        const char *end = memchr(text + at, '\n', length - at);
        size_t size = end ? (size_t)(end - (text + at)) : length - at;
        const char *problem = read_line(&sums, text + at, size);
        /* The figures differ from one execution to the next, so only the first line is quoted. */
        if (problem && !warnings_have(warnings, WARNING_CODE)) {
            warnings_add(arena, warnings, WARNING_CODE,
                         "lines in $" REGIONS_VARIABLE " were left out, first \"%.*s\": %s",
                         (int)(size < 80 ? size : 80), text + at, problem);
        }
        at += size + 1;
    }
    EACH (region, &sums.regions) {
        if (region->lines > 0) {
            series_add_calls(arena, case_series_for(arena, item, region->metric), round, region->ns,
                             region->is_loop ? 0 : fmax(region->calls, 1));
        }
    }
}
