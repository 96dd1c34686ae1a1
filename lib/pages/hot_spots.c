#include "pages/hot_spots.h"

#include "analysis/call_graph.h"
#include "analysis/hot_spots.h"
#include "analysis/profile_change.h"
#include "notebook/parts.h"
#include "pages/amdahl_page.h"
#include "pages/flame_section.h"
#include "pages/profile_counts.h"
#include "stats/amdahl.h"

#include <math.h>

enum {
    /* With fewer, the 95% margin of a share can exceed 5 points, or a third of the share itself. */
    FEW_SAMPLES = 400,
    FEW_SAMPLES_FOR_ONE = 36,
};

static void add_people_table(Node *section, const Profile *profile, const FunctionList *shown,
                             double goal) {
    static const Column columns[] = {
        {NULL, "self"},
        {NULL, "inclusive", .optional = true},
        {NULL, "samples", .optional = true},
        {NULL, "calls", .optional = true},
        {NULL, "most gain"},
        {NULL, "goal needs", .optional = true},
        {NULL, "function"},
    };
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    bool any_doubtful = false;
    EACH (item, shown) {
        const ProfileFunction *function = *item;
        double share = function_share(function);
        double samples = function_samples(profile, function);
        Tone tone = samples < FEW_SAMPLES_FOR_ONE ? TONE_DOUBTFUL : TONE_PLAIN;
        any_doubtful |= tone == TONE_DOUBTFUL;
        doc_row(table, (Cell[]){cell_fraction(function->self), cell_fraction(function->inclusive),
                                cell_toned(cell_count(samples), tone), cell_count(function->calls),
                                cell_factor(amdahl_limit(share)),
                                cell_factor(goal > 1 ? amdahl_speedup(share, goal) : NAN),
                                cell_text(function->name)});
    }
    if (any_doubtful) {
        doc_line(section, TONE_FAINT,
                 "A share that rests on fewer than %d samples can be off by a third or more.",
                 FEW_SAMPLES_FOR_ONE);
    }
}

static void add_heading(Node *section, const Profile *profile) {
    static const char *const like_time[] = {"time", "cycles", "weight", "samples", NULL};
    SCOPED_BUFFER(heading);
    buffer_printf(&heading, "%sShares of %s%s, from %s", case_prefix(doc_arena(section), profile),
                  profile_metric_words(profile),
                  text_is_one_of(profile->metric, like_time) ? "" : ", not of time",
                  profile_origin(doc_arena(section), profile));
    if (!isnan(profile->samples)) {
        buffer_printf(&heading, " (%s samples)", format_count(profile->samples).text);
    }
    doc_line(section, TONE_STRONG, "%s", heading.data);
}

void hot_spots_table(Node *section, const Profile *profile, size_t most, double goal) {
    add_heading(section, profile);
    if (profile->functions.count == 0) {
        return;
    }
    Arena *arena = doc_arena(section);
    FunctionList shown = hottest_functions(arena, profile, most);
    add_people_table(section, profile, &shown, goal);
    double few = functions_for_most(profile);
    if (!isnan(few)) {
        doc_line(section, TONE_PLAIN, "%s of %s function%s make%s 90%% of the whole.",
                 format_count(few).text, format_count((double)profile->functions.count).text,
                 text_plural(profile->functions.count), few == 1 ? "s" : "");
    }
    if (goal > 1) {
        StringList names = functions_reaching(arena, profile, goal);
        doc_line(section, TONE_PLAIN, "%s give the %s that the goal still needs%s%s.",
                 names.count > 0 ? "Could alone" : "No function alone can",
                 format_factor(goal).text, names.count > 0 ? ": " : "",
                 strings_summarise(arena, &names, 5));
    }
    if (doc_wants(section, AUDIENCE_HTML)) {
        flame_section(section, profile);
        PartList parts = {0};
        EACH (function, &shown) {
            LIST_ADD(
                arena, &parts,
                (Part){(*function)->name, .fraction = function_share(*function), .speedup = NAN});
        }
        amdahl_parts_chart(section, &parts, goal);
    }
}

void warn_of_few_samples(Node *page, const Profile *profile) {
    Arena *arena = doc_arena(page);
    const char *where = profile->case_name ? text_printf(arena, " of %s", profile->case_name) : "";
    const char *remedy = "profile a longer run, or count instructions with --with callgrind";
    if (!(profile->functions.count > 0 && profile->functions.items[0].self > 0)) {
        doc_warn(page, "few-samples", "the profile%s recorded no time; %s", where, remedy);
    } else if (profile->samples < FEW_SAMPLES && profile->samples > 0) {
        doc_warn(page, "few-samples",
                 "the profile%s rests on few samples (%.0f), so a share can be off by "
                 "%.0f points; %s",
                 where, profile->samples, profile_margin_points(profile), remedy);
    }
}

static Node *add_moves(Node *parent, const char *key, const MoveList *moves, bool is_time) {
    const Column columns[] = {
        {"before", "self before"},
        {"after", "self after"},
        {is_time ? "before_ns" : "before_count", "before", .optional = true},
        {is_time ? "after_ns" : "after_count", "after", .optional = true},
        {"name", "function"},
    };
    Node *table = doc_table(parent, key, columns, COUNT_OF(columns));
    Cell (*amount)(double) = is_time ? cell_duration : cell_count;
    EACH (move, moves) {
        doc_row(table, (Cell[]){cell_fraction(move->before), cell_fraction(move->after),
                                amount(move->before_amount), amount(move->after_amount),
                                cell_text(move->name)});
    }
    return table;
}

static void add_movement_heading(Node *section, const Profile *before, const Profile *after) {
    const char *metric = profile_metric_words(after);
    if (text_equal(before->metric, after->metric)) {
        doc_line(section, TONE_PLAIN, "%s: shares of %s, and as much of each run's median",
                 after->case_name, metric);
    } else {
        doc_line(section, TONE_DOUBTFUL,
                 "%s: shares of %s before and of %s after; use one profiler for both",
                 after->case_name, profile_metric_words(before), metric);
    }
}

void hot_spots_movement_section(Node *page, const Run *before, const Run *after,
                                const ProfilePairs *pairs) {
    SCOPED_ARENA(scratch);
    Node *list = doc_list(page, "hot_spots");
    Node *section = NULL;
    EACH (pair, pairs) {
        const Profile *earlier = pair->before;
        const Profile *later = pair->after;
        if (!earlier || !text_equal(profile_kind(later), PROFILE_HOT_SPOTS)) {
            continue;
        }
        Node *object = doc_group(list, NULL, NULL);
        doc_field(object, "case", NULL, cell_text(later->case_name));
        doc_field(object, "before_metric", NULL, cell_text(earlier->metric));
        doc_field(object, "after_metric", NULL, cell_text(later->metric));
        MoveList moves = largest_moves(&scratch, before, earlier, after, later);
        bool is_time = text_equal(earlier->metric, later->metric) && !profile_is_counted(later);
        doc_only_for(add_moves(object, "functions", &moves, is_time), AUDIENCE_JSON);
        if (!profiles_can_tell(earlier, later)) {
            section = section ? section : doc_group(page, NULL, "The hot spots of each run");
            add_movement_heading(section, earlier, later);
            add_moves(section, NULL, &moves, is_time);
        }
    }
    if (section) {
        doc_line(
            section, TONE_FAINT,
            "These differ by noise too. To tell what changed: benchbook profile %s --against %s",
            format_id('r', after->id).text, format_id('r', before->id).text);
    }
}
