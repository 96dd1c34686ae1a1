#include "session/pacing.h"

#include "analysis/case_summary.h"
#include "analysis/heats.h"
#include "base/clock.h"
#include "base/format.h"
#include "base/random.h"

#include <math.h>

enum {
    FEWEST_SAMPLES = 10
};

static const double case_budget_ns = 3e9;
static const double look_every_ns = 1e8; /* for the display */

double pacing_level(const Pacing *pacing, bool sequential) {
    const RunList *runs = &pacing->runs;
    /* The sliced rounds or the plain ones may come to decide, so they share it. */
    double kinds = pacing->is_sliced ? 2 : 1;
    size_t asked = pacing->session->question.comparisons;
    double share = pacing->session->sampling.alpha_share;
    return (share > 0 ? share : 1) *
           stopping_alpha((*LIST_LAST(runs))->attempt, asked ? asked : runs->count - 1,
                          sequential) *
           stopping_share(&pacing->session->aim) / kinds;
}

Pace pacing_choose(Pacing *pacing) {
    const Sampling *sampling = &pacing->session->sampling;
    const RunList *runs = &pacing->runs;
    bool paired = runs->count > 1;
    uint64_t seed = sampling->has_seed ? sampling->seed : random_entropy() >> 32;
    Pace pace = {sampling->count, FEWEST_SAMPLES, sampling->budget_ns, seed};
    if (pace.budget_ns == 0) {
        pace.budget_ns = pace.count > 0 ? INFINITY : paired ? USUAL_BUDGET_NS : case_budget_ns;
    }
    const Run *after = *LIST_LAST(runs);
    bool drops_sides = pacing->session->is_heats && pace.count > HEATS_FIRST_LOOK;
    double alpha = pacing_level(pacing, pace.count == 0 || drops_sides);
    EACH (run, runs) {
        (*run)->seed = (double)seed;
        (*run)->alpha = paired ? alpha : NAN;
    }
    if (!paired) {
        return pace;
    }
    size_t fewest = pacing->fewest_rounds = stopping_fewest_rounds(alpha, after->cases.count);
    pace.fewest = sampling->budget_ns > 0 || fewest > pace.fewest ? fewest : pace.fewest;
    bool may_be_exact =
        metric_is_counted(run_judged_metric(pacing->session->project->arena, after));
    if (pace.count > 0 && pace.count < fewest && !may_be_exact) {
        project_say(
            pacing->session->project,
            "-n %zu is too few to give each case an interval and a verdict; -n %zu is the smallest "
            "that will do",
            pace.count, fewest);
    }
    return pace;
}

static Look look_at(const Pacing *pacing, size_t side) {
    SCOPED_ARENA(scratch);
    const Run *run = pacing->runs.items[side];
    return stopping_look(pacing->runs.items[0], run, run_judged_metric(&scratch, run),
                         &pacing->session->aim);
}

static bool is_exact(const Pacing *pacing) {
    bool exact = true;
    for (size_t i = 1; exact && i < pacing->runs.count; i++) {
        exact = look_at(pacing, i).exact;
    }
    return exact;
}

/* Under -n, the sides that stay in take every round. */
static bool heats_are_over(Pacing *pacing, size_t rounds) {
    Session *session = pacing->session;
    if (!heats_is_look(rounds, pacing->fewest_rounds)) {
        return false;
    }
    SCOPED_ARENA(scratch);
    bool *is_out = NEW_ARRAY(&scratch, bool, session->sides.count);
    bool is_over = heats_look(&pacing->runs, is_out);
    for (size_t i = 0; i < session->sides.count; i++) {
        session->sides.items[i]->is_out = is_out[i];
    }
    return is_over && session->sampling.count == 0;
}

bool pacing_is_enough(Pacing *pacing, size_t rounds) {
    Session *session = pacing->session;
    const RunList *runs = &pacing->runs;
    pacing->rounds_done = rounds;
    if (session->sampling.count == 0 && rounds == FEWEST_TO_BE_EXACT && is_exact(pacing)) {
        return true;
    }
    if (session->is_heats) {
        return heats_are_over(pacing, rounds);
    }
    bool may_stop =
        session->sampling.count == 0 && stopping_is_look(rounds) && rounds >= pacing->fewest_rounds;
    bool settled = true;
    bool precise = true;
    /* A look costs more as the rounds add up, and the display soon stops changing. */
    bool worth_showing = session->workspace.display.move &&
                         clock_now_ns() - pacing->looked_at_ns >= look_every_ns &&
                         rounds <= 10 * stopping_last_look();
    for (size_t i = 1; i < runs->count && (may_stop || worth_showing); i++) {
        pacing->looked_at_ns = clock_now_ns();
        pacing->look = look_at(pacing, i);
        settled = settled && pacing->look.settled;
        precise = precise && pacing->look.precise;
    }
    if (may_stop && session->question.is_settled) {
        settled = session->question.is_settled(session->question.context, runs);
    }
    return may_stop && stopping_ends(rounds, settled, precise);
}

/* Only here is it known what was asked for. */
void pacing_tell_of_precision(const Pacing *pacing) {
    double asked = pacing->session->aim.precision;
    double reached = 0;
    for (size_t i = 1; asked > 0 && i < pacing->runs.count; i++) {
        reached = fmax(reached, look_at(pacing, i).precision);
    }
    if (asked > 0 && pacing->runs.count == 1) {
        project_say(pacing->session->project,
                    "--precision is for a comparison, and this run has no "
                    "control; --budget sets how long it takes");
    } else if (reached > asked && isfinite(reached)) {
        double spent_s = timestamp_to_seconds(timestamp_now(pacing->session->project->arena)) -
                         timestamp_to_seconds(pacing->runs.items[0]->started_at);
        project_say(pacing->session->project,
                    "the budget ended at a precision of %s; %g%% would take about --budget %.0fm",
                    format_percent(reached).text, asked * 100,
                    ceil(stopping_cost_of_precision(reached, asked) * spent_s / 60));
    }
}
