/* Replays recorded noise through the choice between sliced and plain rounds. The code is unchanged,
 * and slicing slows it by just as much as is tolerated, so that the choice goes either way. */
#include "paired_runs.h"
#include "unit.h"

#include "analysis/comparison.h"
#include "analysis/stopping.h"
#include "base/random.h"
#include "session/slicing.h"

enum {
    TRIALS = 400,
    MOST_ROUNDS = 160,
};

static const double slowed_by = 1.10;

static void add_execution(Arena *arena, Run *run, double ns, bool sliced) {
    Reading reading = reading_of_time((int32_t)run->cases.items->samples.count + 1, ns);
    reading.metrics[METRIC_USER] = ns;
    reading.metrics[METRIC_SYSTEM] = 0;
    reading.sample.sliced = sliced;
    case_add_reading(arena, run->cases.items, &reading);
}

static Comparison *trial(Arena *arena, Random *random, const NumberList *trace) {
    RunPair pair = runs_paired(arena, stopping_alpha(1, 1, true) / 2);
    Executor executor = {arena};
    Rounds rounds = {.executor = &executor, .slicing.is_on = true};
    Side sides[] = {{"before", .run = pair.before}, {"after", .run = pair.after, .index = 1}};
    for (Side *side = sides; side < sides + COUNT_OF(sides); side++) {
        side->plan.definition = NEW(arena, Definition);
        side->executing = NEW(arena, Observation);
        side->turns = NEW(arena, Turn);
        run_add_case(arena, side->run, "default");
        LIST_ADD(arena, &rounds.sides, side);
    }
    size_t next = random_next(random) % trace->count;
    for (size_t done = 0; done < MOST_ROUNDS;) {
        bool sliced = slicing_is_next(&rounds);
        size_t order[] = {0, 1};
        random_shuffle(random, order, COUNT_OF(order));
        for (size_t i = 0; i < COUNT_OF(order); i++) {
            double ns = trace->items[next++ % trace->count];
            add_execution(arena, sides[order[i]].run, sliced ? ns * slowed_by : ns, sliced);
        }
        done = slicing_count_round(&rounds, sliced);
        if (stopping_is_look(done) &&
            stopping_look(pair.before, pair.after, default_metric, &(StoppingAim){NAN, NAN})
                .settled) {
            break;
        }
    }
    slicing_close(&rounds);
    return comparison_new(arena, pair.before, pair.after, default_metric, drift_default());
}

static void at_most_5_percent_of_verdicts_are_false_whichever_rounds_decide(void) {
    NumberList trace = numbers_in(test_arena, fixture_text(test_arena, "noise/gzip-bursty.txt"));
    Random random = {1};
    size_t wrong = 0;
    size_t sliced = 0;
    for (size_t i = 0; i < TRIALS && trace.count > 0; i++) {
        SCOPED_ARENA(scratch);
        const Comparison *comparison = trial(&scratch, &random, &trace);
        wrong += verdict_is_change(comparison->verdict);
        sliced += comparison->time_sliced;
    }
    printf("\n    %d trials: %zu false verdicts, %zu judged by sliced rounds\n", TRIALS, wrong,
           sliced);
    CU_ASSERT_TRUE(wrong <= TRIALS / 20);
    CU_ASSERT_TRUE(sliced >= TRIALS / 20 && sliced <= TRIALS - TRIALS / 20);
}

SUITE(test_slicing, TEST(at_most_5_percent_of_verdicts_are_false_whichever_rounds_decide));
