#include "session/watch_tally.h"

#include "base/format.h"
#include "import/live_lines.h"
#include "stats/stretches.h"

#include <math.h>

enum {
    SHAPE_MEMORY = 8 << 20, /* for all the patterns */
    QUOTED_BYTES = 100,
};

/* Each kind has its own, so that milliseconds are never compared with a bare number. */
static const char *const unnamed[FIGURE_KINDS] = {"value", "time", "bytes"};

int watch_tally_open(WatchTally *tally, const StringList *patterns, Error *error) {
    FigureReader *reader = &tally->reader;
    TRY(figures_open_patterns(reader, patterns, error));
    tally->count = reader->count > 0 ? reader->count : 1;
    tally->metrics = NEW_ARRAY(&reader->arena, WatchedMetric, tally->count);
    for (size_t i = 0; i < reader->count; i++) {
        tally->metrics[i].matcher =
            line_matcher_new(&reader->arena, &reader->patterns[i], SHAPE_MEMORY / reader->count);
    }
    return 0;
}

void watch_tally_close(WatchTally *tally) {
    figures_close(&tally->reader);
}

static void keep_first(WatchTally *tally, const char **first, const char *text, size_t length) {
    if (!*first) {
        *first = text_copy_part(&tally->reader.arena, text,
                                length < QUOTED_BYTES ? length : QUOTED_BYTES);
    }
}

static bool take_figure(WatchTally *tally, WatchedMetric *metric, const char *line, size_t length) {
    regmatch_t group = {0, (regoff_t)length};
    if (metric->matcher.pattern && !line_matcher_find(&metric->matcher, line, length, &group)) {
        return false;
    }
    const char *text = line + group.rm_so;
    length = (size_t)(group.rm_eo - group.rm_so);
    double value = 0;
    FigureKind kind = FIGURE_PLAIN;
    if (figure_parse(text, length, &value, &kind) && fabs(value) <= RUNNING_LARGEST) {
        running_add(&tally->reader.arena, &metric->kinds[kind], value);
        return true;
    }
    if (metric->matcher.pattern) {
        metric->unreadable++;
        keep_first(tally, &tally->first_unreadable, text, length);
    }
    return false;
}

void watch_tally_take(void *context, const char *line, size_t length) {
    WatchTally *tally = context;
    bool has_figure = false;
    for (size_t i = 0; line && i < tally->count; i++) {
        has_figure |= take_figure(tally, &tally->metrics[i], line, length);
    }
    tally->lines++;
    tally->too_long += !line;
    if (line && !has_figure) {
        tally->without_figure++;
        keep_first(tally, &tally->first_without, line, length);
    }
}

static Stream summarise(const char *name, Running *figures) {
    return (Stream){name,
                    (double)figures->n,
                    figures->mean,
                    running_variance(figures),
                    figures->smoothed,
                    figures->min,
                    running_quantile(figures, 0.5),
                    running_quantile(figures, 0.9),
                    running_quantile(figures, 0.95),
                    running_quantile(figures, 0.99),
                    running_quantile(figures, 0.999),
                    figures->max};
}

static void add_samples(Arena *arena, Run *run, const Metric *metric, const Running *figures) {
    Case *item = run->cases.items;
    Stretches stretches = stretches_choose(arena, figures);
    for (size_t i = 0; i < stretches.means.count; i++) {
        int32_t round = (int32_t)i + 1;
        if (item->samples.count == i) {
            Reading reading = reading_of_time(round, NAN);
            case_add_reading(arena, item, &reading);
        }
        series_add(arena, case_series_for(arena, item, metric), round, stretches.means.items[i]);
    }
    if (stretches.wanders) {
        warnings_add(arena, &run->warnings, "unsteady",
                     "%s moved slowly all the while, so another period may lie outside its "
                     "interval; watch for longer, or once the system has settled",
                     metric->name);
    }
}

static void add_metric(Arena *arena, Run *run, WatchedMetric *watched) {
    const FigurePattern *pattern = watched->matcher.pattern;
    FigureKind commonest = FIGURE_PLAIN;
    uint64_t all = 0;
    for (FigureKind kind = 0; kind < FIGURE_KINDS; kind++) {
        commonest = watched->kinds[kind].n >= watched->kinds[commonest].n ? kind : commonest;
        all += watched->kinds[kind].n;
    }
    Running *figures = &watched->kinds[commonest];
    const Metric *metric =
        metric_of_figure(arena, pattern ? pattern->name : unnamed[commonest],
                         figure_units[commonest], pattern ? pattern->better : BETTER_LOWER);
    if (watched->unreadable > 0) {
        warnings_add(arena, &run->warnings, "lines-skipped",
                     "--metric %s: the group held no number in %s of its matches", metric->name,
                     format_count((double)watched->unreadable).text);
    } else if (all == 0) {
        warnings_add(arena, &run->warnings, "lines-skipped", "--metric %s matched no line",
                     metric->name);
    }
    if (all > figures->n) {
        static const char *const lacking[FIGURE_KINDS] = {"a unit", "no unit of time",
                                                          "no unit of size"};
        warnings_add(arena, &run->warnings, "lines-skipped",
                     "%s: left out %s of %s figures, which unlike the rest had %s", metric->name,
                     format_count((double)(all - figures->n)).text, format_count((double)all).text,
                     lacking[commonest]);
    }
    if (all > 0) {
        LIST_ADD(arena, &run->streams, summarise(metric->name, figures));
        add_samples(arena, run, metric, figures);
    }
}

Run *watch_tally_run(Arena *arena, WatchTally *tally, const char *benchmark) {
    Run *run = run_new(arena, benchmark, ROLE_IMPORTED);
    run->source_format = "watch";
    run->source_name = "a live system";
    run_add_case(arena, run, "default");
    Formatted lines = format_count((double)tally->lines);
    if (tally->without_figure > 0) {
        warnings_add(arena, &run->warnings, "lines-skipped", "%s of %s lines held no figure",
                     format_count((double)tally->without_figure).text, lines.text);
    }
    if (tally->too_long > 0) {
        warnings_add(arena, &run->warnings, "lines-skipped",
                     "left out %s of %s lines for being longer than %s",
                     format_count((double)tally->too_long).text, lines.text,
                     format_size(LONGEST_LIVE_LINE).text);
    }
    for (size_t i = 0; i < tally->count; i++) {
        add_metric(arena, run, &tally->metrics[i]);
    }
    run->criteria.judged = run->streams.count > 0 ? run->streams.items[0].name : NULL;
    return run;
}
