#include "pages/hot_spots_movement.h"

#include "analysis/hot_spots.h"
#include "base/map.h"
#include "notebook/share_sources.h"

static void add_moves(Node *section, Node *object, const MoveList *moves, bool is_time) {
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
                        amount(move->before_amount), amount(move->after_amount),
                        cell_text(move->name)};
        doc_row(for_people, cells);
        doc_row(for_programs, cells);
    }
}

/* Returns whether the amounts are times. */
static bool add_heading(Node *section, const Profile *before, const Profile *after) {
    const char *metric = profile_metric_words(after);
    if (!text_equal(before->metric, after->metric)) {
        doc_line(section, TONE_DOUBTFUL,
                 "%s: shares of %s before and of %s after; use one profiler for both",
                 after->case_name, profile_metric_words(before), metric);
        return false;
    }
    if (profile_is_counted(after)) {
        doc_line(section, TONE_PLAIN, "%s: %s, not time", after->case_name, metric);
        return false;
    }
    doc_line(section, TONE_PLAIN, "%s: shares of %s, and as much of each run's median",
             after->case_name, metric);
    return true;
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
        MoveList moves = largest_moves(&scratch, before, earlier, after, later);
        add_moves(section, object, &moves, add_heading(section, earlier, later));
    }
}
