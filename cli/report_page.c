#include "cli/report_page.h"

#include "base/map.h"
#include "cli/code_change.h"
#include "cli/judging.h"
#include "cli/named_parts.h"
#include "cli/reach.h"
#include "db/experiments.h"
#include "db/runs.h"
#include "pages/charts.h"
#include "pages/growth.h"
#include "pages/hot_spots.h"
#include "pages/ledger_pages.h"
#include "pages/ledger_summary.h"
#include "pages/progress_cases.h"
#include "pages/progress_sections.h"
#include "pages/wording.h"

#include <string.h>

/* These keep a page small enough to send. */
enum {
    MOST_FILES_NAMED = 4,
    MOST_CASES_DRAWN = 8,
    LONGEST_PATCH = 32 * 1024,
    ROOM_FOR_PATCHES = 512 * 1024,
};

/* "words.c and the build". */
static const char *describe_change(Context *context, const Run *before, const Run *after) {
    SCOPED_ARENA(scratch);
    StringList parts = {0};
    if (context->repo && before->code.snapshot && after->code.snapshot &&
        !code_same(&before->code, &after->code)) {
        StringList paths = {0};
        Error elsewhere;
        bool found = vcs_changed_paths(context->repo, &scratch, before->code.snapshot,
                                       after->code.snapshot, &paths, &elsewhere) == 0;
        LIST_ADD(&scratch, &parts,
                 found && paths.count > 0 ? strings_summarise(&scratch, &paths, MOST_FILES_NAMED)
                                          : "the code");
    }
    if (before->definition && after->definition) {
        StringList names = definition_changes(&scratch, before->definition, after->definition);
        if (names.count > 0) {
            LIST_ADD(
                &scratch, &parts,
                text_printf(&scratch, "the benchmark's %s", strings_join(&scratch, &names, ", ")));
        }
    }
    return parts.count > 0 ? strings_join(context->arena, &parts, " and ") : NULL;
}

static int add_patch(Context *context, Arena *scratch, const Comparison *comparison, size_t *room,
                     LedgerEntry *entry, Error *error) {
    if (*room == 0) {
        entry->patch_is_cut = entry->change != NULL;
        return 0;
    }
    CodeChange change;
    TRY(code_change_between(context, scratch, code_state_of_run(scratch, comparison->before),
                            code_state_of_run(scratch, comparison->after), &change, error));
    size_t length = change.patch ? strlen(change.patch) : 0;
    if (length > LONGEST_PATCH) {
        const char *last_end = memrchr(change.patch, '\n', LONGEST_PATCH);
        length = last_end ? (size_t)(last_end - change.patch) + 1 : 0;
        entry->patch_is_cut = true;
    }
    entry->patch = length > 0 ? text_copy_part(context->arena, change.patch, length) : NULL;
    *room -= length < *room ? length : *room;
    return 0;
}

static int load_entry(Context *context, const Experiment *experiment, size_t *room_for_patches,
                      LedgerEntry *entry, Error *error) {
    SCOPED_ARENA(scratch);
    Comparison *comparison = NULL;
    TRY(judge_experiment(context, &scratch, experiment, RUN_WITH_TIMES, &comparison, error));
    *entry = ledger_entry(context->arena, experiment, comparison);
    if (doc_wants(context->page, AUDIENCE_PEOPLE)) {
        TRY(db_list_notes(context->notebook, context->arena, 0, experiment->id, &entry->notes,
                          error));
    }
    if (!comparison) {
        return 0;
    }
    entry->change = describe_change(context, comparison->before, comparison->after);
    return doc_wants(context->page, AUDIENCE_HTML)
               ? add_patch(context, &scratch, comparison, room_for_patches, entry, error)
               : 0;
}

/* Ids do not tell: a merge gives high ones to old runs. */
static int mark_before_baseline(Notebook *notebook, const Run *baseline, Ledger *ledger,
                                Error *error) {
    SCOPED_ARENA(scratch);
    RunFilter filter = {
        .benchmark = baseline->benchmark, .older_than = baseline->id, .with_forgotten = true};
    IdList ids = {0};
    TRY(db_find_runs(notebook, &scratch, &filter, &ids, error));
    LIST_ADD(&scratch, &ids, baseline->id);
    Map earlier = {0};
    EACH (id, &ids) {
        map_put(&scratch, &earlier, format_id('r', *id).text, 0);
    }
    EACH (entry, ledger) {
        entry->before_baseline =
            map_find(&earlier, format_id('r', entry->step.after_id).text, NULL);
    }
    return 0;
}

int report_load(Context *context, const char *benchmark, Report *report, Error *error) {
    Arena *arena = context->arena;
    Notebook *notebook = NULL;
    ExperimentList experiments = {0};
    TRY(context_notebook(context, &notebook, error));
    TRY(db_list_experiments(notebook, arena, benchmark, &experiments, error));
    report->ledger = (Ledger){NEW_ARRAY(arena, LedgerEntry, experiments.count), experiments.count};
    StepList controlled = {0};
    size_t room_for_patches = ROOM_FOR_PATCHES;
    /* Newest first, so that it is the oldest patches that find no room. */
    for (size_t i = experiments.count; i-- > 0;) {
        LedgerEntry *entry = &report->ledger.items[i];
        TRY(load_entry(context, experiments.items[i], &room_for_patches, entry, error));
        if (entry->step.controlled) {
            LIST_ADD(arena, &controlled, entry->step);
        }
    }
    TRY(standing_load(context, arena, benchmark, &controlled, &report->standing, error));
    const Run *baseline = report->standing.progress.baseline;
    return baseline ? mark_before_baseline(notebook, baseline, &report->ledger, error) : 0;
}

void report_write_answer(Node *page, const Report *report) {
    const Standing *standing = &report->standing;
    progress_section(page, standing);
    warnings_section(page, &standing->progress.warnings);
}

static void draw_cases(Node *page, const Progress *progress) {
    if (!doc_wants(page, AUDIENCE_HTML)) {
        return;
    }
    Node *section = doc_group(page, NULL, "The measurements");
    if (progress->comparison) {
        comparison_charts(section, progress->comparison, MOST_CASES_DRAWN);
    } else if (progress->basis == BASIS_CHAINED) {
        SCOPED_ARENA(scratch);
        progress_chained_chart(section, progress);
        comparison_case_charts(
            section,
            comparison_new(&scratch, progress->baseline, progress->current, drift_default()),
            MOST_CASES_DRAWN);
    } else {
        run_charts(section, progress->current, MOST_CASES_DRAWN);
    }
}

int report_write_details(Context *context, Node *page, const Report *report, Node **table,
                         Error *error) {
    const Standing *standing = &report->standing;
    const Progress *progress = &standing->progress;
    Node *section = doc_group(page, NULL, report->ledger.count > 0 ? "Progress" : NULL);
    ledger_summary_section(section, &report->ledger, progress,
                           goals_speedup_needed(&standing->goals));
    ledger_chart(section, &report->ledger, progress, &standing->goals);
    Node *cases = progress_cases_section(page, progress);
    TRY(reach_section(context, page, standing, error));
    Node *experiments = ledger_section(page, &report->ledger);
    *table = report->ledger.count > 0 || option_given(context, "all") ? experiments : cases;
    if (!progress->current) {
        return 0;
    }
    draw_cases(page, progress);
    ProfileList profiles = {0};
    TRY(profiles_for_run(context, progress->current, &profiles, error));
    hot_spots_section(page, &profiles, goals_speedup_needed(&standing->goals));
    if (profiles.count == 0) {
        hot_regions_section(page, progress->current, goals_speedup_needed(&standing->goals));
    }
    growth_section(page, progress->current);
    return 0;
}
