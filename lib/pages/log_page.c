#include "pages/log_page.h"

#include "db/experiments.h"
#include "notebook/judging.h"
#include "pages/wording.h"

enum {
    ID,
    KIND,
    RECORDED_AT,
    BENCHMARK,
    RESULT,
    SUMMARY,
    TEXT,
    ABOUT,
    LABEL,
    ROLE,
    STATUS,
    FORGOTTEN,
    COMMIT,
    EXPERIMENT,
    MEDIAN,
    SPEEDUP,
    VERDICT,
    OUTCOME,
    DECISION,
    COLUMN_COUNT,
};

static const Column columns[COLUMN_COUNT] = {
    [ID] = {"id", "id"},
    [KIND] = {"kind"},
    [RECORDED_AT] = {"recorded_at", "when", .optional = true},
    [BENCHMARK] = {"benchmark", "benchmark", .optional = true},
    [RESULT] = {NULL, "result"},
    [SUMMARY] = {NULL, "what"},
    [TEXT] = {"text"},
    [ABOUT] = {"about"},
    [LABEL] = {"label"},
    [ROLE] = {"role"},
    [STATUS] = {"status"},
    [FORGOTTEN] = {"forgotten"},
    [COMMIT] = {"commit"},
    [EXPERIMENT] = {"experiment"},
    [MEDIAN] = {"median_ns"},
    [SPEEDUP] = {"speedup"},
    [VERDICT] = {"verdict"},
    [OUTCOME] = {"outcome"},
    [DECISION] = {"decision"},
};

/* Records are loaded into `scratch`, since a log can be long. What the cells hold is in `arena`. */
typedef struct {
    Project *project;
    Arena *arena;
    Arena *scratch;
    Cell cells[COLUMN_COUNT];
} LogRow;

static Cell kept(const LogRow *row, const char *text) {
    return cell_text(text_copy(row->arena, text));
}

static Tone tone_of(const Comparison *comparison) {
    if (comparison->output_changed || comparison->verdict == VERDICT_SLOWER ||
        limits_state(&comparison->limits) == LIMIT_EXCEEDED) {
        return TONE_BAD;
    }
    return comparison->verdict == VERDICT_FASTER ? TONE_GOOD : TONE_PLAIN;
}

static const char *describe_run(Arena *arena, const Run *run) {
    StringList facts = {0};
    if (run->label) {
        LIST_ADD(arena, &facts, text_printf(arena, "[%s]", run->label));
    }
    if (run->side_name) {
        LIST_ADD(arena, &facts, run->side_name);
    } else if (run->role != ROLE_VERSUS && (run->code.commit || run->code.snapshot)) {
        LIST_ADD(arena, &facts, code_describe(arena, &run->code));
    } else if (run->definition) {
        LIST_ADD(arena, &facts, definition_command_line(arena, run->definition));
    }
    if (run->source_name) {
        LIST_ADD(arena, &facts, text_printf(arena, "from %s", run->source_name));
    }
    if (run->role == ROLE_CONTROL || run->experiment_id) {
        LIST_ADD(arena, &facts,
                 run->experiment_id
                     ? text_printf(arena, "tests %s", format_id('e', run->experiment_id).text)
                     : "as a control");
    }
    if (run->of_history) {
        LIST_ADD(arena, &facts, "in a history");
    }
    if (run->replicates_id && run->role != ROLE_CONTROL) {
        LIST_ADD(arena, &facts,
                 text_printf(arena, "repeats %s", format_id('e', run->replicates_id).text));
    }
    if (run->forgotten) {
        LIST_ADD(arena, &facts, "forgotten");
    }
    return strings_join(arena, &facts, ", ");
}

/* "2.08× faster", "1.25× looks-slower", "1.02× slower, inconclusive". */
static const char *judged(Arena *arena, const Comparison *comparison) {
    double speedup = comparison->speedup.value;
    const char *loss = verdict_word(comparison->metric, VERDICT_SLOWER);
    const char *verdict = verdict_word(comparison->metric, comparison->verdict);
    if (comparison->output_changed) {
        verdict = "but output changed";
    } else if (limits_state(&comparison->limits) == LIMIT_EXCEEDED) {
        verdict = "but beyond a limit";
    }
    if (isnan(speedup)) {
        return verdict;
    }
    if (text_ends_with(verdict, loss)) {
        return text_printf(arena, "%s %s", factor_either_way(comparison->speedup).text, verdict);
    }
    const char *figure = estimate_phrase(arena, comparison->metric, comparison->speedup);
    return text_printf(arena, "%s%s %s", figure, text_ends_with(figure, loss) ? "," : "", verdict);
}

static Cell run_result(LogRow *row, const Run *run, const Comparison *comparison) {
    Arena *arena = row->arena;
    if (run->status != RUN_COMPLETE) {
        return cell_toned(cell_text(run_status_names[run->status]), TONE_DOUBTFUL);
    }
    const char *times = text_printf(arena, "%zu cases", run->cases.count);
    const Metric *metric = run_judged_metric(row->scratch, run);
    if (run->cases.count == 1) {
        row->cells[MEDIAN] = cell_duration(case_wall_summary(run->cases.items).median);
        times = value_phrase(arena, metric, case_summary(run->cases.items, metric).median);
    }
    if (!metric_is(metric, METRIC_WALL)) {
        times = text_printf(arena, "%s: %s", metric->name, times);
    }
    if (!comparison || comparison->verdict == VERDICT_NONE) {
        return cell_text(times);
    }
    row->cells[SPEEDUP] = cell_speedup(comparison->speedup.value);
    row->cells[VERDICT] = cell_text(verdict_word(metric, comparison->verdict));
    return cell_toned(cell_text(text_printf(arena, "%s, %s", times, judged(arena, comparison))),
                      tone_of(comparison));
}

static int fill_run(LogRow *row, int64_t id, Error *error) {
    Notebook *notebook = row->project->notebook;
    Run *run = NULL;
    TRY(db_load_run(notebook, row->scratch, id, RUN_WITH_TIMES, &run, error));
    if (!run) {
        return 0;
    }
    Comparison *comparison = NULL;
    if (run->status == RUN_COMPLETE) {
        TRY(judge_run_alone(row->project, row->scratch, run, &comparison, error));
    }
    bool is_minor = run->role == ROLE_CONTROL || run->forgotten;
    Cell *cells = row->cells;
    cells[BENCHMARK] = kept(row, run->benchmark);
    cells[RESULT] = run_result(row, run, comparison);
    cells[SUMMARY] =
        cell_toned(kept(row, describe_run(row->scratch, run)), is_minor ? TONE_FAINT : TONE_PLAIN);
    cells[LABEL] = kept(row, run->label);
    cells[ROLE] = cell_text(run_role_names[run->role]);
    cells[STATUS] = cell_text(run_status_names[run->status]);
    cells[FORGOTTEN] = cell_boolean(run->forgotten);
    cells[COMMIT] = kept(row, run->code.commit);
    cells[EXPERIMENT] = cell_id(row->arena, 'e', run->experiment_id);
    return 0;
}

static int fill_experiment(LogRow *row, int64_t id, Error *error) {
    Experiment *experiment = NULL;
    TRY(db_load_experiment(row->project->notebook, row->scratch, id, &experiment, error));
    if (!experiment) {
        return 0;
    }
    Comparison *comparison = NULL;
    TRY(judge_experiment(row->project, row->scratch, experiment, RUN_WITH_TIMES, &comparison,
                         error));
    static const char *const decided[] = {"undecided", "kept", "discarded"};
    const char *state = experiment->closed_at ? decided[experiment->decision] : "open";
    const char *outcome = comparison ? outcome_names[comparison->outcome] : NULL;
    const char *text = experiment->text;
    if (experiment->conclusion) {
        text = text_printf(row->scratch, "%s → %s", text, experiment->conclusion);
    }
    Cell *cells = row->cells;
    cells[BENCHMARK] = kept(row, experiment->benchmark);
    cells[RESULT] = cell_text(outcome ? text_printf(row->arena, "%s, %s", outcome, state) : state);
    cells[SUMMARY] = cell_toned(kept(row, text), TONE_STRONG);
    cells[TEXT] = kept(row, experiment->text);
    cells[STATUS] = cell_text(experiment->closed_at ? "closed" : "open");
    cells[SPEEDUP] = outcome ? cell_speedup(comparison->speedup.value) : cell_missing();
    cells[OUTCOME] = cell_text(outcome);
    cells[DECISION] = cell_text(decision_names[experiment->decision]);
    return 0;
}

Cell cell_note_subject(Arena *arena, const Note *note) {
    return note->run_id ? cell_id(arena, 'r', note->run_id)
                        : cell_id(arena, 'e', note->experiment_id);
}

static int fill_note(LogRow *row, int64_t id, Error *error) {
    Note *note = NULL;
    TRY(db_load_note(row->project->notebook, row->scratch, id, &note, error));
    if (!note) {
        return 0;
    }
    Cell *cells = row->cells;
    cells[BENCHMARK] = kept(row, note->benchmark);
    cells[ABOUT] = cell_note_subject(row->arena, note);
    cells[RESULT] = cell_text(
        cells[ABOUT].text ? text_printf(row->arena, "note on %s", cells[ABOUT].text) : "note");
    cells[SUMMARY] = cells[TEXT] = kept(row, note->text);
    return 0;
}

static const struct {
    const char *name; /* its first letter is that of the id */
    int (*fill)(LogRow *row, int64_t id, Error *error);
} kinds[] = {
    [LOG_EXPERIMENT] = {"experiment", fill_experiment},
    [LOG_RUN] = {"run", fill_run},
    [LOG_NOTE] = {"note", fill_note},
};

int page_log(Project *project, Node *page, const LogEntryList *entries, Error *error) {
    Node *table = doc_table(page, "entries", columns, COLUMN_COUNT);
    EACH (entry, entries) {
        SCOPED_ARENA(scratch);
        LogRow row = {project, project->arena, &scratch};
        row.cells[ID] = cell_id(project->arena, kinds[entry->kind].name[0], entry->id);
        row.cells[KIND] = cell_text(kinds[entry->kind].name);
        row.cells[RECORDED_AT] = cell_timestamp(entry->recorded_at);
        TRY(kinds[entry->kind].fill(&row, entry->id, error));
        doc_row(table, row.cells);
    }
    return 0;
}
