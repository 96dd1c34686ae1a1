#include "pages/reach.h"

#include "analysis/projection.h"
#include "notebook/parts.h"
#include "pages/goal_section.h"
#include "pages/part_sections.h"
#include "stats/amdahl.h"

enum {
    MOST_PARTS_NAMED = 5
};

/* The one case that decides the goal, or NULL. */
static const char *deciding_case(const GoalStatus *status) {
    return status->goal.case_name ? status->goal.case_name : status->case_name;
}

static Node *write_parts(Node *object, const char *goal, double needed, const PartList *parts) {
    static const Column columns[] = {
        {"name", "part"}, {"fraction", "share of time"}, {"speedup", "must gain"}};
    doc_field(object, "goal", NULL, cell_text(goal));
    doc_field(object, "remaining", NULL, cell_factor(needed));
    if (parts->count > 0) {
        doc_line(object, TONE_PLAIN, "Goal %s needs %s more. %s could reach it alone:", goal,
                 format_factor(needed).text, parts->count > 1 ? "Each of these" : "This part");
    } else {
        doc_line(object, TONE_DOUBTFUL,
                 "Goal %s needs %s more, which no one part can give: that takes parts with over %s "
                 "of the time.",
                 goal, format_factor(needed).text, format_percent(1 - 1 / needed).text);
    }
    Node *table = doc_table(object, "parts", columns, COUNT_OF(columns));
    for (size_t i = 0; i < parts->count; i++) {
        const Part *part = &parts->items[i];
        Node *row = doc_row(table, (Cell[]){cell_text(part->name), cell_fraction(part->fraction),
                                            cell_speedup(part->speedup)});
        if (i >= MOST_PARTS_NAMED) {
            doc_only_for(row, AUDIENCE_JSON);
        }
    }

    if (parts->count > 0) {
        doc_line(object, TONE_FAINT, "%s: %s", parts->items[0].name, parts->items[0].source);
    }
    return table;
}

static int name_parts(Project *project, Node *page, const Standing *standing, bool as_csv,
                      bool *said, Error *error) {
    Node *list = NULL;
    EACH (status, &standing->goals) {
        double needed = goal_speedup_needed(status);
        PartList parts = {0};
        bool known = false;
        if (!isnan(needed)) {
            TRY(parts_reaching(project, standing->progress.current, deciding_case(status), needed,
                               &parts, &known, error));
        }
        if (known) {
            list = list ? list : doc_list(doc_group(page, NULL, "Within reach"), "reach");
            const char *goal = goal_describe(project->arena, &status->goal);
            Node *table = write_parts(doc_group(list, NULL, NULL), goal, needed, &parts);
            if (as_csv) {
                doc_choose_csv(table);
                doc_keep_csv(table, "goal", goal);
            }
        }
    }
    *said = list != NULL;
    return 0;
}

int reach_section(Project *project, Node *page, const Standing *standing, Error *error) {
    bool said = false;
    return name_parts(project, page, standing, false, &said, error);
}

int reach_page(Project *project, Node *page, const Standing *standing, bool *said, Error *error) {
    return name_parts(project, page, standing, true, said, error);
}

/* Named parts have a share of their own in each case. Where a case has none, the mean stands. */
static PartList parts_in_case(Project *project, const Run *run, const char *case_name,
                              const PartList *parts) {
    if (!case_name || run->cases.count == 1 || !parts_have_names(parts)) {
        return *parts;
    }
    PartList own = {0};
    EACH (part, parts) {
        LIST_ADD(project->arena, &own, *part);
    }
    Error no_share;
    return parts_resolve(project, run, case_name, &own, &no_share) == 0 ? own : *parts;
}

static void project_times(Project *project, Node *section, const Run *run, const char *case_name,
                          const PartList *parts) {
    static const Column columns[] = {{"name", "case"},
                                     {"current_ns", "now"},
                                     {"projected_ns", "projected", .optional = true},
                                     {"floor_ns", "at the limit"}};
    Node *table = doc_table(section, "projected", columns, COUNT_OF(columns));
    EACH (item, &run->cases) {
        if (!case_name || text_equal(case_name, item->name)) {
            PartList own = parts_in_case(project, run, item->name, parts);
            double now = case_wall_summary(item).median;
            doc_row(table, (Cell[]){cell_text(item->name), cell_duration(now),
                                    cell_duration(now / parts_overall(&own)),
                                    cell_duration(now * (1 - parts_fraction(&own)))});
        }
    }
}

static void project_goal(Node *object, const GoalStatus *status, const PartList *parts) {
    Arena *arena = doc_arena(object);
    const char *goal = goal_describe(arena, &status->goal);
    double remaining = goal_speedup_needed(status);
    double fraction = parts_fraction(parts);
    double needed = amdahl_speedup(fraction, remaining);
    double overall = parts_overall(parts);
    doc_field(object, "goal", NULL, cell_text(goal));
    doc_field(object, "remaining", NULL, cell_factor(remaining));
    doc_field(object, "reachable", NULL, cell_boolean(!isnan(needed)));
    doc_field(object, "needed", NULL, cell_speedup(needed));
    doc_field(object, "reached", NULL,
              isnan(overall) ? cell_missing() : cell_boolean(overall >= remaining));
    if (isnan(needed)) {
        doc_line(object, TONE_BAD,
                 "Goal %s needs %s more. No gain in %s can give that: the limit is %s.", goal,
                 format_factor(remaining).text, parts_name(parts),
                 format_factor(amdahl_limit(fraction)).text);
        return;
    }
    doc_line(object, overall >= remaining ? TONE_GOOD : TONE_PLAIN,
             "Goal %s needs %s more, so %s must gain %s.%s", goal, format_factor(remaining).text,
             parts_name(parts), format_factor(needed).text,
             isnan(overall)         ? ""
             : overall >= remaining ? " This is enough."
                                    : " This falls short.");
}

int reach_project(Project *project, Node *page, const Standing *standing, const char *case_name,
                  const PartList *parts, Error *error) {
    const Run *run = standing->progress.current;
    const char *title = text_printf(project->arena, "For %s, as of %s", run->benchmark,
                                    format_id('r', run->id).text);
    Node *section = doc_group(page, NULL, title);
    doc_field(section, "current", NULL, cell_id(project->arena, 'r', run->id));
    project_times(project, section, run, case_name, parts);
    Node *list = doc_list(section, "goals");
    EACH (status, &standing->goals) {
        const char *own_case = deciding_case(status);
        if (case_name && own_case && !text_equal(case_name, own_case)) {
            continue;
        }
        if (!isnan(goal_speedup_needed(status))) {
            PartList own = parts_in_case(project, run, own_case, parts);
            project_goal(doc_group(list, NULL, NULL), status, &own);
        } else if (status->goal.kind != GOAL_MEMORY) {
            doc_line(section, TONE_FAINT, "Goal %s: %s.",
                     goal_describe(project->arena, &status->goal),
                     goal_state_cell(project->arena, status).text);
        }
    }
    return reach_section(project, page, standing, error);
}
