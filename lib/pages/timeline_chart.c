#include "pages/timeline_chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 48,
    MOST_ROWS_OF_THREAD = 16,
    MOST_FLAGS = 20,
    /* Spans that together fit one step of the width share a box. */
    MOST_STEPS = 500,
    MOST_STEPS_IN_ALL = 3000,
    LONGEST_NAME = 300,
};

typedef struct {
    Arena *arena;
    const Timeline *timeline;
    Map *hues;
    double step_ns;
    bool shows_waiting;
    bool shows_dropped;
} TimelineDrawing;

/* Neighbours in one row. */
typedef struct {
    double start_ns;
    double total_ns;
    double waited_ns;
    size_t count;
} Cluster;

/* A thread, or a region on one, that may be left out of the picture. */
typedef struct {
    size_t index;
    size_t stall_rank; /* of its worst; the number of stalls for none */
    double total_ns;
} RowChoice;

static const char *thread_words(Arena *arena, const Timeline *timeline, int64_t thread,
                                int64_t process) {
    return timeline->processes > 1 ? text_printf(arena, "thread %lld, process %lld",
                                                 (long long)thread, (long long)process)
                                   : text_printf(arena, "thread %lld", (long long)thread);
}

static size_t flag_count(const Timeline *timeline) {
    return timeline->stalls.count < MOST_FLAGS ? timeline->stalls.count : MOST_FLAGS;
}

static const Stall *flagged_stall(const Timeline *timeline, const ProfileSpan *span) {
    for (size_t i = 0; i < flag_count(timeline); i++) {
        if (timeline->stalls.items[i].span == span) {
            return &timeline->stalls.items[i];
        }
    }
    return NULL;
}

/* A cluster is as wide as its spans together, so a row is as full as the thread was. */
static ChartBox box_of(TimelineDrawing *drawing, const char *name, const Cluster *cluster) {
    Arena *arena = drawing->arena;
    double waiting = cluster->waited_ns / cluster->total_ns;
    const char *took = text_copy(arena, format_duration(cluster->total_ns).text);
    ChartBox box = {.from = cluster->start_ns,
                    .to = cluster->start_ns + cluster->total_ns,
                    .look = {waiting > 0.5 ? BOX_HOLLOW : BOX_FILLED, .strength = 0.9},
                    .remark = took};
    drawing->shows_waiting |= waiting > 0.5;
    box.tip = text_printf(
        arena, "%.*s: %s%s at %s%s", LONGEST_NAME, span_own_name(name), took,
        cluster->count > 1 ? text_printf(arena, " in %zu spans", cluster->count) : "",
        format_duration(cluster->start_ns).text,
        waiting >= 0.01 ? text_printf(arena, ", %s waiting", format_percent(waiting).text) : "");
    return box;
}

static ChartBox dropped_box(TimelineDrawing *drawing, const ProfileSpan *span) {
    drawing->shows_dropped = true;
    return (ChartBox){.from = span->start_ns,
                      .to = span->start_ns + span->duration_ns,
                      .look = {BOX_DOTTED},
                      .tip = text_printf(drawing->arena, "%s shorter spans, of %s in all",
                                         format_count((double)span->dropped).text,
                                         format_duration(span->dropped_ns).text)};
}

static void add_boxes(TimelineDrawing *drawing, const SpanGroup *group, ChartLane *lane) {
    Arena *arena = drawing->arena;
    const ProfileSpan *const *spans = group->spans.items;
    for (size_t next = 0; next < group->spans.count;) {
        const ProfileSpan *first = spans[next++];
        if (first->dropped > 0) {
            LIST_ADD(arena, &lane->boxes, dropped_box(drawing, first));
            continue;
        }
        const Stall *stall = flagged_stall(drawing->timeline, first);
        Cluster cluster = {first->start_ns, first->duration_ns, first->waited_ns, 1};
        for (; !stall && next < group->spans.count && spans[next]->dropped == 0 &&
               !flagged_stall(drawing->timeline, spans[next]) &&
               (spans[next]->start_ns + spans[next]->duration_ns <=
                    first->start_ns + drawing->step_ns ||
                spans[next]->start_ns < first->start_ns + first->duration_ns);
             next++) {
            cluster.total_ns += spans[next]->duration_ns;
            cluster.waited_ns += spans[next]->waited_ns;
            cluster.count++;
        }
        ChartBox box = box_of(drawing, group->name, &cluster);
        box.to = fmin(box.to, drawing->timeline->length_ns);
        if (stall) {
            box.look.flagged = true;
            box.tip = text_printf(arena, "%s; a stall, as it usually takes %s", box.tip,
                                  format_duration(stall->usual_ns).text);
        }
        LIST_ADD(arena, &lane->boxes, box);
    }
}

static void add_row(TimelineDrawing *drawing, const SpanGroup *group, ChartLane *lane) {
    Arena *arena = drawing->arena;
    size_t hue = drawing->hues->count;
    if (!map_find(drawing->hues, group->name, &hue)) {
        map_put(arena, drawing->hues, group->name, hue);
    }
    size_t first = lane->boxes.count;
    add_boxes(drawing, group, lane);
    for (size_t i = first; i < lane->boxes.count; i++) {
        lane->boxes.items[i].row = lane->rows;
        lane->boxes.items[i].look.hue = hue;
    }
    int depth = 0;
    for (const char *at = strchr(group->name, ';'); at && depth < 6; at = strchr(at + 1, ';')) {
        depth++;
    }
    LIST_ADD(arena, &lane->row_names,
             text_printf(arena, "%*s%.*s", depth, "", LONGEST_NAME, span_own_name(group->name)));
    lane->rows++;
}

/* `name` is NULL for any region. */
static size_t stall_rank(const Timeline *timeline, int64_t thread, const char *name) {
    size_t rank = 0;
    for (; rank < flag_count(timeline); rank++) {
        const ProfileSpan *span = timeline->stalls.items[rank].span;
        const char *rest = name ? text_after(span->name, name) : "";
        if (span->thread == thread && rest && (*rest == '\0' || *rest == ';')) {
            break;
        }
    }
    return rank;
}

static int weightier_first(const void *left_item, const void *right_item) {
    const RowChoice *left = left_item;
    const RowChoice *right = right_item;
    if (left->stall_rank != right->stall_rank) {
        return left->stall_rank < right->stall_rank ? -1 : 1;
    }
    if (left->total_ns != right->total_ns) {
        return left->total_ns > right->total_ns ? -1 : 1;
    }
    return left->index < right->index ? -1 : 1;
}

static size_t rows_of(const TimelineThread *thread) {
    return thread->regions.count < MOST_ROWS_OF_THREAD ? thread->regions.count
                                                       : MOST_ROWS_OF_THREAD;
}

/* The region, and below it those inside it. */
static void add_family(TimelineDrawing *drawing, const TimelineThread *thread, size_t index,
                       bool *wanted, ChartLane *lane) {
    const SpanGroup *regions = thread->regions.items;
    wanted[index] = false;
    add_row(drawing, &regions[index], lane);
    for (size_t i = index + 1; i < thread->regions.count; i++) {
        const char *rest = wanted[i] ? text_after(regions[i].name, regions[index].name) : NULL;
        if (rest && *rest == ';') {
            add_family(drawing, thread, i, wanted, lane);
        }
    }
}

static ChartLane lane_of(TimelineDrawing *drawing, const TimelineThread *thread) {
    SCOPED_ARENA(scratch);
    size_t count = thread->regions.count;
    RowChoice *ranked = NEW_ARRAY(&scratch, RowChoice, count);
    for (size_t i = 0; i < count; i++) {
        const SpanGroup *region = &thread->regions.items[i];
        ranked[i] = (RowChoice){i, stall_rank(drawing->timeline, thread->thread, region->name),
                                region->total_ns};
    }
    qsort(ranked, count, sizeof *ranked, weightier_first);
    bool *wanted = NEW_ARRAY(&scratch, bool, count);
    for (size_t i = 0; i < rows_of(thread); i++) {
        wanted[ranked[i].index] = true;
    }
    ChartLane lane = {
        thread_words(drawing->arena, drawing->timeline, thread->thread, thread->process)};
    for (size_t i = 0; i < count; i++) {
        if (wanted[i]) {
            add_family(drawing, thread, i, wanted, &lane);
        }
    }
    return lane;
}

/* A flag for each thread. */
static bool *choose_threads(Arena *arena, const Timeline *timeline, size_t *rows) {
    size_t count = timeline->threads.count;
    RowChoice *ranked = NEW_ARRAY(arena, RowChoice, count);
    for (size_t i = 0; i < count; i++) {
        const TimelineThread *thread = &timeline->threads.items[i];
        ranked[i] = (RowChoice){i, stall_rank(timeline, thread->thread, NULL)};
        EACH (region, &thread->regions) {
            ranked[i].total_ns += strchr(region->name, ';') ? 0 : region->total_ns;
        }
    }
    qsort(ranked, count, sizeof *ranked, weightier_first);
    bool *chosen = NEW_ARRAY(arena, bool, count);
    *rows = 0;
    for (size_t i = 0; i < count; i++) {
        *rows += rows_of(&timeline->threads.items[ranked[i].index]);
        if (*rows > MOST_ROWS) {
            *rows -= rows_of(&timeline->threads.items[ranked[i].index]);
            break;
        }
        chosen[ranked[i].index] = true;
    }
    return chosen;
}

static void add_keys(const TimelineDrawing *drawing, Chart *chart) {
    Arena *arena = drawing->arena;
    size_t stalls = drawing->timeline->stalls.count;
    LIST_ADD(arena, &chart->keys, (ChartKey){{.tone = TONE_FAINT, .strength = 0.9}, "in a region"});
    if (drawing->shows_waiting) {
        LIST_ADD(arena, &chart->keys, (ChartKey){{BOX_HOLLOW, TONE_FAINT}, "mostly waiting"});
    }
    if (stalls > 0) {
        LIST_ADD(arena, &chart->keys,
                 (ChartKey){{BOX_HOLLOW, TONE_FAINT, .flagged = true},
                            stalls > MOST_FLAGS
                                ? text_printf(arena, "the %d worst stalls", MOST_FLAGS)
                                : "stall"});
    }
    if (drawing->shows_dropped) {
        LIST_ADD(arena, &chart->keys,
                 (ChartKey){{BOX_DOTTED, TONE_FAINT}, "shorter spans were dropped here"});
    }
}

void timeline_chart(Node *section, const char *title, const Timeline *timeline, double extent_ns,
                    Map *hues) {
    if (!doc_wants(section, AUDIENCE_HTML) || timeline->threads.count == 0) {
        return;
    }
    SCOPED_ARENA(scratch);
    size_t rows;
    size_t all_rows = 0;
    const bool *chosen = choose_threads(&scratch, timeline, &rows);
    double steps = fmin(MOST_STEPS, MOST_STEPS_IN_ALL / (double)rows);
    TimelineDrawing drawing = {doc_arena(section), timeline, hues, extent_ns / steps};
    Chart chart = {CHART_TIMELINE, title, .x.unit = CELL_DURATION, .extent = extent_ns};
    EACH (thread, &timeline->threads) {
        all_rows += thread->regions.count;
        if (chosen[thread - timeline->threads.items]) {
            LIST_ADD(drawing.arena, &chart.lanes, lane_of(&drawing, thread));
        }
    }
    add_keys(&drawing, &chart);
    doc_chart(section, &chart);
    if (rows < all_rows) {
        doc_line(section, TONE_FAINT,
                 "The picture has %zu of %s rows, on %zu of %s thread%s: those with the worst "
                 "stalls, then those with the most time.",
                 rows, format_count((double)all_rows).text, chart.lanes.count,
                 format_count((double)timeline->threads.count).text,
                 text_plural(timeline->threads.count));
    }
}
