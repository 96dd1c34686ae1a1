#include "pages/reach.h"

#include "analysis/projection.h"
#include "notebook/parts.h"
#include "pages/goal_section.h"
#include "pages/part_sections.h"

enum {
    MOST_PARTS_NAMED = 5
};

static void warn_unprofiled(Node *page, const Run *run, const StringList *cases) {
    Arena *arena = doc_arena(page);
    if (cases->count > 0) {
        doc_warn(
            page, "shares-missing",
            "%s has no profile of %s, so no function counts as gaining there; take one with `%s`",
            format_id('r', run->id).text, strings_summarise(arena, cases, 5),
            parts_how_to_profile(arena, run, cases));
    }
}

static Node *write_parts(Node *object, const char *goal, double needed, const Reaching *reaching) {
    const PartList *parts = &reaching->parts;
    static const Column columns[] = {
        {"name", "part"}, {"fraction", "share of time"}, {"speedup", "must gain"}};
    doc_field(object, "goal", NULL, cell_text(goal));
    doc_field(object, "remaining", NULL, cell_factor(needed));
    if (parts->count > 0) {
        doc_line(object, TONE_PLAIN, "Goal %s needs %s more. %s could reach it alone:", goal,
                 format_factor(needed).text, parts->count > 1 ? "Each of these" : "This part");
    } else if (reaching->unprofiled.count > 0) {
        doc_line(object, TONE_DOUBTFUL,
                 "Goal %s needs %s more, which no one part can give in the profiled cases alone.",
                 goal, format_factor(needed).text);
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
        Reaching reaching = {0};
        if (!isnan(needed)) {
            const Run *run = standing->progress.current;
            Scope scope = scope_of_goal(project->arena, &status->goal, &standing->progress);
            TRY(parts_reaching(project, run, &scope, needed, &reaching, error));
            warn_unprofiled(page, run, &reaching.unprofiled);
        }
        if (reaching.is_known) {
            list = list ? list : doc_list(doc_group(page, NULL, "Within reach"), "reach");
            const char *goal = goal_describe(project->arena, &status->goal);
            Node *table = write_parts(doc_group(list, NULL, NULL), goal, needed, &reaching);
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

double goal_for_hot_spots(const Run *run, const GoalStatusList *goals) {
    return run && run->cases.count == 1 ? goals_speedup_needed(goals) : NAN;
}

int reach_beside_hot_spots(Project *project, Node *page, const Run *run,
                           const GoalStatusList *goals, Error *error) {
    if (isnan(goals_speedup_needed(goals)) || run->cases.count == 1) {
        return 0;
    }
    Standing standing = {0};
    TRY(standing_load(project, project->arena, run->benchmark, NULL, &standing, error));
    return reach_section(project, page, &standing, error);
}

/* A goal is about more cases than the one chosen. If they give no shares, they stay unknown. */
static PartList parts_in_all_cases(Project *project, const Run *run, const PartList *parts) {
    PartList all = {0};
    EACH (part, parts) {
        LIST_ADD(project->arena, &all, *part);
    }
    Error no_share;
    return parts_resolve(project, run, NULL, &all, &no_share) == 0 ? all : *parts;
}

static void project_times(Node *section, const Run *run, const char *case_name,
                          const PartList *parts) {
    const Column columns[] = {{"name", "case"},
                              {"fraction", parts_have_names(parts) ? "share" : NULL},
                              {"current_ns", "now"},
                              {"projected_ns", "projected", .optional = true},
                              {"floor_ns", "at the limit"}};
    Arena *arena = doc_arena(section);
    Scope scope = {COMBINE_GEOMETRIC};
    EACH (item, &run->cases) {
        LIST_ADD(arena, &scope.cases, item->name);
    }
    Projection projection = parts_project(arena, parts, &scope);
    Map unknown = map_of(arena, &projection.unknown);
    const AmdahlCase *law = projection.law.cases.items;
    Node *table = doc_table(section, "projected", columns, COUNT_OF(columns));
    for (size_t i = 0; i < run->cases.count; i++) {
        const Case *item = &run->cases.items[i];
        if (!case_name || text_equal(case_name, item->name)) {
            double share = map_find(&unknown, item->name, NULL) ? NAN : law[i].fraction;
            double now = case_wall_summary(item).median;
            doc_row(table, (Cell[]){cell_text(item->name), cell_fraction(share), cell_duration(now),
                                    cell_duration(now / amdahl_overall(share, law[i].speedup)),
                                    cell_duration(now * (1 - share))});
        }
    }
}

static void project_goal(Node *object, const GoalStatus *status, const Scope *scope,
                         const PartList *parts) {
    Arena *arena = doc_arena(object);
    const char *goal = goal_describe(arena, &status->goal);
    Projection projection = parts_project(arena, parts, scope);
    double remaining = goal_speedup_needed(status);
    double needed = amdahl_cases_speedup(&projection.law, remaining);
    double overall = projection.overall;
    bool is_open = projection.unknown.count > 0 && projection.limit_at_best > remaining;
    /* A gain in the cases that are not known could make up for the rest. */
    overall = is_open && overall < remaining ? NAN : overall;
    doc_field(object, "goal", NULL, cell_text(goal));
    doc_field(object, "remaining", NULL, cell_factor(remaining));
    doc_field(object, "reachable", NULL,
              is_open && isnan(needed) ? cell_missing() : cell_boolean(!isnan(needed)));
    doc_field(object, "needed", NULL, cell_speedup(needed));
    doc_field(object, "reached", NULL,
              isnan(overall) ? cell_missing() : cell_boolean(overall >= remaining));
    if (is_open && isnan(needed)) {
        doc_line(object, TONE_DOUBTFUL,
                 "Goal %s needs %s more. Whether %s can give that depends on %s.", goal,
                 format_factor(remaining).text, parts_name(parts),
                 strings_summarise(arena, &projection.unknown, 5));
        return;
    }
    if (isnan(needed)) {
        doc_line(object, TONE_BAD,
                 "Goal %s needs %s more. No gain in %s can give that: the limit is %s.", goal,
                 format_factor(remaining).text, parts_name(parts),
                 format_factor(projection.limit_at_best).text);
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
    project_times(section, run, case_name, parts);
    StringList unprofiled = parts_project(project->arena, parts, NULL).unknown;
    warn_unprofiled(page, run, &unprofiled);
    PartList all = case_name ? parts_in_all_cases(project, run, parts) : *parts;
    Node *list = doc_list(section, "goals");
    EACH (status, &standing->goals) {
        const char *own_case = status->goal.case_name;
        if (case_name && own_case && !text_equal(case_name, own_case)) {
            continue;
        }
        if (!isnan(goal_speedup_needed(status))) {
            Scope scope = scope_of_goal(project->arena, &status->goal, &standing->progress);
            project_goal(doc_group(list, NULL, NULL), status, &scope, &all);
        } else if (status->goal.kind != GOAL_MEMORY) {
            doc_line(section, TONE_FAINT, "Goal %s: %s.",
                     goal_describe(project->arena, &status->goal),
                     goal_state_cell(project->arena, status).text);
        }
    }
    return reach_section(project, page, standing, error);
}
