#include "tests/unit/unit.h"

#include "analysis/dominators.h"
#include "analysis/flame.h"
#include "base/random.h"

enum {
    FUNCTIONS = 12,
    MOST_CALLS = 24,
};

typedef struct {
    ProfileCall calls[MOST_CALLS];
    size_t count;
} Graph;

/* Spreads `reached` along the calls, but never into `barred`. */
static void spread(const Graph *graph, size_t barred, bool *reached) {
    for (size_t pass = 0; pass < FUNCTIONS; pass++) {
        for (size_t i = 0; i < graph->count; i++) {
            ProfileCall call = graph->calls[i];
            reached[call.callee] |= reached[call.caller] && call.callee != barred;
        }
    }
}

/* The definition: without the one, the other cannot be reached. */
static bool dominates(const Graph *graph, size_t one, size_t other) {
    bool called[FUNCTIONS] = {0};
    for (size_t i = 0; i < graph->count; i++) {
        called[graph->calls[i].callee] |= graph->calls[i].callee != graph->calls[i].caller;
    }
    bool led_to[FUNCTIONS];
    for (size_t i = 0; i < FUNCTIONS; i++) {
        led_to[i] = !called[i];
    }
    spread(graph, FUNCTIONS, led_to);
    bool reached[FUNCTIONS];
    for (size_t i = 0; i < FUNCTIONS; i++) {
        reached[i] = i != one && (!called[i] || !led_to[i]);
    }
    spread(graph, one, reached);
    return !reached[other];
}

static void dominators_agree_with_their_definition(void) {
    Random random = {1};
    for (size_t round = 0; round < 300; round++) {
        Graph graph = {.count = 1 + round % MOST_CALLS};
        for (size_t i = 0; i < graph.count; i++) {
            graph.calls[i].caller = random_next(&random) % FUNCTIONS;
            graph.calls[i].callee = random_next(&random) % FUNCTIONS;
        }
        Dominators tree = dominators_find(test_arena, FUNCTIONS, graph.calls, graph.count);
        for (size_t function = 0; function < FUNCTIONS; function++) {
            bool is_above[FUNCTIONS] = {0};
            for (size_t at = function; at < FUNCTIONS; at = tree.parents[at]) {
                is_above[at] = true;
            }
            for (size_t other = 0; other < FUNCTIONS; other++) {
                REQUIRE(is_above[other] == dominates(&graph, other, function));
            }
        }
    }
}

static void a_long_chain_of_calls_is_drawn_in_few_rows(void) {
    enum {
        LENGTH = 100000
    };
    Profile profile = {.format = "callgrind"};
    for (size_t i = 0; i < LENGTH; i++) {
        LIST_ADD(test_arena, &profile.functions,
                 (ProfileFunction){text_printf(test_arena, "f%zu", i), 1.0 / LENGTH});
        LIST_ADD(test_arena, &profile.calls, (ProfileCall){i > 0 ? i - 1 : 0, i});
    }
    Flame flame = flame_build(test_arena, (FlameSide){&profile, 1}, (FlameSide){0});
    size_t rows = 1;
    for (const Frame *at = flame.root; at->children.count > 0; at = at->children.items[0]) {
        rows++;
    }
    CU_ASSERT(flame.is_cut && rows > 1 && rows <= FLAME_MOST_ROWS);
}

/* 50 samples against 60 differ by one standard error, and 5,000 against 6,000 by ten. */
static void a_change_within_the_noise_is_none(void) {
    Profile few[] = {{.samples = 100}, {.samples = 100}};
    Profile many[] = {{.samples = 10000}, {.samples = 10000}};
    Frame frame = {.amounts = {50, 60}};
    Flame flame = {{{&few[0], 100}, {&few[1], 100}}, .extent = 100};
    EXPECT_CLOSE(flame_change(&flame, &frame), 0, 0);
    flame = (Flame){{{&many[0], 100}, {&many[1], 100}}, .extent = 100};
    EXPECT_CLOSE(flame_change(&flame, &frame), 10, 1e-12);
    /* Executions that vary by 10% give this change a standard error of 3.5. */
    many[0] = many[1] = (Profile){.samples = 10000, .executions = 5, .total_error = 0.045};
    EXPECT_CLOSE(flame_change(&flame, &frame), 0, 0);
}

SUITE(test_flame, TEST(dominators_agree_with_their_definition),
      TEST(a_long_chain_of_calls_is_drawn_in_few_rows), TEST(a_change_within_the_noise_is_none));
