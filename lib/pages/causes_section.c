#include "pages/causes_section.h"

#include "analysis/causes.h"

static const char *const place_keys[PLACE_COUNT] = {"user", "kernel", "waiting"};
static const char *const place_labels[PLACE_COUNT] = {"user code", "the kernel", "waiting"};

static void say_where(Node *page, Verdict verdict, const Causes *causes) {
    Arena *arena = doc_arena(page);
    if (causes->parallel) {
        doc_line(page, TONE_PLAIN,
                 "Busy cores: %s before, %s after. CPU time: %s before, %s after.",
                 format_number(causes->before.busy_cores).text,
                 format_number(causes->after.busy_cores).text,
                 format_duration(causes->before.cpu).text, format_duration(causes->after.cpu).text);
    }
    StringList parts = {0};
    for (TimePlace place = 0; place < PLACE_COUNT; place++) {
        double percent = 100 * causes->shares[place];
        if (percent >= 0.5) {
            LIST_ADD(arena, &parts, text_printf(arena, "%s %.0f%%", place_labels[place], percent));
        }
    }
    const char *change = verdict == VERDICT_FASTER ? "time saved came from" : "extra time went to";
    doc_line(page, TONE_PLAIN, "The %s: %s.", causes->of_change ? change : "time now goes to",
             strings_join(arena, &parts, ", "));
}

void causes_line(Node *page, const Comparison *comparison) {
    Causes causes;
    if (causes_find(comparison, &causes)) {
        say_where(page, comparison->verdict, &causes);
    }
}

static void write_factors(Node *section, const Comparison *comparison) {
    static const char *const names[FACTOR_COUNT][3] = {
        {"factors.instructions", "instructions", "less work in user code"},
        {"factors.cycles_per_instruction", "× cycles per instruction",
         "fewer cache misses, wrong branches and stalls"},
        {"factors.clock", "× clock", "a faster clock: the machine, not the code"},
        {"factors.rest", "× the rest", "less kernel time or waiting, or more cores"},
        {"factors.product", "= mean time", "less time on average"},
    };
    double factors[FACTOR_COUNT];
    if (!causes_find_factors(comparison, factors)) {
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
    Causes causes;
    if (!causes_find(comparison, &causes)) {
        return;
    }
    Node *section = doc_group(page, "causes",
                              comparison->verdict == VERDICT_FASTER   ? "Why it got faster"
                              : comparison->verdict == VERDICT_SLOWER ? "Why it got slower"
                                                                      : "Where the time went");
    say_where(section, comparison->verdict, &causes);
    const Column columns[] = {{NULL, comparison->counted > 1 ? "each case once" : "mean time"},
                              {NULL, "before"},
                              {NULL, "after"}};
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    for (TimePlace place = 0; place < PLACE_COUNT; place++) {
        Cell cells[] = {cell_text(place_labels[place]), cell_duration(causes.before.places[place]),
                        cell_duration(causes.after.places[place])};
        doc_row(table, cells);
        doc_field(section, text_printf(arena, "before_ns.%s", place_keys[place]), NULL, cells[1]);
        doc_field(section, text_printf(arena, "after_ns.%s", place_keys[place]), NULL, cells[2]);
    }
    write_factors(section, comparison);
}
