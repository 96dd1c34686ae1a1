#include "pages/timeline_section.h"

#include "import/spans.h"
#include "pages/profile_counts.h"
#include "pages/timeline_chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_STALLS = 5,
};

static const char *counted(Arena *arena, double count, const char *one, const char *many) {
    return text_printf(arena, "%s %s", format_count(count).text, count == 1 ? one : many);
}

static void add_heading(Node *section, const char *start, const Timeline *timeline) {
    Arena *arena = doc_arena(section);
    doc_line(section, TONE_STRONG, "%s %s on %s%s, over %s", start,
             counted(arena, timeline->count, "span", "spans"),
             counted(arena, (double)timeline->threads.count, "thread", "threads"),
             timeline->processes > 1 ? text_printf(arena, " in %zu processes", timeline->processes)
                                     : "",
             format_duration(timeline->length_ns).text);
}

static int earlier_first(const void *left, const void *right) {
    double lead = ((const Stall *)left)->span->start_ns - ((const Stall *)right)->span->start_ns;
    return (lead > 0) - (lead < 0);
}

static void add_stalls(Node *section, const Timeline *timeline) {
    const Column columns[] = {
        {NULL, "stall in"}, {NULL, "took"},
        {NULL, "usually"},  {NULL, "waiting", .optional = true},
        {NULL, "at"},       {NULL, "thread", .optional = true},
    };
    Arena *arena = doc_arena(section);
    size_t count = timeline->stalls.count;
    if (count == 0) {
        doc_line(
            section, TONE_PLAIN, "%s",
            timeline->can_see_stalls
                ? text_printf(arena, "No stalls: no span took both %d× its usual time and %s more.",
                              STALL_FACTOR, format_duration(STALL_LEAST_NS).text)
                : text_printf(arena,
                              "No region was entered %d times, which it takes to tell a stall.",
                              STALL_FEWEST_SPANS));
        return;
    }
    doc_line(section, TONE_DOUBTFUL, "%s took %s more than usual%s%s",
             counted(arena, (double)count, "stall", "stalls"),
             format_duration(timeline->stalled_ns).text,
             count > 1 && timeline->threads.count > 1 ? ", adding up the threads" : "",
             count > MOST_STALLS ? text_printf(arena, ". The worst %d:", MOST_STALLS) : ":");
    /* In the order of time, since the first of several at once is the likely cause of the rest. */
    Stall worst[MOST_STALLS];
    count = count < MOST_STALLS ? count : MOST_STALLS;
    memcpy(worst, timeline->stalls.items, count * sizeof(Stall));
    qsort(worst, count, sizeof(Stall), earlier_first);
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    for (const Stall *stall = worst; stall < worst + count; stall++) {
        const ProfileSpan *span = stall->span;
        doc_row(table,
                (Cell[]){cell_text(span->name), cell_duration(span->duration_ns),
                         cell_duration(stall->usual_ns), cell_fraction(span_waiting(span)),
                         cell_duration(span->start_ns),
                         cell_count(timeline->threads.count > 1 ? (double)span->thread : NAN)});
    }
}

static void add_dropped(Node *section, const Timeline *timeline) {
    if (timeline->dropped > 0) {
        doc_line(
            section, TONE_FAINT,
            "%s dropped: a region keeps its longest %s on each thread, and fewer where that "
            "would make more than %s in all. The figures count them, at their mean.",
            counted(doc_arena(section), timeline->dropped, "short span was", "short spans were"),
            format_count(SPANS_MOST_OF_TRACK).text, format_count(SPANS_MOST).text);
    }
}

static void add_rest(Node *section, size_t count, size_t most) {
    if (count > most) {
        doc_line(
            section, TONE_FAINT, "And %s.",
            counted(doc_arena(section), (double)(count - most), "more region", "more regions"));
    }
}

static void add_regions(Node *section, const Timeline *timeline, size_t most) {
    static const Column columns[] = {
        {NULL, "region"},
        {NULL, "spans"},
        {NULL, "in all"},
        {NULL, "waiting", .optional = true},
        {NULL, "usually"},
        {NULL, "longest"},
        {NULL, "stalls", .optional = true},
    };
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    for (size_t i = 0; i < timeline->regions.count && i < most; i++) {
        const SpanGroup *region = &timeline->regions.items[i];
        doc_row(table, (Cell[]){cell_text(region->name), cell_count(region->count),
                                cell_duration(region->total_ns), cell_fraction(region->waiting),
                                cell_duration(region->usual_ns), cell_duration(region->longest_ns),
                                cell_count(region->stalls > 0 ? (double)region->stalls : NAN)});
    }
    add_rest(section, timeline->regions.count, most);
}

void timeline_section(Node *section, const Profile *profile, size_t most) {
    if (!doc_wants(section, AUDIENCE_PEOPLE)) {
        return;
    }
    Arena *arena = doc_arena(section);
    Timeline timeline = timeline_study(arena, profile);
    add_heading(section, text_printf(arena, "%sA timeline of", case_prefix(arena, profile)),
                &timeline);
    timeline_chart(section, "Regions by thread", &timeline, timeline.length_ns, &(Map){0});
    add_regions(section, &timeline, most);
    add_stalls(section, &timeline);
    add_dropped(section, &timeline);
}

static void add_changed_regions(Node *section, const Timeline sides[2], size_t most) {
    static const Column columns[] = {
        {NULL, "region"},
        {NULL, "before"},
        {NULL, "after"},
        {NULL, "waiting before", .optional = true},
        {NULL, "waiting after", .optional = true},
        {NULL, "longest before"},
        {NULL, "longest after"},
    };
    static const SpanGroup absent = {.total_ns = NAN, .waiting = NAN, .longest_ns = NAN};
    RegionPairs pairs = timeline_pair_regions(doc_arena(section), &sides[0], &sides[1]);
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    for (size_t i = 0; i < pairs.count && i < most; i++) {
        const SpanGroup *before = pairs.items[i].sides[0] ? pairs.items[i].sides[0] : &absent;
        const SpanGroup *after = pairs.items[i].sides[1] ? pairs.items[i].sides[1] : &absent;
        doc_row(table,
                (Cell[]){cell_text(before->name ? before->name : after->name),
                         cell_duration(before->total_ns), cell_duration(after->total_ns),
                         cell_fraction(before->waiting), cell_fraction(after->waiting),
                         cell_duration(before->longest_ns), cell_duration(after->longest_ns)});
    }
    add_rest(section, pairs.count, most);
}

void timeline_change_section(Node *section, const Profile *before, const Profile *after,
                             size_t most) {
    static const char *const titles[] = {"Before", "After"};
    if (!doc_wants(section, AUDIENCE_PEOPLE)) {
        return;
    }
    Arena *arena = doc_arena(section);
    const Timeline sides[] = {timeline_study(arena, before), timeline_study(arena, after)};
    Map hues = {0};
    doc_line(section, TONE_STRONG, "%sThe time in each region, from one execution of each side",
             case_prefix(arena, after));
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        timeline_chart(section, titles[side], &sides[side],
                       fmax(sides[0].length_ns, sides[1].length_ns), &hues);
    }
    add_changed_regions(section, sides, most);
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        add_heading(section, text_printf(arena, "%s:", titles[side]), &sides[side]);
        add_stalls(section, &sides[side]);
        add_dropped(section, &sides[side]);
    }
}

/* CSV has them all, and JSON all but the first two. */
static const Column span_columns[] = {
    {"side"},    {"case"},     {"name"},        {"region"},    {"thread"},
    {"process"}, {"start_ns"}, {"duration_ns"}, {"waited_ns"},
};

enum {
    SPAN_CELLS = COUNT_OF(span_columns) - 2,
};

typedef LIST(const ProfileSpan *) SpanList;

static void fill_span(const ProfileSpan *span, Cell *cells) {
    cells[0] = cell_text(span_own_name(span->name));
    cells[1] = cell_text(span->name);
    cells[2] = cell_count((double)span->thread);
    cells[3] = cell_count((double)span->process);
    cells[4] = cell_duration(span->start_ns);
    cells[5] = cell_duration(span->duration_ns);
    cells[6] = cell_duration(span->waited_ns);
}

static void fill_span_row(const void *context, size_t row, Cell *cells) {
    fill_span(((const SpanList *)context)->items[row], cells);
}

/* Returns the row's group, for further keys. */
static Node *add_span_row(Node *table, const ProfileSpan *span) {
    Cell cells[SPAN_CELLS];
    fill_span(span, cells);
    return doc_row(table, cells);
}

void timeline_fields(Node *object, const Profile *profile) {
    if (profile->spans.count == 0 || !doc_wants(object, AUDIENCE_JSON)) {
        return;
    }
    Arena *arena = doc_arena(object);
    Node *stalls = doc_table(object, "stalls", span_columns + 2, SPAN_CELLS);
    Timeline timeline = timeline_study(arena, profile);
    EACH (stall, &timeline.stalls) {
        doc_field(add_span_row(stalls, stall->span), "usual_ns", NULL,
                  cell_duration(stall->usual_ns));
    }
    Node *dropped = doc_table(object, "dropped_spans", span_columns + 2, SPAN_CELLS);
    SpanList *kept = NEW(arena, SpanList);
    EACH (span, &profile->spans) {
        if (span->dropped > 0) {
            Node *row = add_span_row(dropped, span);
            doc_field(row, "count", NULL, cell_count((double)span->dropped));
            doc_field(row, "total_ns", NULL, cell_duration(span->dropped_ns));
        } else {
            LIST_ADD(arena, kept, span);
        }
    }
    doc_rows_from(doc_table(object, "spans", span_columns + 2, SPAN_CELLS), kept->count,
                  fill_span_row, kept);
}

static void add_csv_rows(Node *table, const char *side, const ProfileList *profiles) {
    EACH (profile, profiles) {
        EACH (span, &(*profile)->spans) {
            Cell cells[COUNT_OF(span_columns)] = {cell_text(side),
                                                  cell_text((*profile)->case_name)};
            fill_span(span, cells + 2);
            if (span->dropped == 0) {
                doc_row(table, side ? cells : cells + 1);
            }
        }
    }
}

void timeline_csv(Node *page, const ProfileList *before, const ProfileList *after) {
    size_t skipped = before ? 0 : 1;
    Node *table = doc_table(page, NULL, span_columns + skipped, COUNT_OF(span_columns) - skipped);
    if (before) {
        add_csv_rows(table, "before", before);
    }
    add_csv_rows(table, before ? "after" : NULL, after);
    doc_choose_csv(table);
}
