#include "cli/measuring/session.h"

#include "base/clock.h"
#include "base/format.h"
#include "base/quantity.h"
#include "base/random.h"
#include "cli/consent.h"
#include "cli/refs.h"
#include "cli/rescue.h"
#include "cli/run_code.h"
#include "measure/inputs.h"
#include "measure/signals.h"

#include <math.h>

enum {
    MOST_SAMPLES = 10000000,
    FEWEST_SAMPLES = 10,
};

static const double case_budget_ns = 3e9;
static const double rounds_budget_ns = 30e9;
static const double save_every_ns = 0.9e9;
static const int64_t highest_seed = ((int64_t)1 << 53) - 1;

typedef struct {
    Session *session;
    Context *context;
    RunList runs;
    Recorder *recorder;
    size_t fewest_rounds; /* that give every case an interval */
    size_t rounds_done;
    size_t samples_taken;
    double saved_at_ns;
    bool remembered;
} Recording;

int sampling_read(Context *context, Sampling *sampling, Error *error) {
    const char *text = NULL;
    int64_t count = 0;
    int64_t seed = (int64_t)(random_entropy() >> 32);
    *sampling = (Sampling){.label = option_value(context, "label")};
    if ((text = option_value(context, "runs"))) {
        TRY(quantity_parse_integer("-n", text, 1, MOST_SAMPLES, &count, error));
    }
    if ((text = option_value(context, "budget"))) {
        TRY(quantity_parse_duration("--budget", text, &sampling->budget_ns, error));
    }
    if ((text = option_value(context, "seed"))) {
        TRY(quantity_parse_integer("--seed", text, 0, highest_seed, &seed, error));
    }
    sampling->count = (size_t)count;
    sampling->seed = (uint64_t)seed;
    return sampling->label ? ref_check_label(sampling->label, error) : 0;
}

static PRINTF_LIKE(2) void say(Recording *recording, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vprintf(recording->context->arena, format, arguments);
    va_end(arguments);
    progress_bar_clear(&recording->session->yard->progress);
    context_say("%s", text);
}

static double level_of(const Recording *recording, bool sequential) {
    const RunList *runs = &recording->runs;
    return stopping_alpha((*LIST_LAST(runs))->attempt, runs->count > 1 ? runs->count - 1 : 1,
                          sequential);
}

static Pace choose_pace(Recording *recording) {
    const Sampling *sampling = &recording->session->sampling;
    const RunList *runs = &recording->runs;
    bool paired = runs->count > 1;
    Pace pace = {sampling->count, FEWEST_SAMPLES, sampling->budget_ns, sampling->seed};
    if (pace.budget_ns == 0) {
        pace.budget_ns = pace.count > 0 ? INFINITY : paired ? rounds_budget_ns : case_budget_ns;
    }
    const Run *after = *LIST_LAST(runs);
    double alpha = level_of(recording, pace.count == 0);
    EACH (run, runs) {
        (*run)->seed = (double)sampling->seed;
        (*run)->alpha = paired ? alpha : NAN;
    }
    if (!paired) {
        return pace;
    }
    size_t fewest = recording->fewest_rounds = stopping_fewest_rounds(alpha, after->cases.count);
    pace.fewest = sampling->budget_ns > 0 || fewest > pace.fewest ? fewest : pace.fewest;
    if (pace.count > 0 && pace.count < fewest) {
        say(recording,
            "-n %zu is too few to give each case an interval and a verdict; -n %zu is the smallest "
            "that will do",
            pace.count, fewest);
    }
    recording->session->yard->progress.may_stop_early = pace.count == 0;
    return pace;
}

/* Done with the first save, so that a command that never ran changes nothing. */
static int remember(Recording *recording, Error *error) {
    Context *context = recording->context;
    const Session *session = recording->session;
    if (session->benchmark && !recording->remembered) {
        TRY(db_use_benchmark(context->notebook, session->benchmark, error));
    }
    for (size_t i = 0; !recording->remembered && i < recording->runs.count; i++) {
        TRY(consent_record(context, recording->runs.items[i]->definition, error));
    }
    return db_add_products(context->notebook, &session->yard->products, error);
}

static int remember_at_once(Recording *recording, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(recording->context->notebook, &transaction, error));
    TRY(remember(recording, error));
    TRY(db_commit(&transaction, error));
    recording->remembered = true;
    return 0;
}

/* A save that fails is tried again at the next; only the last one must work. */
static void on_sampled(void *context, size_t side, size_t case_index) {
    Recording *recording = context;
    db_recorder_jot(recording->recorder, side, case_index);
    recording->samples_taken++;
    bool may_be_withdrawn = recording->session->is_tentative && recording->rounds_done == 0;
    if (may_be_withdrawn || clock_now_ns() - recording->saved_at_ns < save_every_ns) {
        return;
    }
    Error ignored;
    if (db_recorder_save(recording->recorder, &ignored) == 0 && !recording->remembered) {
        remember_at_once(recording, &ignored);
    }
    recording->saved_at_ns = clock_now_ns();
}

static void on_moved(void *context, Position position) {
    const Recording *recording = context;
    progress_bar_move(&recording->session->yard->progress, position);
}

static int on_warmed_up(void *context, Error *error) {
    const Session *session = ((Recording *)context)->session;
    return session->check_sides ? session->check_sides(session->check_context, error) : 0;
}

static bool is_enough(void *context, size_t rounds) {
    Recording *recording = context;
    Session *session = recording->session;
    const RunList *runs = &recording->runs;
    ProgressBar *bar = &session->yard->progress;
    recording->rounds_done = rounds;
    bool may_stop = session->sampling.count == 0 && stopping_is_look(rounds) &&
                    rounds >= recording->fewest_rounds;
    bool settled = may_stop;
    /* A look costs more as the rounds add up, and the display soon stops changing. */
    bool worth_showing = progress_bar_is_due(bar) && rounds <= 10 * stopping_last_look();
    for (size_t i = 1; i < runs->count && (may_stop || worth_showing); i++) {
        bar->look = stopping_look(runs->items[0], runs->items[i], &session->aim);
        settled = settled && bar->look.settled;
    }
    return settled || (may_stop && rounds >= stopping_last_look());
}

static int check_inputs(Context *context, const Plan *plan, Error *error) {
    EACH (input, &plan->inputs) {
        FileRecord now = *input;
        if (input_hash(context->arena, &now, plan->folder, error) < 0 ||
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

/* Whatever else went wrong, a deleted scratch folder is the cause. */
static int check_afterwards(const Recording *recording, int result, Error *error) {
    const Session *session = recording->session;
    EACH (entrant, &session->entrants) {
        TRY(entrant->site->scratch ? scratch_check(entrant->site->scratch, error) : 0);
    }
    TRY(result);
    if (check_inputs(recording->context, &LIST_LAST(&session->entrants)->site->plan, error) < 0) {
        Run *run = *LIST_LAST(&recording->runs);
        warnings_add(recording->context->arena, &run->warnings, "input-changed", "%s",
                     error->message);
        return -1;
    }
    return 0;
}

static int start(Recording *recording, Error *error) {
    Context *context = recording->context;
    Notebook *notebook = NULL;
    int64_t live = 0;
    TRY(context_notebook(context, &notebook, error));
    TRY(db_find_live_run(notebook, &live, error));
    Run *last = *LIST_LAST(&recording->runs);
    if (live) {
        say(recording, "another benchbook is measuring %s now; the two will disturb each other",
            format_id('r', live).text);
        warnings_add(context->arena, &last->warnings, "noisy",
                     "%s was being measured at the same time", format_id('r', live).text);
    }
    last->label = recording->session->sampling.label;
    const char *now = timestamp_now(context->arena);
    EACH (run, &recording->runs) {
        Code *code = &(*run)->code;
        (*run)->started_at = now;
        Error trouble;
        if (code->snapshot && vcs_keep(context->repo, code, &trouble) < 0) {
            code->remark = text_printf(
                context->arena, "%s%sthe snapshot may not survive git gc: %s",
                code->remark ? code->remark : "", code->remark ? "; " : "", trouble.message);
        }
    }
    recording->saved_at_ns = clock_now_ns();
    return db_recorder_start(notebook, &recording->runs, &recording->recorder, error);
}

static int rescue(Recording *recording, Error *error) {
    const char *path = NULL;
    Error second;
    recording->session->yard->rescued = true;
    if (rescue_runs(recording->context, &recording->runs, &path, &second) < 0) {
        return FAIL_HINT(error, "the samples could not be written elsewhere either: %s",
                         second.message);
    }
    return FAIL_HINT(
        error, "the samples are safe in a file; once that is mended, run: benchbook import %s",
        path);
}

/* `failure` is NULL for runs that went well. */
static int finish(Recording *recording, const Error *failure, Error *error) {
    Context *context = recording->context;
    Session *session = recording->session;
    Yard *yard = session->yard;
    if (!session->entrants.items[0].site->scratch) {
        yard_note_products(yard, recording->runs.items[0]->started_at, false);
    }
    StringList reports = run_code_own_output(context);
    EACH (report, &reports) {
        LIST_ADD(context->arena, &yard->products, (Product){*report, false});
    }
    const char *now = timestamp_now(context->arena);
    EACH (run, &recording->runs) {
        (*run)->finished_at = now;
        /* The interval was on show, so an early end is one more look that has to be paid for. */
        if (recording->runs.count > 1 && recording->rounds_done < session->sampling.count) {
            (*run)->alpha = level_of(recording, true);
        }
        (*run)->status = !failure               ? RUN_COMPLETE
                         : context->exit_status ? RUN_INTERRUPTED
                                                : RUN_FAILED;
        (*run)->failure = failure ? text_copy(context->arena, failure->message) : NULL;
    }
    if (db_recorder_finish(recording->recorder, error) < 0) {
        return rescue(recording, error);
    }
    session->stored = true;
    return remember_at_once(recording, error);
}

static void recording_close(Recording *recording) {
    db_recorder_close(&recording->recorder);
}

int session_measure(Session *session, Error *error) {
    Yard *yard = session->yard;
    Context *context = yard->context;
    CLEANUP(recording_close) Recording recording = {.session = session, .context = context};
    Side *sides = NEW_ARRAY(context->arena, Side, session->entrants.count);
    EACH (entrant, &session->entrants) {
        sides[recording.runs.count] =
            (Side){entrant->title, entrant->site->stage, entrant->run, session->earlier};
        LIST_ADD(context->arena, &recording.runs, entrant->run);
    }
    if (recording.runs.count == 0 || signals_caught()) {
        return FAIL(error, ERROR_COMMAND, "nothing was measured");
    }
    Rounds rounds = {&yard->executor,
                     sides,
                     recording.runs.count,
                     choose_pace(&recording),
                     {&recording, on_moved, on_warmed_up, on_sampled, is_enough}};
    TRY(start(&recording, error));
    int result = check_afterwards(&recording, rounds_measure(&rounds, error), error);
    progress_bar_clear(&yard->progress);
    if (result == 0) {
        return finish(&recording, NULL, error);
    }
    yard_fail(yard, error);
    bool never_ran = yard->executor.could_not_start && recording.samples_taken == 0;
    bool withdrawn = session->is_tentative && recording.rounds_done == 0 && !rounds.verify_failed &&
                     !signals_caught();
    Error failure = *error;
    TRY(never_ran || withdrawn ? db_recorder_abandon(recording.recorder, error)
                               : finish(&recording, &failure, error));
    *error = failure;
    return -1;
}
