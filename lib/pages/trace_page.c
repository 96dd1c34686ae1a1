/* A span is a complete event ("X"), in microseconds. Each process of each timeline gets a number of
 * its own, as does each thread, and metadata events ("M") name them. */
#include "pages/trace_page.h"

#include "analysis/timeline.h"
#include "base/map.h"

#include <math.h>

typedef struct {
    const ProfileSpan *span;
    double process;
    double thread;
} Event;

typedef struct {
    Node *table;
    LIST(Event) events;
    double processes; /* of the timelines so far */
    double threads;
} EventWriter;

static const Column columns[] = {
    {"name"}, {"ph"}, {"pid"}, {"tid"}, {"ts"}, {"dur"}, {"cat"},
};

static void fill_event(const void *context, size_t row, Cell *cells) {
    const Event *event = &((const EventWriter *)context)->events.items[row];
    cells[0] = cell_text(span_own_name(event->span->name));
    cells[1] = cell_text("X");
    cells[2] = cell_count(event->process);
    cells[3] = cell_count(event->thread);
    cells[4] = cell_number(event->span->start_ns / 1000);
    cells[5] = cell_number(event->span->duration_ns / 1000);
    cells[6] = cell_text("region");
}

static void add_name(EventWriter *trace, const char *kind, Event of, const char *name) {
    Node *row =
        doc_row(trace->table, (Cell[]){cell_text(kind), cell_text("M"), cell_count(of.process),
                                       cell_count(of.thread), cell_count(0), cell_count(0),
                                       cell_text("__metadata")});
    doc_field(row, "args.name", NULL, cell_text(name));
}

static void add_timeline(EventWriter *trace, const char *side, const Profile *profile) {
    Arena *arena = doc_arena(trace->table);
    Timeline timeline = timeline_study(arena, profile);
    double threads = 0;
    Map named = {0};
    EACH (thread, &timeline.threads) {
        Event of = {NULL, trace->processes + (double)thread->process,
                    trace->threads + (double)thread->thread};
        const char *process = text_printf(
            arena, "%s%s%sprocess %lld", side, profile->case_name ? profile->case_name : "",
            profile->case_name ? ", " : "", (long long)thread->process);
        if (!map_find(&named, process, NULL)) {
            map_put(arena, &named, process, 0);
            add_name(trace, "process_name", of, process);
        }
        double dropped = 0;
        EACH (region, &thread->regions) {
            EACH (span, &region->spans) {
                dropped += (double)(*span)->dropped;
            }
        }
        add_name(trace, "thread_name", of,
                 text_printf(arena, "thread %lld%s", (long long)thread->thread,
                             dropped > 0 ? text_printf(arena, " (%s short spans dropped)",
                                                       format_count(dropped).text)
                                         : ""));
        threads = fmax(threads, (double)thread->thread);
    }
    EACH (span, &profile->spans) {
        if (span->dropped == 0) {
            LIST_ADD(arena, &trace->events,
                     (Event){span, trace->processes + (double)span->process,
                             trace->threads + (double)span->thread});
        }
    }
    trace->processes += (double)timeline.processes;
    trace->threads += threads;
}

void trace_page(Node *page, const ProfileList *before, const ProfileList *after) {
    EventWriter *trace = NEW(doc_arena(page), EventWriter);
    doc_set_foreign(page);
    trace->table = doc_table(page, "traceEvents", columns, COUNT_OF(columns));
    for (size_t i = 0; before && i < before->count; i++) {
        add_timeline(trace, "before: ", before->items[i]);
    }
    EACH (profile, after) {
        add_timeline(trace, before ? "after: " : "", *profile);
    }
    doc_rows_from(trace->table, trace->events.count, fill_event, trace);
    doc_field(page, "displayTimeUnit", NULL, cell_text("ms"));
}
