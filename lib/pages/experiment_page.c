#include "pages/record_pages.h"

#include "db/experiments.h"
#include "notebook/judging.h"
#include "notebook/landing.h"
#include "notebook/replications.h"
#include "pages/advice_section.h"
#include "pages/matrix_page.h"
#include "pages/part_sections.h"
#include "pages/profile_page.h"
#include "pages/replication_section.h"
#include "pages/wording.h"

#include <math.h>

/* One run of the experiment, judged by itself. */
typedef struct {
    int64_t run_id;
    const char *code; /* in words */
    int64_t attempt;
    RunStatus status;
    bool forgotten;
    const Metric *metric;
    Estimate speedup;
    Outcome outcome;
} ExperimentTrial;

typedef struct {
    const Experiment *experiment;
    const Run *before;            /* NULL when it has no such run */
    const Comparison *comparison; /* the one that gives the outcome, or NULL */
    LIST(ExperimentTrial) trials; /* oldest first */
    NoteList notes;
    ProfilePairs profiles;
    const char *commit; /* that it landed in */
} ExperimentFacts;

static int64_t before_id(const ExperimentFacts *facts) {
    if (facts->experiment->before_id != 0 || !facts->comparison) {
        return facts->experiment->before_id;
    }
    return facts->comparison->before->id;
}

static const char *before_phrase(Arena *arena, const ExperimentFacts *facts) {
    if (facts->before) {
        return text_printf(arena, "%s, at %s", run_display_name(arena, facts->before),
                           code_describe(arena, &facts->before->code));
    }
    const char *commit = facts->experiment->before_commit;
    return commit ? text_printf(arena, "the code at %.7s", commit) : "the next run";
}

static void add_hypothesis(Node *page, const ExperimentFacts *facts) {
    static const char *const states[] = {"closed without a decision", "kept", "discarded"};
    Arena *arena = doc_arena(page);
    const Experiment *experiment = facts->experiment;
    doc_line(page, TONE_STRONG, "%s  %s  %s", format_id('e', experiment->id).text,
             experiment->benchmark ? experiment->benchmark : "(waiting for a benchmark)",
             experiment->closed_at ? states[experiment->decision] : "open");
    doc_field(page, "id", NULL, cell_id(arena, 'e', experiment->id));
    doc_field(page, "benchmark", NULL, cell_text(experiment->benchmark));
    doc_field(page, "text", "hypothesis", cell_text(experiment->text));
    doc_field(page, "expect", isnan(experiment->expect) ? NULL : "predicted",
              cell_prediction(doc_arena(page), experiment->expect));
    const Criteria *own = &experiment->criteria;
    doc_field(page, NULL, own->judged ? "judged by" : NULL, cell_text(own->judged));
    doc_field(page, NULL, own->limits.count > 0 ? "limits" : NULL,
              cell_text(strings_join(arena, &own->limits, " ")));
    doc_field(page, "before", NULL, cell_id(arena, 'r', before_id(facts)));
    doc_field(page, "before_commit", NULL, cell_text(experiment->before_commit));
    doc_field(page, NULL, "before", cell_text(before_phrase(arena, facts)));
    doc_field(page, NULL, "unique id", cell_formatted(arena, format_uid(experiment->uid)));
    doc_field(page, NULL, experiment->author ? "author" : NULL, cell_text(experiment->author));
    doc_field(page, "opened_at", "opened", cell_timestamp(experiment->opened_at));
    Estimate speedup =
        facts->comparison ? facts->comparison->speedup : estimate_without_interval(NAN);
    estimate_fields(page, "speedup", speedup);
    doc_field(page, "outcome", facts->comparison ? "outcome" : NULL,
              cell_outcome(facts->comparison ? facts->comparison->outcome : OUTCOME_NONE));
    doc_field(page, "closed_at", experiment->closed_at ? "closed" : NULL,
              cell_timestamp(experiment->closed_at));
    doc_field(page, "decision", NULL, cell_text(decision_names[experiment->decision]));
    doc_field(page, "conclusion", experiment->conclusion ? "conclusion" : NULL,
              cell_text(experiment->conclusion));
    doc_field(page, "uid", NULL, cell_text(experiment->uid));
    doc_field(page, "author", NULL, cell_text(experiment->author));
    doc_field(page, "commit", NULL, cell_text(facts->commit));
    if (facts->commit) {
        doc_field(page, NULL, "landed in", cell_text(text_printf(arena, "%.7s", facts->commit)));
    }
}

static const char *trial_remark(const ExperimentTrial *trial) {
    if (trial->forgotten) {
        return "forgotten";
    }
    return trial->status == RUN_COMPLETE ? NULL : run_status_names[trial->status];
}

static void add_trials(Node *page, const ExperimentFacts *facts) {
    static const Column columns[] = {
        {"run", "run"},
        {NULL, "code"},
        {"attempt", "attempt"},
        {"speedup", "speedup"},
        {"low", NULL},
        {"high", NULL},
        {NULL, "interval", true, true},
        {"outcome", "outcome by itself"},
        {"remark", "remark", false, true},
    };
    Arena *arena = doc_arena(page);
    /* People see a lone run in its comparison. */
    bool shown = facts->trials.count > (facts->comparison ? 1 : 0);
    Node *ids = doc_list(page, "runs");
    Node *section = doc_group(page, NULL, "Runs");
    if (!shown) {
        doc_only_for(section, AUDIENCE_JSON);
    }
    Node *table = doc_table(section, "attempts", columns, COUNT_OF(columns));

    EACH (trial, &facts->trials) {
        Cell id = cell_id(arena, 'r', trial->run_id);
        doc_field(ids, "id", NULL, id);
        doc_row(table, (Cell[]){id, cell_text(trial->code), cell_count((double)trial->attempt),
                                cell_estimate(arena, trial->metric, trial->speedup),
                                cell_factor(trial->speedup.low), cell_factor(trial->speedup.high),
                                cell_speedup_interval(arena, trial->metric, trial->speedup),
                                cell_outcome(trial->outcome), cell_text(trial_remark(trial))});
    }
}

static void add_result(Node *page, const ExperimentFacts *facts) {
    Arena *arena = doc_arena(page);
    const Comparison *comparison = facts->comparison;
    if (!comparison) {
        doc_field(page, "comparison", NULL, cell_missing());
        return;
    }
    Node *section = doc_group(page, "comparison", "Result");
    doc_line(section, TONE_PLAIN, "%s at %s%s", run_display_name(arena, comparison->after),
             code_describe(arena, &comparison->after->code),
             comparison_pairing_phrase(arena, comparison));
    comparison_section(section, comparison, PAGE_BRIEF);
    comparison_parts_section(section, comparison, &facts->experiment->parts);
    profile_changes_section(section, comparison->before, comparison->after, &facts->profiles);
}

static int add_replications(Project *project, Node *page, const ExperimentFacts *facts,
                            Error *error) {
    ReplicationList all;
    TRY(replications_load(project, facts->experiment, facts->comparison, &all, error));
    replications_keys(page, &all);
    if (all.count > 0) {
        replications_lines(doc_group(page, NULL, "Replications"), &all);
    }
    return 0;
}

static int add_trial(Project *project, int64_t id, ExperimentFacts *facts, Error *error) {
    SCOPED_ARENA(scratch);
    Run *run = NULL;
    Comparison *comparison = NULL;
    TRY(db_load_run(project->notebook, &scratch, id, RUN_WITH_TIMES, &run, error));
    if (!run) {
        return 0;
    }
    TRY(judge_run_alone(project, &scratch, run, &comparison, error));
    LIST_ADD(project->arena, &facts->trials,
             (ExperimentTrial){
                 .run_id = id,
                 .code = code_describe(project->arena, &run->code),
                 .attempt = run->attempt,
                 .status = run->status,
                 .forgotten = run->forgotten,
                 .metric = metric_copy(project->arena, run_judged_metric(&scratch, run)),
                 .speedup = comparison ? comparison->speedup : estimate_without_interval(NAN),
                 .outcome = comparison ? comparison->outcome : OUTCOME_NONE});
    return 0;
}

int page_experiment(Project *project, Node *page, const Experiment *experiment, Error *error) {
    Arena *arena = project->arena;
    Run *before = NULL;
    Comparison *comparison = NULL;
    TRY(db_load_run(project->notebook, arena, experiment->before_id, RUN_WITHOUT_SAMPLES, &before,
                    error));
    ExperimentFacts facts = {experiment, before};
    TRY(landing_find(project, experiment, &facts.commit, error));
    IdList ids = {0};
    TRY(runs_find(project, arena, runs_tried_for(experiment->id), &ids, error));
    for (size_t i = ids.count; i-- > 0;) {
        TRY(add_trial(project, ids.items[i], &facts, error));
    }
    /* Last, so that only one pair of runs is in memory at a time. */
    TRY(judge_experiment(project, arena, experiment, RUN_WITH_SAMPLES, &comparison, error));
    facts.comparison = comparison;
    if (comparison) {
        TRY(profiles_pair_runs(project, comparison->before, comparison->after, NULL,
                               &facts.profiles, error));
    }
    TRY(db_list_notes(project->notebook, arena, 0, experiment->id, &facts.notes, error));

    Node *hypothesis = doc_group(page, NULL, NULL);
    add_hypothesis(hypothesis, &facts);
    doc_choose_csv(hypothesis);
    doc_field(page, "metric", NULL, cell_text(experiment->criteria.judged));
    doc_texts(page, "limits", &experiment->criteria.limits);
    parts_section(page, &experiment->parts);
    add_trials(page, &facts);
    TRY(matrix_section(project, page, comparison ? comparison->after : NULL, error));
    add_result(page, &facts);
    advice_keys(page, comparison);
    if (comparison && !experiment->closed_at) {
        advice_line(page, comparison);
    }
    notes_section(page, &facts.notes);
    return add_replications(project, page, &facts, error);
}
