/* The rule by which sides of a matrix drop out. The replays deal a trace's next times to the sides
 * that are in, at random; the figures that they print are those in docs/performance.md. */
#include "paired_runs.h"
#include "unit.h"

#include "analysis/heats.h"
#include "analysis/stopping.h"
#include "base/random.h"

enum {
    MOST_SIDES = 8,
    BUDGET = 2400, /* executions, for the heats and again for the fresh rounds */
    TRIALS_FOR_EACH_TRACE = 50,
};

static RunList sides_new(Arena *arena, size_t count) {
    RunList runs = {0};
    for (size_t i = 0; i < count; i++) {
        Run *run = run_new(arena, "test", ROLE_VERSUS);
        run->session_id = 1;
        run->side = (int64_t)i;
        run->alpha = stopping_alpha(1, count - 1, true);
        run_add_case(arena, run, "default");
        LIST_ADD(arena, &runs, run);
    }
    return runs;
}

/* Each side's times are within 1% of its own, in an order of its own. */
static RunList steady_sides(const double *times, size_t count, size_t rounds) {
    RunList runs = sides_new(test_arena, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t round = 0; round < rounds; round++) {
            double noise = (double)((round * (i + 2)) % 11) / 1000;
            add_time(test_arena, runs.items[i]->cases.items, times[i] * (1 + noise));
        }
    }
    return runs;
}

static void sides_behind_the_leader_drop_out_but_the_reference_stays(void) {
    RunList runs = steady_sides((double[]){100, 200, 50, 80, 50}, 5, 12);
    bool out[5] = {0};
    CU_ASSERT_TRUE(heats_look(&runs, out));
    CU_ASSERT_TRUE(!out[0] && out[1] && !out[2] && out[3] && !out[4]);
}

static void the_heats_go_on_while_a_side_may_be_better_by_the_threshold(void) {
    RunList runs = steady_sides((double[]){100, 50, 50}, 3, 0);
    for (size_t round = 0; round < 12; round++) {
        add_time(test_arena, runs.items[0]->cases.items, 100);
        add_time(test_arena, runs.items[1]->cases.items, 50);
        add_time(test_arena, runs.items[2]->cases.items, round % 2 ? 60 : 43);
    }
    bool out[3] = {0};
    CU_ASSERT_FALSE(heats_look(&runs, out));
    CU_ASSERT_TRUE(!out[1] && !out[2]);
}

static void a_side_with_other_output_neither_leads_nor_drops_others(void) {
    RunList runs = steady_sides((double[]){100, 10, 50}, 3, 12);
    warnings_add(test_arena, &runs.items[1]->warnings, "output-changed", "it differs");
    bool out[3] = {0};
    heats_look(&runs, out);
    CU_ASSERT_TRUE(out[1] && !out[2]);
    PlacingList placings = heats_rank(test_arena, &runs);
    CU_ASSERT_TRUE(placings.items[0].run->side == 2 && placings.items[2].barred == BARRED_OUTPUT);
}

static void a_side_that_dropped_out_does_not_lead_on_its_old_figure(void) {
    RunList runs = steady_sides((double[]){100, 80, 90}, 3, 12);
    add_time(test_arena, runs.items[0]->cases.items, 100);
    add_time(test_arena, runs.items[2]->cases.items, 90);
    PlacingList placings = heats_rank(test_arena, &runs);
    CU_ASSERT_TRUE(placings.items[0].run->side == 2 && placings.items[1].dropped_out);
}

static void looks_double_from_the_first_interval(void) {
    CU_ASSERT_TRUE(heats_is_look(10, 6) && heats_is_look(40, 6) && !heats_is_look(6, 6));
    CU_ASSERT_TRUE(heats_is_look(13, 13) && heats_is_look(26, 13) && !heats_is_look(20, 13));
}

typedef struct {
    Random random;
    const double *time; /* the next of the trace */
    size_t executions;
} Dealer;

static void deal_round(Arena *arena, Dealer *dealer, const RunList *runs, const double *speedups,
                       const bool *out) {
    size_t order[MOST_SIDES] = {0, 1, 2, 3, 4, 5, 6, 7};
    random_shuffle(&dealer->random, order, runs->count);
    for (size_t i = 0; i < runs->count; i++) {
        if (!out[order[i]]) {
            add_time(arena, runs->items[order[i]]->cases.items,
                     *dealer->time++ / speedups[order[i]]);
            dealer->executions++;
        }
    }
}

typedef struct {
    double won;         /* by some other side than the reference */
    double won_by_last; /* which is the fastest, where any is */
    double reference_won;
    double executions; /* of the heats, as a share of what they would take if none dropped out */
} Tally;

static bool wins_fresh_rounds(Arena *arena, Dealer *dealer, double speedup) {
    RunList pair = sides_new(arena, 2);
    for (size_t rounds = 1; rounds <= BUDGET / 2; rounds++) {
        deal_round(arena, dealer, &pair, (double[]){1, speedup}, (bool[]){false, false});
        if (stopping_is_look(rounds) &&
            stopping_look(pair.items[0], pair.items[1], default_metric, &(StoppingAim){NAN, NAN})
                .settled) {
            break;
        }
    }
    return fresh_rounds_are_won(
        comparison_new(arena, pair.items[0], pair.items[1], default_metric, drift_default()));
}

static void trial(Dealer *dealer, const double *speedups, double weight, Tally *tally) {
    SCOPED_ARENA(scratch);
    RunList runs = sides_new(&scratch, MOST_SIDES);
    size_t fewest = stopping_fewest_rounds(runs.items[0]->alpha, 1);
    bool out[MOST_SIDES] = {0};
    size_t rounds = 0;
    do {
        deal_round(&scratch, dealer, &runs, speedups, out);
    } while (!(heats_is_look(++rounds, fewest) && heats_look(&runs, out)) &&
             dealer->executions < BUDGET);
    tally->executions += weight * (double)dealer->executions / (double)(rounds * MOST_SIDES);
    PlacingList placings = heats_rank(&scratch, &runs);
    int64_t leader = placings.items[0].run->side;
    if (leader > 0 && wins_fresh_rounds(&scratch, dealer, speedups[leader])) {
        tally->won += weight;
        tally->won_by_last += leader == MOST_SIDES - 1 ? weight : 0;
    }
    tally->reference_won += heats_reference_wins(&placings) ? weight : 0;
}

static Tally replay(const char *title, const double *speedups) {
    static const char *const names[] = {"cpu-ambient", "cpu-bursty",   "mem-ambient",
                                        "mem-bursty",  "gzip-ambient", "gzip-bursty"};
    size_t trials = TRIALS_FOR_EACH_TRACE * COUNT_OF(names);
    Random random = {1};
    Tally tally = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        NumberList trace =
            numbers_in(test_arena,
                       fixture_text(test_arena, text_printf(test_arena, "noise/%s.txt", names[i])));
        CU_ASSERT_TRUE_FATAL(trace.count >= 6000);
        for (size_t j = 0; j < TRIALS_FOR_EACH_TRACE; j++) {
            size_t start = random_next(&random) % (trace.count - (size_t)2 * BUDGET - MOST_SIDES);
            Dealer dealer = {{random_next(&random)}, trace.items + start};
            trial(&dealer, speedups, 1 / (double)trials, &tally);
        }
    }
    printf("\n    %s, %zu trials: a winner %.1f%%, the last side %.1f%%, the reference %.1f%%; "
           "%.0f%% of the executions\n",
           title, trials, 100 * tally.won, 100 * tally.won_by_last, 100 * tally.reference_won,
           100 * tally.executions);
    return tally;
}

static void identical_sides_seldom_give_a_winner(void) {
    Tally tally = replay("8 identical sides", (double[]){1, 1, 1, 1, 1, 1, 1, 1});
    CU_ASSERT_TRUE(tally.won + tally.reference_won <= 0.025);
}

static void the_best_side_mostly_wins_and_losers_cost_little(void) {
    Tally tally = replay("8 sides, the best 5% ahead of the next",
                         (double[]){1, 0.5, 0.8, 0.9, 0.95, 1, 1.05, 1.1025});
    CU_ASSERT_TRUE(tally.won_by_last >= 0.9);
    CU_ASSERT_TRUE(tally.executions <= 0.9);
}

SUITE(test_heats, TEST(sides_behind_the_leader_drop_out_but_the_reference_stays),
      TEST(the_heats_go_on_while_a_side_may_be_better_by_the_threshold),
      TEST(a_side_with_other_output_neither_leads_nor_drops_others),
      TEST(a_side_that_dropped_out_does_not_lead_on_its_old_figure),
      TEST(looks_double_from_the_first_interval), TEST(identical_sides_seldom_give_a_winner),
      TEST(the_best_side_mostly_wins_and_losers_cost_little));
