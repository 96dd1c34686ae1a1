#include "session/recording.h"

#include "base/clock.h"
#include "base/format.h"
#include "base/random.h"
#include "db/recorder.h"
#include "measure/cachegrind.h"
#include "measure/inputs.h"
#include "measure/signals.h"
#include "notebook/consent.h"
#include "notebook/criteria_choice.h"
#include "notebook/rescue.h"
#include "notebook/work_tree.h"
#include "session/control.h"
#include "session/pacing.h"
#include "session/rounds.h"
#include "stats/verdict.h"
#include "workspace/inspection.h"

#include <math.h>

static const double save_every_ns = 0.9e9;

typedef struct {
    Session *session;
    Project *project;
    SessionRecord record;
    RunList runs;
    RunList all_runs; /* with the absent */
    Recorder *recorder;
    Rounds *rounds;
    Pacing pacing;
    size_t samples_taken;
    size_t warnings_at_start; /* of the last run */
    double saved_at_ns;
    bool remembered;
    bool has_metrics; /* all that the criteria name */
} Recording;

/* Done with the first save, so that a command that never ran changes nothing. */
static int remember(Recording *recording, Error *error) {
    Project *project = recording->project;
    const Session *session = recording->session;
    if (session->benchmark && !recording->remembered) {
        TRY(db_use_benchmark(project->notebook, session->benchmark, error));
    }
    /* Unlike those of its runs, the benchmark's own definition has the criteria in it. */
    if (session->benchmark && session->benchmark->definition && !recording->remembered) {
        TRY(consent_record(project, session->benchmark->definition, error));
    }
    for (size_t i = 0; !recording->remembered && i < recording->runs.count; i++) {
        TRY(consent_record(project, recording->runs.items[i]->definition, error));
    }
    return db_add_products(project->notebook, &session->workspace.products, error);
}

static int remember_at_once(Recording *recording, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(recording->project->notebook, &transaction, error));
    TRY(remember(recording, error));
    TRY(db_commit(&transaction, error));
    recording->remembered = true;
    return 0;
}

static bool is_paired_check(const Session *session) {
    return session->kind == SESSION_CHECK && session->sides.count > 1;
}

/* A save that fails is tried again at the next; only the last one must work. */
static void on_sampled(void *context, size_t side, size_t case_index) {
    Recording *recording = context;
    db_recorder_keep_sample(recording->recorder, side, case_index);
    recording->samples_taken++;
    const Session *session = recording->session;
    bool may_be_withdrawn =
        !recording->has_metrics ||
        (recording->pacing.rounds_done == 0 && (session->is_tentative || is_paired_check(session)));
    if (may_be_withdrawn || clock_now_ns() - recording->saved_at_ns < save_every_ns) {
        return;
    }
    if (db_recorder_save(recording->recorder, IGNORED_ERROR) == 0 && !recording->remembered) {
        remember_at_once(recording, IGNORED_ERROR);
    }
    recording->saved_at_ns = clock_now_ns();
}

static void on_moved(void *context, Position position) {
    const Recording *recording = context;
    position.may_stop_early = recording->runs.count > 1 && recording->session->sampling.count == 0;
    position.speedup = recording->pacing.look.speedup;
    position.low = recording->pacing.look.low;
    position.high = recording->pacing.look.high;
    workspace_show(&recording->session->workspace, position);
}

/* Any warning of the warm-ups is a doubt about what they showed. */
static int on_warmed_up(void *context, Error *error) {
    Recording *recording = context;
    Session *session = recording->session;
    const Side *last = *LIST_LAST(&session->sides);
    TRY(inspect_sides(&session->workspace, &session->sides, session->kind == SESSION_CHECK, error));
    session->skipped_rounds = session->may_skip_rounds && last->is_untouched &&
                              last->run->warnings.count == recording->warnings_at_start;
    if (session->skipped_rounds) {
        recording->rounds->pace = (Pace){0};
    }
    return 0;
}

/* A later case may yet enter a region. */
static int on_first_sampled(void *context, bool has_all_cases, Error *error) {
    Recording *recording = context;
    SCOPED_ARENA(scratch);
    for (size_t i = recording->runs.count; !recording->has_metrics && i-- > 0;) {
        const Run *run = recording->runs.items[i];
        if (criteria_require_metrics(&scratch, run, error) == 0) {
            continue;
        }
        if (!has_all_cases && criteria_name_a_region(&run->criteria)) {
            return 0;
        }
        recording->session->refused = recording->session->sides.items[i]->is_broken = true;
        return i + 1 < recording->runs.count
                   ? FAIL_CONTEXT(error, "%s", recording->session->sides.items[i]->title)
                   : -1;
    }
    recording->has_metrics = true;
    return 0;
}

static bool is_enough(void *context, size_t rounds) {
    Recording *recording = context;
    return pacing_is_enough(&recording->pacing, rounds);
}

static int check_inputs(Project *project, const Plan *plan, Error *error) {
    EACH (input, &plan->inputs) {
        FileRecord now = *input;
        if (input_hash(project->arena, &now, plan->folder, error) < 0 ||
            !text_equal(now.sha256, input->sha256)) {
            error_set(error, ERROR_SYSTEM,
                      "the input %s changed during the run, so the samples are of different work",
                      input->path);
            return FAIL_HINT(error,
                             "if the command changes it, work on a copy that --prepare makes");
        }
    }
    return 0;
}

/* Whatever else went wrong, a deleted copy is the cause. */
static int check_afterwards(const Recording *recording, int result, Error *error) {
    const Session *session = recording->session;
    EACH (side, &session->sides) {
        if ((*side)->copy) {
            TRY(slot_check(&(*side)->copy->slot, error));
        }
    }
    TRY(result);
    if (check_inputs(recording->project, &(*LIST_LAST(&session->sides))->plan, error) < 0) {
        Run *run = *LIST_LAST(&recording->runs);
        warnings_add(recording->project->arena, &run->warnings, "input-changed", "%s",
                     error->message);
        return -1;
    }
    return 0;
}

static int choose_counting(Recording *recording, const char **valgrind, Error *error) {
    Arena *arena = recording->project->arena;
    StringList names = criteria_metrics(arena, &recording->session->criteria);
    if (strings_contain(&names, metric_name(METRIC_INSTRUCTIONS))) {
        TRY(cachegrind_find_if_needed(arena, valgrind, error));
    }
    EACH (run, &recording->runs) {
        (*run)->simulator = *valgrind ? "cachegrind" : NULL;
    }
    return 0;
}

static int start(Recording *recording, Error *error) {
    Project *project = recording->project;
    int64_t live = 0;
    TRY(db_find_live_run(project->notebook, &live, error));
    Run *last = *LIST_LAST(&recording->runs);
    if (live) {
        project_say(recording->project,
                    "another benchbook is measuring %s now; the two will disturb each other",
                    format_id('r', live).text);
        warnings_add(project->arena, &last->warnings, "noisy",
                     "%s was being measured at the same time", format_id('r', live).text);
    }
    recording->warnings_at_start = last->warnings.count;
    last->label = recording->session->sampling.label;
    const char *now = timestamp_now(project->arena);
    const char *author = vcs_author(project->repo, project->arena);
    EACH (run, &recording->all_runs) {
        (*run)->started_at = now;
        (*run)->author = author;
        (*run)->replicates_id = recording->session->replicates_id;
    }
    recording->saved_at_ns = clock_now_ns();
    recording->record = (SessionRecord){.uid = random_uid(project->arena),
                                        .kind = recording->session->kind,
                                        .threshold = last->threshold,
                                        .replicates_id = last->replicates_id,
                                        .time_sliced = recording->rounds->slicing.was_begun,
                                        .shard = recording->session->sampling.shard,
                                        .history = recording->session->history};
    return db_recorder_start(project->notebook, &recording->record, &recording->all_runs,
                             &recording->recorder, error);
}

static int rescue(Recording *recording, Error *error) {
    const char *path = NULL;
    Error second;
    recording->session->rescued = true;
    if (rescue_runs(recording->project, recording->record, &recording->all_runs, &path, &second) <
        0) {
        return FAIL_HINT(error, "the samples could not be written elsewhere either: %s",
                         second.message);
    }
    return FAIL_HINT(
        error, "the samples are safe in a file; once that is mended, run: benchbook import %s",
        path);
}

/* `failure` is NULL for runs that went well. */
static int finish(Recording *recording, const Error *failure, Error *error) {
    Project *project = recording->project;
    Session *session = recording->session;
    if (session->sides.items[0]->in_work_tree) {
        workspace_note_products(&session->workspace, false);
    }
    StringList reports = work_tree_own_output(project);
    EACH (report, &reports) {
        LIST_ADD(project->arena, &session->workspace.products, (Product){*report, false});
    }
    const char *now = timestamp_now(project->arena);
    EACH (side, &session->sides) {
        side_complete_run(project->arena, *side);
    }
    Run *last = *LIST_LAST(&recording->runs);
    if (session->no_control && (!failure || recording->samples_taken > 0)) {
        warnings_add(project->arena, &last->warnings, "no-control", "%s", session->no_control);
    }
    if (session->repeated && !failure) {
        control_check_speed(project, session->repeated, recording->runs.items[0], last);
    }
    EACH (run, &recording->runs) {
        (*run)->finished_at = now;
        /* The interval was on show, so an early end is one more look that has to be paid for. */
        if (recording->runs.count > 1 && recording->pacing.rounds_done < session->sampling.count) {
            (*run)->alpha = pacing_level(&recording->pacing, true);
        }
        (*run)->status = !failure ? RUN_COMPLETE : signals_caught() ? RUN_INTERRUPTED : RUN_FAILED;
        (*run)->failure = failure ? text_copy(project->arena, failure->message) : NULL;
    }
    EACH (run, &session->absent) {
        (*run)->finished_at = now;
        (*run)->status = RUN_FAILED;
    }
    if (db_recorder_finish(recording->recorder, error) < 0) {
        return rescue(recording, error);
    }
    session->stored = recording->runs;
    return remember_at_once(recording, error);
}

static void recording_close(Recording *recording) {
    db_recorder_close(&recording->recorder);
}

int session_record(Session *session, Error *error) {
    Executor *executor = &session->workspace.executor;
    CLEANUP(recording_close) Recording recording = {session, session->project};
    recording.has_metrics = criteria_are_default(&session->criteria);
    session->aim.precision = session->sampling.precision;
    double threshold = criteria_threshold(
        &session->criteria, threshold_for_prediction(DEFAULT_THRESHOLD, session->aim.expect));
    EACH (side, &session->sides) {
        (*side)->run->criteria = session->criteria;
        (*side)->run->threshold = threshold;
        LIST_ADD(session->project->arena, &recording.runs, (*side)->run);
    }
    recording.all_runs = (RunList){recording.runs.items, recording.runs.count};
    EACH (run, &session->absent) {
        (*run)->criteria = session->criteria;
        LIST_ADD(session->project->arena, &recording.all_runs, *run);
    }
    if (recording.runs.count == 0 || signals_caught()) {
        return FAIL(error, ERROR_COMMAND, "nothing was measured");
    }
    CLEANUP(rounds_close)
    Rounds rounds = {
        &session->workspace,
        executor,
        session->sides,
        session->sides.count > 1 ? session->repeated : session->earlier,
        .observer = {&recording, on_moved, on_warmed_up, on_sampled, on_first_sampled, is_enough},
        .chosen_cases = session->sampling.cases,
        .owners = session->sampling.owners};
    recording.rounds = &rounds;
    TRY(choose_counting(&recording, &rounds.valgrind, error));
    if (rounds_open(&rounds, error) < 0) {
        session->owns_no_case = rounds.owns_no_case;
        return -1;
    }
    EACH (run, &recording.runs) {
        run_share_executable_size(*run);
    }
    recording.pacing = (Pacing){session, recording.runs, rounds.slicing.was_begun};
    rounds.pace = pacing_choose(&recording.pacing);
    TRY(start(&recording, error));
    if (check_afterwards(&recording, rounds_measure(&rounds, error), error) == 0) {
        if (!session->skipped_rounds) {
            pacing_tell_of_precision(&recording.pacing);
            return finish(&recording, NULL, error);
        }
        TRY(db_recorder_abandon(recording.recorder, error));
        return remember_at_once(&recording, error);
    }
    session_fail(error);
    session->broken_case = rounds.warming;
    session->sides.items[0]->is_broken &=
        (recording.pacing.rounds_done == 0 || session->drops_broken) && !signals_caught();
    bool base_is_broken = is_paired_check(session) && session->sides.items[0]->is_broken;
    bool never_ran = executor->could_not_start && recording.samples_taken == 0;
    bool withdrawn = session->is_tentative && recording.pacing.rounds_done == 0 &&
                     (!rounds.verify_failed || session->is_heats) && !signals_caught();
    /* A --metric that never matched is not worth remembering. */
    session->refused |= executor->figure_is_missing && recording.samples_taken == 0;
    Error failure = *error;
    if (session->workspace.place == COPIES_UNFIT &&
        (recording.samples_taken > 0 || signals_caught())) {
        session->workspace.place = COPIES_MOUNTED;
    }
    if (never_ran || withdrawn || base_is_broken || session->refused ||
        session->workspace.place == COPIES_UNFIT) {
        TRY(db_recorder_abandon(recording.recorder, error));
    } else {
        TRY(finish(&recording, &failure, error));
    }
    *error = failure;
    return -1;
}
