/* Shares alone mislead: when one function shrinks, every other share grows. So each share is also
 * shown as an amount. */
#include "pages/hot_spots.h"

#include "analysis/call_graph.h"
#include "analysis/comparison.h"
#include "base/map.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_MOVES = 8
};

typedef struct {
    const char *name;
    double before; /* self shares */
    double after;
} Move;

typedef LIST(Move) MoveList;

/* What a share of 1 stands for on each side. */
typedef struct {
    CellKind kind;
    double before;
    double after;
} Wholes;

static int larger_first(const void *left_item, const void *right_item) {
    const Move *left = left_item;
    const Move *right = right_item;
    double difference = fmax(right->before, right->after) - fmax(left->before, left->after);
    return difference == 0 ? strcmp(left->name, right->name) : difference > 0 ? 1 : -1;
}

static MoveList largest_moves(Arena *arena, const Profile *before, const Profile *after) {
    MoveList moves = {.items =
                          NEW_ARRAY(arena, Move, before->functions.count + after->functions.count)};
    Map places = {0};
    EACH (function, &before->functions) {
        map_put(arena, &places, function->name, moves.count);
        moves.items[moves.count++] = (Move){.name = function->name, .before = function->self};
    }
    EACH (function, &after->functions) {
        size_t place = moves.count;
        if (!map_find(&places, function->name, &place)) {
            moves.items[moves.count++].name = function->name;
        }
        moves.items[place].after = function->self;
    }
    qsort(moves.items, moves.count, sizeof *moves.items, larger_first);
    size_t kept = 0;
    while (kept < moves.count && kept < MOST_MOVES &&
           fmax(moves.items[kept].before, moves.items[kept].after) >= 0.005) {
        kept++;
    }
    moves.count = kept;
    return moves;
}

static double median_time(const Run *run, const char *case_name) {
    const Case *item = run_find_case(run, case_name);
    return item ? case_wall_summary(item).median : NAN;
}

static void add_moves(Node *section, Node *object, const MoveList *moves, Wholes wholes) {
    bool is_time = wholes.kind == CELL_DURATION;
    const Column columns[] = {
        {"before", "self before"},
        {"after", "self after"},
        {is_time ? "before_ns" : "before_count", "before", .optional = true},
        {is_time ? "after_ns" : "after_count", "after", .optional = true},
        {"name", "function"},
    };
    Node *for_people = doc_table(section, NULL, columns, COUNT_OF(columns));
    Node *for_programs = doc_table(object, "functions", columns, COUNT_OF(columns));
    doc_only_for(for_programs, AUDIENCE_JSON);
    Cell (*amount)(double) = is_time ? cell_duration : cell_count;
    EACH (move, moves) {
        Cell cells[] = {cell_fraction(move->before), cell_fraction(move->after),
                        amount(round(move->before * wholes.before)),
                        amount(round(move->after * wholes.after)), cell_text(move->name)};
        doc_row(for_people, cells);
        doc_row(for_programs, cells);
    }
}

static Wholes add_heading(Node *section, const Run *before_run, const Profile *before,
                          const Run *after_run, const Profile *after) {
    if (!text_equal(before->metric, after->metric)) {
        doc_line(section, TONE_DOUBTFUL,
                 "%s: shares of %s before and of %s after; use one profiler for both",
                 after->case_name, profile_metric_words(before), profile_metric_words(after));
        return (Wholes){CELL_COUNT, NAN, NAN};
    }
    if (text_equal(after->format, "callgrind")) {
        doc_line(section, TONE_PLAIN, "%s: %s, not time", after->case_name,
                 profile_metric_words(after));
        return (Wholes){CELL_COUNT, before->total, after->total};
    }
    doc_line(section, TONE_PLAIN, "%s: shares of %s, and as much of each run's median",
             after->case_name, profile_metric_words(after));
    return (Wholes){CELL_DURATION, median_time(before_run, before->case_name),
                    median_time(after_run, after->case_name)};
}

void hot_spots_movement_section(Node *page, const Run *before, const ProfileList *before_profiles,
                                const Run *after, const ProfileList *after_profiles) {
    SCOPED_ARENA(scratch);
    Node *list = doc_list(page, "hot_spots");
    Node *section = NULL;
    Map places = {0};
    for (size_t i = 0; i < before_profiles->count; i++) {
        map_put(&scratch, &places, before_profiles->items[i]->case_name, i);
    }
    EACH (item, after_profiles) {
        const Profile *later = *item;
        size_t place;
        if (!map_find(&places, later->case_name, &place) ||
            before_profiles->items[place]->id == later->id) {
            continue;
        }
        const Profile *earlier = before_profiles->items[place];
        section = section ? section : doc_group(page, NULL, "How the hot spots moved");
        Node *object = doc_group(list, NULL, NULL);
        doc_field(object, "case", NULL, cell_text(later->case_name));
        doc_field(object, "before_metric", NULL, cell_text(earlier->metric));
        doc_field(object, "after_metric", NULL, cell_text(later->metric));
        MoveList moves = largest_moves(&scratch, earlier, later);
        add_moves(section, object, &moves, add_heading(section, before, earlier, after, later));
    }
}
