#include "pages/goal_section.h"

#include "base/buffer.h"
#include "pages/wording.h"

static const char *const state_names[] = {"unjudged", "met", "not-met", "too-close"};
static const Tone state_tones[] = {TONE_DOUBTFUL, TONE_GOOD, TONE_PLAIN, TONE_DOUBTFUL};

static Formatted figure_of(const Goal *goal, double value) {
    switch (goal->kind) {
    case GOAL_SPEEDUP:
        return format_speedup(value);
    case GOAL_TIME:
        return format_duration(value);
    case GOAL_RATE:
        return goal->metric ? format_figure(value) : format_rate(value, goal->unit);
    default:
        return format_size(value);
    }
}

static const char *to_go(Arena *arena, double remaining) {
    if (!(remaining > 0 && isfinite(remaining))) {
        return "some way to go";
    }
    return remaining < 1.005 ? "under 1% to go"
                             : text_printf(arena, "%s to go", format_factor(remaining).text);
}

static const char *state_text(Arena *arena, const GoalStatus *status) {
    switch (status->state) {
    case GOAL_MET:
        return "met";
    case GOAL_NOT_MET:
        return text_printf(arena, "not met, %s", to_go(arena, status->remaining));
    case GOAL_TOO_CLOSE:
        return isnan(status->low + status->high) ? "too early to call" : "too close to call";
    default:
        return "cannot be judged";
    }
}

Cell goal_state_cell(Arena *arena, const GoalStatus *status) {
    return cell_toned(cell_text(state_text(arena, status)), state_tones[status->state]);
}

Cell goals_cell(Arena *arena, const GoalStatusList *goals) {
    size_t met = 0;
    EACH (status, goals) {
        met += status->state == GOAL_MET;
    }
    if (goals->count < 2) {
        return goals->count == 0 ? cell_missing() : goal_state_cell(arena, goals->items);
    }
    return cell_toned(cell_text(text_printf(arena, "%zu of %zu met", met, goals->count)),
                      met == goals->count ? TONE_GOOD : TONE_PLAIN);
}

static const char *remark_text(Arena *arena, const GoalStatus *status) {
    static const char *const plain[] = {
        [REMARK_NO_RUN] = "there is no complete run",
        [REMARK_NO_BASELINE] = "there is no baseline",
        [REMARK_NEW_BASELINE] = "this notebook had no baseline to count from",
        [REMARK_NOTHING_IN_COMMON] = "there is nothing to compare with the baseline",
        [REMARK_NO_CASE_TIMED] = "no case was timed",
        [REMARK_NO_WORK] = "no work was done",
        [REMARK_OUTPUT_CHANGED] = "the figure is there, but the program's output changed",
        [REMARK_NO_INTERVAL] = "there are too few samples for an interval",
        [REMARK_CHAINED] = "a chain of steps has a wide interval",
        [REMARK_SOME_OVER] = "some executions go just over it",
    };
    const Goal *goal = &status->goal;
    const char *option = status->is_imported ? "" : " (-n)";
    switch (status->remark) {
    case REMARK_MORE_SAMPLES:
        return text_printf(arena, "more samples%s may settle it", option);
    case REMARK_NO_SUCH_CASE:
        return text_printf(arena, "%s has no case %s", format_id('r', status->run_id).text,
                           goal->case_name);
    case REMARK_NO_VALUES:
        if (goal->metric) {
            return text_printf(arena, "%s has no %s in that unit", status->about, goal->metric);
        }
        return text_printf(arena, "%s has no %s", status->about,
                           goal->kind == GOAL_MEMORY ? "record of its memory" : "timed samples");
    case REMARK_OTHER_WORK:
        return text_printf(arena, "%s has no work in %s; see run's --work and --unit",
                           status->about, goal->unit ? goal->unit : "bytes");
    case REMARK_UNBOUNDED:
        return text_printf(arena, "bounding %s takes %.0f samples%s", goal_stat_text(arena, goal),
                           status->figure, option);
    case REMARK_DRIFT:
        return text_printf(arena, "measured apart, so it allows for %s of drift",
                           format_factor(status->figure).text);
    default:
        return plain[status->remark];
    }
}

static void write_line(Node *page, const GoalStatus *status) {
    Arena *arena = doc_arena(page);
    const Goal *goal = &status->goal;
    SCOPED_BUFFER(line);
    buffer_printf(&line, "Goal %s: %s", goal_describe(arena, goal), state_text(arena, status));
    if (!isnan(status->value) && !text_equal(figure_of(goal, status->value).text, "-")) {
        buffer_printf(&line, " (now %s", figure_of(goal, status->value).text);
        if (status->case_name) {
            buffer_printf(&line, " on %s", status->case_name);
        }
        if (status->state == GOAL_TOO_CLOSE && status->low < status->high) {
            buffer_printf(&line, ", somewhere from %s to %s", figure_of(goal, status->low).text,
                          figure_of(goal, status->high).text);
        }
        buffer_add_char(&line, ')');
    }
    if (status->remark) {
        buffer_printf(&line, "; %s", remark_text(arena, status));
    }
    doc_line(page, state_tones[status->state], "%s.", buffer_text(&line));
}

void goals_section(Node *page, const GoalStatusList *statuses) {
    static const Column columns[] = {
        {"kind"},      {"target"},     {"unit"},   {"quantile"}, {"case"},
        {"met"},       {"state"},      {"value"},  {"low"},      {"high"},
        {"remaining"}, {"worst_case"}, {"remark"}, {"confirm"},  {"metric"},
    };
    static const char *const units[] = {NULL, "ns", "bytes", "bytes"};
    Arena *arena = doc_arena(page);
    Node *table = doc_only_for(doc_table(page, "goals", columns, COUNT_OF(columns)), AUDIENCE_JSON);
    const char *command = NULL;
    EACH (status, statuses) {
        const Goal *goal = &status->goal;
        const char *confirm =
            status->to_confirm ? against_baseline_command(arena, status->to_confirm) : NULL;
        bool decided = status->state == GOAL_MET || status->state == GOAL_NOT_MET;
        doc_row(table, (Cell[]){cell_text(goal_kind_names[goal->kind]), cell_number(goal->target),
                                cell_text(goal->unit || (goal->metric && goal->kind == GOAL_RATE)
                                              ? goal->unit
                                              : units[goal->kind]),
                                cell_number(goal->kind == GOAL_TIME ? goal->quantile : NAN),
                                cell_text(goal->case_name),
                                decided ? cell_boolean(status->state == GOAL_MET) : cell_missing(),
                                cell_text(state_names[status->state]), cell_number(status->value),
                                cell_number(status->low), cell_number(status->high),
                                cell_factor(status->remaining), cell_text(status->case_name),
                                cell_text(remark_text(arena, status)), cell_text(confirm),
                                cell_text(goal->metric)});
        write_line(page, status);
        command = confirm ? confirm : command;
    }
    if (command) {
        doc_line(page, TONE_FAINT, "To settle it: %s", command);
    }
}
