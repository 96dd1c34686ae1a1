#include "cli/measuring.h"
#include "cli/measuring/options.h"
#include "cli/measuring/session.h"
#include "cli/pages.h"

#include <math.h>

static int plan_sites(Context *context, Site *sites, Error *error) {
    for (size_t i = 0; i < context->operands.count; i++) {
        Definition *definition = NEW(context->arena, Definition);
        StringList command = {.items = &context->operands.items[i], .count = 1};
        TRY(options_amend(context, &command, definition, error));
        TRY(site_plan(context, definition, &sites[i], error));
    }
    return site_hash_inputs(context, &sites[0], error);
}

/* The commands share one state of the code, one build and one set of inputs. */
static int measure(Session *session, Site *sites, Error *error) {
    Context *context = session->yard->context;
    const char *benchmark = option_value(context, "benchmark");
    TRY(site_capture(session->yard, &sites[0], error));
    TRY(site_build_here(session->yard, &sites[0], error));
    for (size_t i = 0; i < context->operands.count; i++) {
        Site *site = &sites[i];
        site->code = sites[0].code;
        site->plan.inputs = sites[0].plan.inputs;
        for (size_t k = 0; k < site->plan.cases.count; k++) {
            site->plan.cases.items[k].input = sites[0].plan.cases.items[k].input;
        }
        TRY(site_check(context, site, error));
        Run *run = site_new_run(context, site, text_is_empty(benchmark) ? "versus" : benchmark,
                                ROLE_VERSUS);
        const char *title = text_printf(context->arena, "'%s'", context->operands.items[i]);
        LIST_ADD(context->arena, &session->entrants, (Entrant){site, run, title});
    }
    return session_measure(session, error);
}

static int versus(Context *context, Error *error) {
    CLEANUP(yard_close) Yard yard = {0};
    Session session = {.yard = &yard, .aim = {NAN, NAN}};
    Site *sites = NEW_ARRAY(context->arena, Site, context->operands.count);
    TRY(sampling_read(context, &session.sampling, error));
    TRY(plan_sites(context, sites, error));
    yard_open(context, sites[0].plan.definition, &yard);
    int result = measure(&session, sites, error) < 0 ? yard_fail(&yard, error) : 0;
    if (!session.stored) {
        return result;
    }
    RunList runs = {0};
    EACH (entrant, &session.entrants) {
        LIST_ADD(context->arena, &runs, entrant->run);
    }
    Error later;
    TRY(page_versus(context, context->page, &runs, result < 0 ? &later : error));
    context->print_page_on_failure = true;
    return result;
}

static const Example examples[] = {
    {"Is the second faster than the first?",
     "benchbook versus 'grep -c x big.txt' 'rg -c x big.txt'"},
    {"Three commands over two inputs",
     "benchbook versus --input a.txt --input b.txt --no-output-check 'gzip -c {input}' 'xz -c "
     "{input}' 'zstd -c {input}'"},
    {0},
};

const Command versus_command = {
    .name = "versus",
    .rank = 30,
    .usage = "[OPTIONS] 'COMMAND' 'COMMAND'...",
    .summary = "Time commands in the same rounds, against the first",
    .description =
        "Each round executes every command once, in a fresh random order, so that the machine's "
        "drift falls on all alike. Measuring goes on until each verdict is clear or the budget is "
        "spent.\n\n"
        "It needs no set-up and remembers no options. Each command is stored as a run of the "
        "benchmark \"versus\", or of the one that -b names.",
    .options = {sampling_options},
    .examples = examples,
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .run = versus,
};
