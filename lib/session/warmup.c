#include "session/warmup.h"

#include "base/format.h"
#include "session/printout.h"
#include "session/recognition.h"
#include "workspace/edits.h"
#include "workspace/inspection.h"
#include "workspace/separation.h"

#define NOW_VARIES ", which was stable, and now varies"

enum {
    REPEATS_TO_BE_STABLE = 4
};

static bool checks_output(const Side *side) {
    return !definition_get(side->plan.definition, SETTING_NO_OUTPUT_CHECK);
}

int warmup_verify(Rounds *rounds, Side *side, size_t case_index, Error *error) {
    const Turn *turn = &side->turns[case_index];
    Launch verify =
        placement_hook(rounds->executor->arena, &side->placement, SETTING_VERIFY, turn->item);
    /* What it reads says nothing of the command, but it may need privileges. */
    Observation *observation = NULL;
    if (side->copy && side->copy->namespace.users >= 0) {
        observation =
            observation_new(rounds->executor->arena, &rounds->workspace->strace, &side->copy->view);
        observation->tracer.with_hooks = true;
        rounds->executor->tracer = &observation->tracer;
    }
    rounds->verify_failed =
        executor_hook(rounds->executor, turn, SETTING_VERIFY, verify, error) < 0;
    rounds->executor->tracer = NULL;
    if (observation) {
        observation_close(observation);
        side->executing->lacked_privilege |= observation->lacked_privilege;
    }
    return rounds->verify_failed ? rounds_blame(rounds, side, error) : 0;
}

static int execute_first(Rounds *rounds, Side *side, size_t case_index, Printout *printout,
                         Error *error) {
    if (!checks_output(side)) {
        return rounds_execute_untimed(rounds, side, case_index, (OutputSink){0}, error);
    }
    TRY(printout_take(rounds, side, case_index, (Window){0}, printout, error));
    side->run->cases.items[case_index].output_sha256 =
        text_copy(rounds->executor->arena, printout->digest.hex);
    return 0;
}

int warmup_start_watching(Rounds *rounds, Side *side, Error *error) {
    if (executor_end_turn(rounds->executor, error) < 0) {
        return rounds_blame(rounds, side, error);
    }
    rounds->executor->tracer = side->executing ? &side->executing->tracer : NULL;
    return 0;
}

/* A server that --setup started under the tracer must not serve a timed execution. */
int warmup_end_watching(Rounds *rounds, Side *side, Error *error) {
    Executor *executor = rounds->executor;
    edits_watch(rounds->workspace, side);
    if (!side->copy) {
        return 0;
    }
    executor->tracer = &side->executing->tracer;
    int result = executor_end_turn(executor, error);
    executor->tracer = NULL;
    observation_catch_up(side->executing);
    return result < 0 ? rounds_blame(rounds, side, error) : 0;
}

static void warn_if_self_timed(Executor *executor, const Side *side, const Buffer *output) {
    const Harness *harness =
        definition_get(side->plan.definition, SETTING_HARNESS)
            ? NULL
            : harness_of_output(buffer_text(output), buffer_text(&executor->regions));
    if (harness) {
        warnings_add(executor->arena, &side->run->warnings, "self-timed",
                     "the command seems to time itself, so its wall time says little and settles "
                     "nothing. Add --harness %s to judge what it reports, or --harness none if "
                     "you do mean the whole process",
                     harness->name);
    }
}

static int warm_side(Rounds *rounds, Side *side, size_t case_index, Printout *printout,
                     Error *error) {
    Executor *executor = rounds->executor;
    if (side->plan.warmups == 0) {
        return 0;
    }
    TRY(warmup_start_watching(rounds, side, error));
    SCOPED_BUFFER(overheard);
    /* Output that is heard does not reach the file of --stdout. */
    bool listens = case_index == 0 && !definition_stdout_file(side->plan.definition);
    executor->overheard = listens ? &overheard : NULL;
    int result = execute_first(rounds, side, case_index, printout, error);
    executor->overheard = NULL;
    executor->tracer = NULL;
    TRY(result);
    warn_if_self_timed(executor, side, &overheard);
    for (size_t i = 1; i < side->plan.warmups; i++) {
        TRY(rounds_execute_untimed(rounds, side, case_index, (OutputSink){0}, error));
    }
    TRY(warmup_verify(rounds, side, case_index, error));
    return warmup_end_watching(rounds, side, error);
}

static void flag_change(Arena *arena, Side *side, Case *item, const char *how) {
    item->output = OUTPUT_CHANGED;
    bool several = side->run->cases.count > 1;
    warnings_add(arena, &side->run->warnings, "output-changed", "the output%s%s differs from %s",
                 several ? " of " : "", several ? item->name : "", how);
}

/* Output that varies a little may repeat once by chance. */
static int check_repeats(Rounds *rounds, size_t case_index, const Printout *first, bool *repeats,
                         Error *error) {
    *repeats = true;
    for (size_t i = 0; *repeats && i < REPEATS_TO_BE_STABLE; i++) {
        CLEANUP(printout_release) Printout again = {0};
        TRY(printout_take(rounds, rounds->sides.items[0], case_index, (Window){0}, &again, error));
        *repeats = printouts_equal(first, &again);
    }
    return 0;
}

/* A difference counts only if the first side gives its own output again. */
static int compare_sides(Rounds *rounds, Side *side, size_t case_index, const Printout *first,
                         const Printout *other, Error *error) {
    Arena *arena = rounds->executor->arena;
    Case *item = &side->run->cases.items[case_index];
    if (!item->output_sha256 ||
        !rounds->sides.items[0]->run->cases.items[case_index].output_sha256) {
        item->output = checks_output(side) ? OUTPUT_UNCHECKABLE : OUTPUT_UNCHECKED;
        return 0;
    }
    item->output = printouts_equal(first, other) ? OUTPUT_SAME : OUTPUT_UNCHECKABLE;
    if (item->output == OUTPUT_SAME) {
        return 0;
    }
    Window window = transcript_parting_window(&first->transcript, &other->transcript);
    CLEANUP(printout_release) Printout first_again = {0};
    CLEANUP(printout_release) Printout other_again = {0};
    TRY(printout_take(rounds, rounds->sides.items[0], case_index, window, &first_again, error));
    TRY(printout_take(rounds, side, case_index, window, &other_again, error));
    bool is_stable = printouts_equal(first, &first_again);
    bool varies = !printouts_equal(other, &other_again);
    if (is_stable && varies) {
        TRY(check_repeats(rounds, case_index, first, &is_stable, error));
    }
    if (!is_stable) {
        return 0;
    }
    const char *how =
        text_printf(arena, "that of %s%s", rounds->sides.items[0]->title, varies ? NOW_VARIES : "");
    if (!printouts_equal(&first_again, &other_again)) {
        how = text_printf(arena, "%s: %s", how,
                          printouts_describe_parting(arena, &first_again, &other_again));
    }
    flag_change(arena, side, item, how);
    return 0;
}

/* The earlier run's case, where its output should be the same: the input is, and so is
 * what counts as output. */
static const Case *earlier_case(const Rounds *rounds, const Case *item) {
    const Side *side = rounds->sides.items[0];
    const Case *earlier = rounds->earlier ? run_find_case(rounds->earlier, item->name) : NULL;
    if (!earlier || !earlier->output_sha256 || !item->output_sha256 ||
        earlier->output == OUTPUT_UNCHECKABLE) {
        return NULL;
    }
    const Definition *old = rounds->earlier->definition;
    const StringList *today = side->plan.definition->values;
    if (side_carries_other_files(side) ||
        (old && !(strings_equal(&old->values[SETTING_WRITES], &today[SETTING_WRITES]) &&
                  strings_equal(&old->values[SETTING_METRIC], &today[SETTING_METRIC])))) {
        return NULL;
    }
    const FileRecord *then = run_find_input(rounds->earlier, item->input);
    const FileRecord *now = run_find_input(side->run, item->input);
    return text_equal(then ? then->sha256 : NULL, now ? now->sha256 : NULL) ? earlier : NULL;
}

static int compare_with_earlier(Rounds *rounds, size_t case_index, const Printout *printout,
                                Error *error) {
    Arena *arena = rounds->executor->arena;
    Side *side = rounds->sides.items[0];
    Case *item = &side->run->cases.items[case_index];
    const Case *earlier = earlier_case(rounds, item);
    if (!earlier) {
        return 0;
    }
    bool is_same = text_equal(earlier->output_sha256, item->output_sha256);
    bool is_alone = rounds->sides.count == 1;
    if (is_alone) {
        item->output = is_same ? OUTPUT_SAME : OUTPUT_UNCHECKABLE;
    }
    if (is_same) {
        return 0;
    }
    CLEANUP(printout_release) Printout again = {0};
    TRY(printout_take(rounds, side, case_index, (Window){0}, &again, error));
    const char *id = text_copy(arena, format_id('r', rounds->earlier->id).text);
    bool varies = !printouts_equal(printout, &again);
    /* Only output that matched another's is known to have been stable. */
    if (is_alone && (!varies || earlier->output == OUTPUT_SAME)) {
        flag_change(arena, side, item,
                    text_printf(arena, "that of %s%s; `benchbook run --against %s` shows where", id,
                                varies ? NOW_VARIES : "", id));
    } else if (!varies) {
        warnings_add(arena, &(*LIST_LAST(&rounds->sides))->run->warnings, "control-differs",
                     "the old code no longer prints what it did in %s; data, a setting or a tool "
                     "has changed since. Measure the old code anew, or give --no-output-check",
                     id);
    }
    return 0;
}

int warmup_case(Rounds *rounds, size_t case_index, Error *error) {
    CLEANUP(printout_release) Printout first = {0};
    CLEANUP(printout_release) Printout other = {0};
    rounds->warming = rounds->sides.items[0]->run->cases.items[case_index].name;
    TRY(warm_side(rounds, rounds->sides.items[0], case_index, &first, error));
    rounds->warming = NULL;
    remove_old_results(&rounds->sides);
    for (size_t i = 1; i < rounds->sides.count; i++) {
        TRY(warm_side(rounds, rounds->sides.items[i], case_index, &other, error));
        TRY(compare_sides(rounds, rounds->sides.items[i], case_index, &first, &other, error));
    }
    return compare_with_earlier(rounds, case_index, &first, error);
}

/* Unwatched, any failure in a user namespace may come of a program such as sudo. */
void warmup_explain_failure(Rounds *rounds, Error *error) {
    EACH (each, &rounds->sides) {
        const Side *side = *each;
        if (!side->copy || error->kind != ERROR_COMMAND) {
            continue;
        }
        bool is_unwatched = side->executing->gap || side->plan.warmups == 0;
        if (side->executing->lacked_privilege ||
            (is_unwatched && side->copy->namespace.users >= 0)) {
            workspace_blame_mount(rounds->workspace, side);
        }
        side_explain_denial(side, side->executing, error);
    }
    /* Sides that were not apart are the likelier cause, and may have left something to mend. */
    Error worse;
    if (rounds->sides.items[0]->copy && error->kind == ERROR_COMMAND &&
        separation_check_executions(rounds->workspace, &rounds->sides, &worse) < 0) {
        *error = worse;
        rounds->sides.items[0]->is_broken = false;
    }
}
