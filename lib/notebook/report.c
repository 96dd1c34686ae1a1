#include "notebook/report.h"

#include "base/format.h"
#include "db/experiments.h"
#include "notebook/code_change.h"
#include "notebook/judging.h"
#include "notebook/profiles.h"
#include "notebook/replications.h"

#include <string.h>

/* These keep a page small enough to send. */
enum {
    MOST_FILES_NAMED = 4,
    LONGEST_PATCH = 32 * 1024,
    ROOM_FOR_PATCHES = 512 * 1024,
};

/* Older experiments are judged from no more than their criteria need, which is much quicker. */
static const size_t most_in_every_metric = 50;

/* "words.c and the build". */
static const char *describe_change(Project *project, const Run *before, const Run *after) {
    SCOPED_ARENA(scratch);
    StringList parts = {0};
    if (project->repo && before->code.snapshot && after->code.snapshot &&
        !code_same(&before->code, &after->code)) {
        StringList paths = {0};
        bool found = vcs_changed_paths(project->repo, &scratch, before->code.snapshot,
                                       after->code.snapshot, &paths, IGNORED_ERROR) == 0;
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
    return parts.count > 0 ? strings_join(project->arena, &parts, " and ") : NULL;
}

static int add_patch(Outgoing *outgoing, Arena *scratch, const Comparison *comparison, size_t *room,
                     LedgerEntry *entry, Error *error) {
    if (*room == 0) {
        entry->patch_is_cut = entry->change != NULL;
        return 0;
    }
    Project *project = outgoing->project;
    CodeChange change;
    TRY(code_change_between(project, scratch, code_state_of_run(scratch, comparison->before),
                            code_state_of_run(scratch, comparison->after), &change, error));
    TRY(code_change_withhold(outgoing, scratch, &change, error));
    size_t length = change.patch ? strlen(change.patch) : 0;
    if (length > LONGEST_PATCH) {
        const char *last_end = memrchr(change.patch, '\n', LONGEST_PATCH);
        length = last_end ? (size_t)(last_end - change.patch) + 1 : 0;
        entry->patch_is_cut = true;
    }
    entry->patch = length > 0 ? text_copy_part(project->arena, change.patch, length) : NULL;
    *room -= length < *room ? length : *room;
    return 0;
}

static int find_memory_error(Project *project, const Comparison *comparison, LedgerEntry *entry,
                             Error *error) {
    SCOPED_ARENA(scratch);
    ProfilePairs pairs = {0};
    TRY(profiles_pair_runs(project, comparison->before, comparison->after, "memcheck", &pairs,
                           error));
    EACH (pair, &pairs) {
        ProfileChange change =
            pair->before ? profile_change(&scratch, pair->before, pair->after) : (ProfileChange){0};
        if (change.new_findings.count > 0 &&
            change.new_findings.items[0].novelty != FINDING_MOVED) {
            entry->memory_error = change.new_findings.items[0];
            break;
        }
    }
    return 0;
}

static int load_entry(Project *project, const Experiment *experiment, ReportDetail detail,
                      RunDetail samples, const IdList *replicated, size_t *room_for_patches,
                      LedgerEntry *entry, Error *error) {
    SCOPED_ARENA(scratch);
    Comparison *comparison = NULL;
    TRY(judge_experiment(project, &scratch, experiment, samples, &comparison, error));
    *entry = ledger_entry(project->arena, experiment, comparison);
    EACH (id, replicated) {
        if (*id == experiment->id) {
            TRY(replications_load(project, experiment, comparison, &entry->replications, error));
        }
    }
    if (detail.notes) {
        TRY(db_list_notes(project->notebook, project->arena, 0, experiment->id, &entry->notes,
                          error));
    }
    if (!comparison) {
        return 0;
    }
    TRY(find_memory_error(project, comparison, entry, error));
    entry->change = describe_change(project, comparison->before, comparison->after);
    return detail.patches
               ? add_patch(detail.patches, &scratch, comparison, room_for_patches, entry, error)
               : 0;
}

/* Ids do not tell: a merge gives high ones to old runs. */
static int mark_before_baseline(Project *project, const Run *baseline, Ledger *ledger,
                                Error *error) {
    SCOPED_ARENA(scratch);
    IdList ids = {0};
    TRY(runs_find(project, &scratch, runs_recorded_before(baseline), &ids, error));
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

int report_load(Project *project, const char *benchmark, ReportDetail detail, Report *report,
                Error *error) {
    Arena *arena = project->arena;
    ExperimentList experiments = {0};
    TRY(db_list_experiments(project->notebook, arena, benchmark, &experiments, error));
    report->ledger = (Ledger){NEW_ARRAY(arena, LedgerEntry, experiments.count), experiments.count};
    StepList controlled = {0};
    IdList replicated;
    TRY(db_list_replicated(project->notebook, arena, &replicated, error));
    size_t room_for_patches = ROOM_FOR_PATCHES;
    /* Newest first, so that it is the oldest patches that find no room. */
    for (size_t i = experiments.count; i-- > 0;) {
        LedgerEntry *entry = &report->ledger.items[i];
        RunDetail samples =
            experiments.count - i <= most_in_every_metric ? RUN_WITH_SAMPLES : RUN_WITH_TIMES;
        TRY(load_entry(project, experiments.items[i], detail, samples, &replicated,
                       &room_for_patches, entry, error));
        if (entry->step.controlled) {
            LIST_ADD(arena, &controlled, entry->step);
        }
    }
    TRY(standing_load(project, arena, benchmark, &controlled, &report->standing, error));
    const Run *baseline = report->standing.progress.baseline;
    return baseline ? mark_before_baseline(project, baseline, &report->ledger, error) : 0;
}

int report_refuse_only_versus(Project *project, const char *benchmark, Error *error) {
    int64_t versus_id = 0;
    int64_t other_id = 0;
    TRY(run_find(project, runs_of_versus(benchmark, true), &versus_id, error));
    TRY(run_find(project, runs_of_versus(benchmark, false), &other_id, error));
    if (other_id == 0) {
        TRY(run_find(project, runs_leading_matrices(benchmark), &other_id, error));
    }
    if (versus_id == 0 || other_id != 0) {
        return 0;
    }
    error_set(error, ERROR_USAGE,
              "only `versus` has been run under the name '%s', so there is no progress to report",
              benchmark);
    return FAIL_HINT(error, "`benchbook compare` shows its result; `benchbook run -- COMMAND` "
                            "starts a benchmark with a baseline");
}
