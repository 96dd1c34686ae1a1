#include "pages/status_page.h"

#include "base/words.h"
#include "pages/goal_section.h"
#include "pages/wording.h"

enum {
    MOST_FILES = 3
};

static Cell cell_measured(const WorkTreeState *state) {
    return state->tree ? cell_boolean(state->is_measured) : cell_missing();
}

void work_tree_section(Node *page, const WorkTreeState *state, int64_t current_id) {
    Arena *arena = doc_arena(page);
    Formatted current = format_id('r', current_id);
    doc_field(page, "measured", NULL, cell_measured(state));
    doc_texts(page, "differs", &state->differing);
    if (state->is_measured && state->new_files.count > 0) {
        doc_line(page, TONE_FAINT, "Untracked and new since %s: %s.", current.text,
                 strings_summarise(arena, &state->new_files, MOST_FILES));
    } else if (state->redefined.count > 0 && state->differing.count == 0) {
        doc_line(page, TONE_DOUBTFUL, "The benchmark's definition differs from that of %s in: %s.",
                 current.text, strings_join(arena, &state->redefined, ", "));
    } else if (state->discarded_id) {
        doc_line(page, TONE_DOUBTFUL, "The work tree is the code of %s, which %s discarded.",
                 format_id('r', state->other_id).text, format_id('e', state->discarded_id).text);
    } else if (state->other_id) {
        doc_line(page, TONE_DOUBTFUL,
                 "The work tree is unmeasured but for %s, which served another purpose.",
                 format_id('r', state->other_id).text);
    } else if (state->differing.count > 0) {
        doc_line(page, TONE_DOUBTFUL, "The work tree is unmeasured: it differs from %s in %s.",
                 current.text, strings_summarise(arena, &state->differing, MOST_FILES));
    } else if (state->tree && !state->is_measured && current_id) {
        doc_line(page, TONE_DOUBTFUL, "The work tree is unmeasured: %s is of other code.",
                 current.text);
    }
}

/* `-b` is needed for all but the benchmark last used, and harms none. */
static const char *next_command(Arena *arena, const BenchmarkStatus *status, bool is_only) {
    const char *name = words_quote(arena, status->overview.benchmark);
    const char *choice = is_only ? "" : text_printf(arena, " -b %s", name);
    switch (status->next) {
    case NEXT_HYPOTHESIS:
        return text_printf(arena, "benchbook hypothesis%s 'What would help, and why'", choice);
    case NEXT_KEEP:
        return text_printf(arena, "benchbook conclude%s --keep", choice);
    case NEXT_DISCARD:
        return text_printf(arena, "benchbook conclude%s --discard%s", choice,
                           status->work_tree.tree ? " --revert" : "");
    case NEXT_REVERT:
        return text_printf(arena, "benchbook conclude --discard --revert --experiment %s",
                           format_id('e', status->work_tree.discarded_id).text);
    case NEXT_IMPORT:
        return text_printf(arena, "benchbook import -b %s FILE", name);
    default:
        return text_printf(arena, "benchbook run %s", name);
    }
}

static Cell cell_standing(Arena *arena, const Overview *overview) {
    if (!overview->current_id || overview->unchanged) {
        return cell_text(overview->current_id ? "at its baseline" : "no run yet");
    }
    const char *verdict = verdict_word(overview->metric, overview->verdict);
    const char *figure = estimate_phrase(arena, overview->metric, overview->speedup);
    if (!verdict || isnan(overview->speedup.value)) {
        return cell_text(verdict);
    }
    const char *text = overview->verdict == VERDICT_SLOWER
                           ? figure
                           : text_printf(arena, "%s%s %s", figure,
                                         overview->verdict == VERDICT_FASTER ? "" : ",", verdict);
    return cell_toned(cell_text(text), verdict_tone(overview->verdict));
}

static Cell cell_work_tree(const WorkTreeState *state) {
    if (!state->tree || state->is_measured) {
        return cell_text(state->tree ? "measured" : NULL);
    }
    return cell_toned(cell_text(state->discarded_id ? "discarded" : "unmeasured"), TONE_DOUBTFUL);
}

static const char *experiment_state(Arena *arena, const BenchmarkStatus *status) {
    Formatted id = format_id('e', status->open->id);
    return status->is_tested && status->outcome
               ? text_printf(arena, "%s %s", id.text, outcome_names[status->outcome])
               : text_printf(arena, "%s untested", id.text);
}

static void write_row(Node *table, const BenchmarkStatus *status, bool is_only) {
    Arena *arena = doc_arena(table);
    const Overview *overview = &status->overview;
    const Experiment *open = status->open;
    Cell value = cell_of_metric(overview->metric, status->total);
    Node *row = doc_row(
        table, (Cell[]){cell_text(overview->benchmark), value, cell_standing(arena, overview),
                        goals_cell(arena, &overview->goals), cell_work_tree(&status->work_tree),
                        cell_text(open ? experiment_state(arena, status) : NULL),
                        cell_measured(&status->work_tree), cell_speedup(overview->speedup.value),
                        cell_id(arena, 'e', open ? open->id : 0),
                        cell_text(next_command(arena, status, is_only))});
    doc_field(row, "metric", NULL, cell_text(overview->metric->name));
    doc_field(row, "baseline", NULL, cell_id(arena, 'r', overview->baseline_id));
    doc_field(row, "current", NULL, cell_id(arena, 'r', overview->current_id));
    doc_field(row, "low", NULL, cell_factor(overview->speedup.low));
    doc_field(row, "high", NULL, cell_factor(overview->speedup.high));
    doc_field(row, "verdict", NULL, cell_text(verdict_word(overview->metric, overview->verdict)));
    doc_field(row, "outcome", NULL, cell_outcome(status->outcome));
    doc_field(row, "advice", NULL,
              cell_text(status->is_tested ? advice_names[status->advice] : NULL));
}

void status_page(Node *page, const Project *project, const BenchmarkStatusList *statuses) {
    static const Column columns[] = {
        {"name", "benchmark"},
        {"value", "now"},
        {NULL, "against its baseline"},
        {"goal", "goal", .optional = true},
        {NULL, "work tree", .optional = true},
        {NULL, "experiment", .optional = true},
        {"measured"},
        {"speedup"},
        {"experiment"},
        {"next"},
    };
    static const char *const leads[] = {[NEXT_EDIT] = "make the change, then",
                                        [NEXT_FIX] = "fix what `benchbook show` tells of, then"};
    Arena *arena = doc_arena(page);
    Node *table = doc_table(page, "benchmarks", columns, COUNT_OF(columns));
    const BenchmarkStatus *first = statuses->items;
    bool is_only = statuses->count == 1 && !project->benchmark;
    EACH (status, statuses) {
        write_row(table, status, is_only);
    }
    if (statuses->count == 0) {
        const char *first_command = project_first_command(project);
        doc_field(page, "next", NULL, cell_text(first_command));
        doc_line(page, TONE_PLAIN, "Nothing is measured yet. Time your program as it is now: %s",
                 first_command);
        return;
    }
    if (first->open) {
        doc_line(page, TONE_PLAIN, "%s is open: %s", format_id('e', first->open->id).text,
                 first->open->text);
    }
    work_tree_section(doc_group_for(page, AUDIENCE_PEOPLE), &first->work_tree,
                      first->overview.current_id);
    const char *command = next_command(arena, first, is_only);
    const char *lead = first->next < COUNT_OF(leads) ? leads[first->next] : NULL;
    doc_field(page, "next", NULL, cell_text(command));
    doc_line(page, TONE_STRONG, "Next%s%s: %s", lead ? ", " : "", lead ? lead : "", command);
}
