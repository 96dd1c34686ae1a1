#include "session/sliced_round.h"

#include "analysis/case_summary.h"
#include "session/slicing.h"

#include <sched.h>

enum {
    TURNS_IN_EXECUTION = 50,
    LATEST_SAMPLES = 64, /* that tell what a command is like */
};

static const double shortest_turn_ns = 2e6;
static const double longest_turn_ns = 10e6;
/* CPU time includes a little from before the clock starts. */
static const double cpu_before_start_ns = 1e6;
/* Shares of the wall time that were CPU time, in the least disturbed execution. */
static const double mostly_busy = 0.9;
static const double always_busy = 0.997;

/* What the plain executions of a case show, of all the sides. */
typedef struct {
    double shortest_ns;
    double longest_ns;
    bool needs_one_cpu;
    bool never_waits;
} Habits;

static void add_habits(const Case *item, Habits *habits) {
    double busiest = 0;
    size_t plain = 0;
    size_t blocked = 0;
    size_t count = item->samples.count;
    for (size_t i = count > LATEST_SAMPLES ? count - LATEST_SAMPLES : 0; i < count; i++) {
        if (item->samples.items[i].sliced) {
            continue;
        }
        Reading alone = case_reading(item, i);
        double wall = alone.metrics[METRIC_WALL];
        double cpu = alone.metrics[METRIC_USER] + alone.metrics[METRIC_SYSTEM];
        habits->shortest_ns = fmin(habits->shortest_ns, wall);
        habits->longest_ns = fmax(habits->longest_ns, wall);
        habits->needs_one_cpu &= cpu <= wall + cpu_before_start_ns;
        busiest = fmax(busiest, cpu / wall);
        plain++;
        blocked += alone.metrics[METRIC_VOLUNTARY_SWITCHES] > 1; /* one is its exit */
    }
    bool has_blocked = blocked * 4 > plain; /* any program may, once in a while, for a page */
    /* On a busy machine, even several threads may get less than one CPU. */
    habits->needs_one_cpu &= !has_blocked || busiest >= mostly_busy;
    habits->never_waits &= !has_blocked || busiest >= always_busy;
}

static Habits habits_of(const Rounds *rounds, size_t case_index) {
    Habits habits = {INFINITY, 0, true, true};
    const Definition *first = rounds->sides.items[0]->plan.definition;
    EACH (side, &rounds->sides) {
        add_habits(&(*side)->run->cases.items[case_index], &habits);
        /* Sides may differ in just that. */
        for (Setting setting = SETTING_CPU; setting <= SETTING_NICE; setting++) {
            habits.needs_one_cpu &=
                strings_equal(&(*side)->plan.definition->values[setting], &first->values[setting]);
        }
    }
    return habits;
}

/* We have just been woken, so ours is likely to be free. */
static int choose_cpu(const IdList *allowed) {
    int ours = sched_getcpu();
    EACH (cpu, allowed) {
        if (*cpu == ours) {
            return ours;
        }
    }
    return allowed->count > 0 ? (int)allowed->items[0] : ours;
}

/* Each CPU has its own noise, so commands that need only one get the same. */
static Slices choose_slices(const Rounds *rounds, Habits habits) {
    double turn_ns = fmax(habits.shortest_ns / TURNS_IN_EXECUTION, shortest_turn_ns);
    return (Slices){rounds->sides.count, fmin(turn_ns, longest_turn_ns),
                    .patience_ns = 3 * habits.longest_ns + 250e6,
                    .cpu =
                        habits.needs_one_cpu ? choose_cpu(&rounds->sides.items[0]->plan.cpus) : -1};
}

/* Of the turns of one that never waits, all but its CPU time went to other programs. That is taken
 * off every side or none. */
static void leave_out_neighbours(Execution *executions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (executions[i].waited || executions[i].reading.sample.failed) {
            return;
        }
    }
    for (size_t i = 0; i < count; i++) {
        double *metrics = executions[i].reading.metrics;
        metrics[METRIC_WALL] = metrics[METRIC_USER] + metrics[METRIC_SYSTEM];
    }
}

static int keep(Rounds *rounds, Side *side, size_t case_index, Execution *execution, Error *error) {
    Reading *reading = &execution->reading;
    reading->sample.sliced = true;
    /* Each turn adds to these. */
    reading->metrics[METRIC_VOLUNTARY_SWITCHES] = reading->metrics[METRIC_INVOLUNTARY_SWITCHES] =
        NAN;
    if (rounds_keep(rounds, side, case_index, execution, NULL, error) < 0) {
        return FAIL_HINT(error, "that was in a sliced round. If the sides need one file or port, "
                                "or must not be stopped, give --no-time-slice");
    }
    if (execution->stalled && rounds->slicing.is_on) {
        slicing_give_up(rounds,
                        text_printf(rounds->executor->arena,
                                    "%s waited far longer sliced than alone, as for a lock that "
                                    "another side holds",
                                    side->title));
    }
    return 0;
}

int sliced_round_take(Rounds *rounds, const size_t *order, size_t case_index, Error *error) {
    size_t count = rounds->sides.count;
    Turn *turns[MOST_SLICED_SIDES];
    Execution executions[MOST_SLICED_SIDES];
    for (size_t i = 0; i < count; i++) {
        turns[i] = &rounds->sides.items[order[i]]->turns[case_index];
    }
    Habits habits = habits_of(rounds, case_index);
    size_t failed = 0;
    if (executor_execute_sliced(rounds->executor, turns, choose_slices(rounds, habits), executions,
                                &failed, error) < 0) {
        return rounds_blame(rounds, rounds->sides.items[order[failed]], error);
    }
    if (habits.needs_one_cpu && habits.never_waits) {
        leave_out_neighbours(executions, count);
    }
    /* A failure ends the measuring, and has spoilt the others' times. */
    for (size_t i = failed < count ? failed : 0; i < count; i++) {
        TRY(keep(rounds, rounds->sides.items[order[i]], case_index, &executions[i], error));
    }
    return 0;
}
