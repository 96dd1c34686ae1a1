/* Everything here is a mean over the samples, because means add up and medians do not. */
#include "pages/causes.h"

#include "base/format.h"
#include "stats/means.h"

typedef enum {
    PLACE_USER,
    PLACE_KERNEL,
    PLACE_WAITING,
    PLACE_COUNT,
} Place;

static const char *const place_keys[PLACE_COUNT] = {"user", "kernel", "waiting"};
static const char *const place_labels[PLACE_COUNT] = {"user code", "the kernel", "waiting"};

/* For one execution of each case. */
typedef struct {
    double wall;
    double places[PLACE_COUNT];
} Spent;

typedef enum {
    FACTOR_INSTRUCTIONS,
    FACTOR_CYCLES_PER_INSTRUCTION,
    FACTOR_CLOCK,
    FACTOR_REST,
    FACTOR_WALL,
    FACTOR_COUNT,
} Factor;

static double mean_of(const Case *item, Metric metric) {
    SCOPED_ARENA(scratch);
    NumberList values = case_values(&scratch, item, metric);
    return mean_arithmetic(values.items, values.count);
}

static void add_spent(Spent *spent, const Case *item) {
    double wall = mean_of(item, METRIC_WALL);
    double user = mean_of(item, METRIC_USER);
    double kernel = mean_of(item, METRIC_SYSTEM);
    spent->wall += wall;
    spent->places[PLACE_USER] += user;
    spent->places[PLACE_KERNEL] += kernel;
    spent->places[PLACE_WAITING] += fmax(0, wall - user - kernel);
}

static double cpu_time(const Spent *spent) {
    return spent->places[PLACE_USER] + spent->places[PLACE_KERNEL];
}

/* False when a case lacks CPU times. */
static bool find_spent(const Comparison *comparison, Spent *before, Spent *after) {
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            add_spent(before, item->before);
            add_spent(after, item->after);
        }
    }
    return before->wall > 0 && after->wall > 0 && !isnan(cpu_time(before) + cpu_time(after));
}

static bool is_parallel(const Spent *spent) {
    return cpu_time(spent) > 1.1 * spent->wall;
}

/* "95% user code, 5% the kernel", of the positive amounts. */
static const char *shares(Arena *arena, const double *amounts) {
    double total = 0;
    for (Place place = 0; place < PLACE_COUNT; place++) {
        total += fmax(0, amounts[place]);
    }
    StringList parts = {0};
    for (Place place = 0; place < PLACE_COUNT; place++) {
        if (amounts[place] >= 0.005 * total && amounts[place] > 0) {
            LIST_ADD(
                arena, &parts,
                text_printf(arena, "%s %.0f%%", place_labels[place], 100 * amounts[place] / total));
        }
    }
    return strings_join(arena, &parts, ", ");
}

static void say_where(Node *page, Verdict verdict, const Spent *before, const Spent *after) {
    Arena *arena = doc_arena(page);
    if (is_parallel(before) || is_parallel(after)) {
        doc_line(page, TONE_PLAIN,
                 "Busy cores: %s before, %s after. CPU time: %s before, %s after.",
                 format_number(cpu_time(before) / before->wall).text,
                 format_number(cpu_time(after) / after->wall).text,
                 format_duration(cpu_time(before)).text, format_duration(cpu_time(after)).text);
    } else if ((verdict == VERDICT_FASTER && after->wall < before->wall) ||
               (verdict == VERDICT_SLOWER && after->wall > before->wall)) {
        double changes[PLACE_COUNT];
        for (Place place = 0; place < PLACE_COUNT; place++) {
            changes[place] = (before->places[place] - after->places[place]) *
                             (verdict == VERDICT_FASTER ? 1 : -1);
        }
        doc_line(page, TONE_PLAIN, "The %s: %s.",
                 verdict == VERDICT_FASTER ? "time saved came from" : "extra time went to",
                 shares(arena, changes));
        return;
    }
    doc_line(page, TONE_PLAIN, "The time now goes to: %s.", shares(arena, after->places));
}

void causes_line(Node *page, const Comparison *comparison) {
    Spent before = {0};
    Spent after = {0};
    if (find_spent(comparison, &before, &after)) {
        say_where(page, comparison->verdict, &before, &after);
    }
}

static double ratio_of(const CaseComparison *item, Metric metric) {
    double ratio = mean_of(item->before, metric) / mean_of(item->after, metric);
    return isfinite(ratio) ? ratio : NAN;
}

/* The counters cover user code, so the first three factors multiply to the gain in user time. Over
 * several cases each is a geometric mean, which keeps the product exact. */
static bool find_factors(const Comparison *comparison, double *factors) {
    SCOPED_ARENA(scratch);
    NumberList of_cases[FACTOR_COUNT] = {0};
    EACH (item, &comparison->cases) {
        if (item->left_out) {
            continue;
        }
        double instructions = ratio_of(item, METRIC_INSTRUCTIONS);
        double cycles = ratio_of(item, METRIC_CYCLES);
        double user = ratio_of(item, METRIC_USER);
        double wall = ratio_of(item, METRIC_WALL);
        double own[FACTOR_COUNT] = {instructions, cycles / instructions, user / cycles, wall / user,
                                    wall};
        for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
            LIST_ADD(&scratch, &of_cases[factor], own[factor]);
        }
    }
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        factors[factor] = mean_geometric(of_cases[factor].items, of_cases[factor].count);
    }
    return !isnan(factors[FACTOR_CYCLES_PER_INSTRUCTION]);
}

static void write_factors(Node *section, const Comparison *comparison) {
    static const char *const names[FACTOR_COUNT][3] = {
        {"factors.instructions", "instructions", "less work in user code"},
        {"factors.cycles_per_instruction", "× cycles per instruction",
         "fewer cache misses, wrong branches and stalls"},
        {"factors.clock", "× clock", "a faster clock: the machine, not the code"},
        {"factors.rest", "× the rest", "less kernel time or waiting, or more cores"},
        {"factors.product", "= speedup", "less time on average"},
    };
    double factors[FACTOR_COUNT];
    if (!find_factors(comparison, factors)) {
        return;
    }
    static const Column columns[] = {{NULL, "source"}, {NULL, "factor"}, {NULL, "above 1 means"}};
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        Cell cell = cell_factor(factors[factor]);
        doc_row(table, (Cell[]){cell_text(names[factor][1]), cell, cell_text(names[factor][2])});
        doc_field(section, names[factor][0], NULL, cell);
    }
}

void causes_section(Node *page, const Comparison *comparison) {
    Arena *arena = doc_arena(page);
    Spent before = {0};
    Spent after = {0};
    if (!find_spent(comparison, &before, &after)) {
        return;
    }
    Node *section = doc_group(page, "causes",
                              comparison->verdict == VERDICT_FASTER   ? "Why it got faster"
                              : comparison->verdict == VERDICT_SLOWER ? "Why it got slower"
                                                                      : "Where the time went");
    say_where(section, comparison->verdict, &before, &after);
    const Column columns[] = {{NULL, comparison->counted > 1 ? "each case once" : "mean time"},
                              {NULL, "before"},
                              {NULL, "after"}};
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    for (Place place = 0; place < PLACE_COUNT; place++) {
        Cell cells[] = {cell_text(place_labels[place]), cell_duration(before.places[place]),
                        cell_duration(after.places[place])};
        doc_row(table, cells);
        doc_field(section, text_printf(arena, "before_ns.%s", place_keys[place]), NULL, cells[1]);
        doc_field(section, text_printf(arena, "after_ns.%s", place_keys[place]), NULL, cells[2]);
    }
    write_factors(section, comparison);
}
