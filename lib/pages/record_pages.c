#include "pages/record_pages.h"

#include "base/clock.h"
#include "db/experiments.h"
#include "model/profile.h"
#include "notebook/judging.h"
#include "notebook/profiles.h"
#include "pages/advice_section.h"
#include "pages/charts.h"
#include "pages/growth.h"
#include "pages/hot_spots.h"
#include "pages/matrix_page.h"
#include "pages/means.h"
#include "pages/profile_page.h"
#include "pages/run_cases.h"
#include "pages/series_sections.h"
#include "pages/stream_sections.h"
#include "pages/wording.h"

/* A run with its samples, and what the notebook knows about it. */
typedef struct {
    const Run *run;
    const Comparison *comparison; /* NULL without a control or a "before" */
    const Experiment *experiment; /* that it tests, or NULL */
    bool is_baseline;
    int64_t controls_id; /* the run that it is the control of */
    NoteList notes;
    ProfileList profiles;
    ProfilePairs profile_pairs; /* with the run that it is compared with */
} RunFacts;

static void add_keys(Node *page, const RunFacts *facts) {
    Arena *arena = doc_arena(page);
    const Run *run = facts->run;
    doc_field(page, "id", NULL, cell_id(arena, 'r', run->id));
    doc_field(page, "uid", NULL, cell_text(run->uid));
    doc_field(page, "benchmark", NULL, cell_text(run->benchmark));
    doc_field(page, "status", NULL, cell_text(run_status_names[run->status]));
    doc_field(page, "failure", NULL, cell_text(run->failure));
    doc_field(page, "role", NULL, cell_text(run_role_names[run->role]));
    doc_field(page, "side", NULL, cell_text(run->side_name));
    doc_field(page, "label", NULL, cell_text(run->label));
    doc_field(page, "experiment", NULL, cell_id(arena, 'e', run->experiment_id));
    doc_field(page, "control", NULL, cell_id(arena, 'r', run->control_id));
    doc_field(page, "repeats", NULL, cell_id(arena, 'r', run->repeats_id));
    doc_field(page, "baseline", NULL, cell_boolean(facts->is_baseline));
    doc_field(page, "forgotten", NULL, cell_boolean(run->forgotten));
    doc_field(page, "metric", NULL, cell_text(criteria_judged(&run->criteria)));
    doc_field(page, "simulated", NULL, cell_boolean(run->simulator != NULL));
}

static const char *origin_phrase(Arena *arena, const Run *run) {
    const char *code = run->code.commit || run->code.snapshot
                           ? text_printf(arena, "at %s", code_describe(arena, &run->code))
                           : NULL;
    if (run->source_name) {
        return text_printf(arena, "from %s%s%s", run->source_name, code ? ", " : "",
                           code ? code : "");
    }
    if (run->side_name) {
        return text_printf(arena, "%s%s%s", run->side_name, code ? " " : "", code ? code : "");
    }
    if (run->definition && (!code || run->role == ROLE_VERSUS)) {
        return definition_command_line(arena, run->definition);
    }
    return code ? code : "imported";
}

static void add_heading(Node *page, const RunFacts *facts) {
    Arena *arena = doc_arena(page);
    const Run *run = facts->run;
    const char *pairing = "";
    if (facts->comparison) {
        pairing = comparison_pairing_phrase(arena, facts->comparison);
    } else if (facts->controls_id != 0) {
        pairing =
            text_printf(arena, ", the control of %s", format_id('r', facts->controls_id).text);
    }
    doc_line(page, TONE_STRONG, "%s  %s  %s%s%s%s%s", run_display_name(arena, run), run->benchmark,
             origin_phrase(arena, run), pairing,
             run->label ? text_printf(arena, "  [%s]", run->label) : "",
             facts->is_baseline ? "  baseline" : "", run->forgotten ? "  forgotten" : "");
}

static void add_status(Node *page, const Run *run, PageDetail detail) {
    static const char *const phrases[] = {[RUN_RUNNING] = "is still being measured",
                                          [RUN_INTERRUPTED] = "was interrupted",
                                          [RUN_FAILED] = "failed"};
    if (run->status == RUN_COMPLETE) {
        return;
    }
    /* A brief page follows the measuring, which gives the cause itself. */
    bool with_cause = run->failure && detail == PAGE_FULL;
    doc_line(page, run->status == RUN_FAILED ? TONE_BAD : TONE_DOUBTFUL, "%s %s%s%s",
             format_id('r', run->id).text, phrases[run->status],
             with_cause ? ": " : "; its samples are kept.", with_cause ? run->failure : "");
}

/* Of the whole session, which a brief page follows. */
static void add_durations(Node *page, const RunFacts *facts) {
    const Run *run = facts->run;
    const Comparison *comparison = facts->comparison;
    double built_ns = run->build_ns;
    if (comparison && comparison->controlled && !isnan(comparison->before->build_ns)) {
        built_ns += comparison->before->build_ns;
    }
    if (!isnan(built_ns) && run->status == RUN_COMPLETE && run->finished_at) {
        double seconds =
            timestamp_to_seconds(run->finished_at) - timestamp_to_seconds(run->started_at);
        bool builds = run->definition && definition_get(run->definition, SETTING_BUILD);
        doc_line(page, TONE_FAINT, "%s in %s, measured in %s.", builds ? "Built" : "Copied",
                 format_duration(built_ns).text, format_duration(seconds * 1e9).text);
    }
}

static void add_comparison(Node *page, const RunFacts *facts, PageDetail detail) {
    const Comparison *comparison = facts->comparison;
    if (!comparison) {
        doc_field(page, "comparison", NULL, cell_missing());
        return;
    }
    Node *section = doc_group(page, "comparison", NULL);
    comparison_section(section, comparison, detail);
    if (facts->experiment) {
        comparison_parts_section(section, comparison, &facts->experiment->parts);
    }
    profile_changes_section(section, comparison->before, comparison->after, &facts->profile_pairs);
}

static void add_advice(Node *page, const RunFacts *facts) {
    if (!facts->experiment) {
        return;
    }
    advice_keys(page, facts->comparison);
    if (facts->comparison && !facts->experiment->closed_at && facts->run->status == RUN_COMPLETE) {
        advice_line(page, facts->comparison);
    }
}

/* A comparison's table takes the place of the run's own, if it can stand for it. */
static bool leads_with_cases(const RunFacts *facts) {
    const Comparison *comparison = facts->comparison;
    return !comparison || comparison->counted < facts->run->cases.count;
}

static void add_details(Node *page, const RunFacts *facts) {
    const Run *run = facts->run;
    run_distribution_section(page, run, !leads_with_cases(facts));
    if (!facts->comparison) {
        run_charts(page, run, run_judged_metric(doc_arena(page), run), MOST_CHARTED_CASES);
    }
    /* People have these beside the other side's already. */
    Node *own = doc_group(page, NULL, NULL);
    if (facts->comparison) {
        regions_section(doc_only_for(own, AUDIENCE_JSON), run);
    }
    throughput_run_section(own, run);
    counters_section(own, run);
    growth_section(page, run, true);
    profiles_section(page, &facts->profiles, NAN);
    run_provenance_section(page, run);
    notes_section(page, &facts->notes);
}

static bool has_unjudged_figures(const Run *run) {
    if (!run->definition || !definition_get(run->definition, SETTING_METRIC)) {
        return false;
    }
    const StringList *figures = &run->definition->values[SETTING_METRIC];
    return figures->count > 1 || metric_built_in(criteria_judged(&run->criteria));
}

/* Its samples are only means of stretches, so the figures themselves take their place. */
static void watched_run_page(Node *page, const RunFacts *facts, PageDetail detail) {
    const Run *run = facts->run;
    streams_table(page, run);
    add_comparison(page, facts, detail);
    add_status(page, run, detail);
    add_advice(page, facts);
    Node *details = page_details(page, detail);
    if (details) {
        Node *for_programs = doc_group_for(details, AUDIENCE_JSON);
        regions_section(for_programs, run);
        counters_section(for_programs, run);
        streams_details_section(details, run);
        profiles_section(details, &facts->profiles, NAN);
        run_provenance_section(details, run);
        notes_section(details, &facts->notes);
    }
    streams_csv(page, run);
}

static void run_page(Node *page, const RunFacts *facts, PageDetail detail) {
    const Run *run = facts->run;
    warnings_section(page, &run->warnings);
    add_keys(page, facts);
    run_cases_keys(page, run);
    add_heading(page, facts);
    if (run->streams.count > 0) {
        watched_run_page(page, facts, detail);
        return;
    }
    if (leads_with_cases(facts)) {
        run_cases_table(page, run);
    }
    add_comparison(page, facts, detail);
    add_status(page, run, detail);
    if (!facts->comparison) {
        regions_section(page, run);
    }
    if (!facts->comparison && detail == PAGE_BRIEF && has_unjudged_figures(run)) {
        counters_section(doc_group_for(page, AUDIENCE_TEXT | AUDIENCE_MARKDOWN), run);
    }
    add_advice(page, facts);
    if (detail == PAGE_BRIEF) {
        add_durations(page, facts);
    }
    Node *details = page_details(page, detail);
    if (details) {
        add_details(details, facts);
    }
    run_samples_csv(page, run);
}

int page_run(Project *project, Node *page, const Run *run, PageDetail detail, Error *error) {
    Comparison *comparison = NULL;
    int64_t baseline_id = 0;
    TRY(judge_run(project, project->arena, run, &comparison, error));
    TRY(run_find_baseline(project, run->benchmark, &baseline_id, error));
    RunFacts facts = {.run = run,
                      .comparison = comparison,
                      .is_baseline = run->id != 0 && run->id == baseline_id};
    Experiment *experiment = NULL;
    TRY(db_load_experiment(project->notebook, project->arena, run->experiment_id, &experiment,
                           error));
    facts.experiment = experiment;
    if (run->role == ROLE_CONTROL) {
        TRY(run_find(project, runs_controlled_by(run), &facts.controls_id, error));
    }
    if (run->id != 0 && (detail == PAGE_FULL || doc_wants(page, AUDIENCE_JSON | AUDIENCE_HTML))) {
        TRY(db_list_notes(project->notebook, project->arena, run->id, 0, &facts.notes, error));
        TRY(profiles_of_kind(project, run, NULL, &facts.profiles, error));
        if (comparison && facts.profiles.count > 0) {
            TRY(profiles_pair_runs(project, comparison->before, run, NULL, &facts.profile_pairs,
                                   error));
        }
    }
    run_page(page, &facts, detail);
    return matrix_section(project, page, run, error);
}

int page_comparison(Project *project, Node *page, const Comparison *comparison, Error *error) {
    const Run *before = comparison->before;
    const Run *after = comparison->after;
    Experiment *experiment = NULL;
    ProfilePairs pairs = {0};
    /* Two files are compared with no notebook open. */
    if (after->experiment_id != 0) {
        TRY(db_load_experiment(project->notebook, project->arena, after->experiment_id, &experiment,
                               error));
    }
    TRY(profiles_pair_runs(project, before, after, NULL, &pairs, error));
    comparison_heading(page, comparison);
    doc_choose_csv(comparison_section(page, comparison, PAGE_FULL));
    if (experiment) {
        comparison_parts_section(page, comparison, &experiment->parts);
    }
    streams_comparison_section(page, before, after);
    hot_spots_movement_section(page, before, after, &pairs);
    profile_changes_section(page, before, after, &pairs);
    return 0;
}
