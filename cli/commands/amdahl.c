#include "analysis/projection.h"
#include "cli/context.h"
#include "cli/parts.h"
#include "notebook/benchmarks.h"
#include "notebook/current.h"
#include "notebook/parts.h"
#include "pages/amdahl_page.h"
#include "pages/reach.h"

#include <math.h>

/* The law needs no notebook: without a run, standing->progress.current stays NULL. */
static int load_standing(Context *context, Standing *standing, Error *error) {
    BenchmarkList benchmarks = {0};
    TRY(db_list_benchmarks(context->project->notebook, context->arena, &benchmarks, error));
    const char *case_name = option_value(context, "case");
    if (benchmarks.count == 0 && !case_name && !option_given(context, "benchmark")) {
        return 0;
    }
    const char *benchmark = NULL;
    TRY(project_benchmark(context->project, &benchmark, error));
    TRY(standing_load(context->project, context->arena, benchmark, NULL, standing, error));
    standing_warn_if_stale(context->project, standing);
    const Case *item = NULL;
    return case_name && standing->progress.current
               ? run_require_case(context->project, standing->progress.current, case_name, &item,
                                  error)
               : 0;
}

static int refuse(const char *why, Error *error) {
    error_set(error, ERROR_USAGE, "%s", why);
    return FAIL_HINT(error, "give two of --fraction, --speedup and --overall, or --fraction alone, "
                            "or --part 0.8:1.3");
}

static int read_question(Context *context, PartList *parts, double *overall, Error *error) {
    const char *fraction_text = option_value(context, "fraction");
    const char *speedup_text = option_value(context, "speedup");
    const char *overall_text = option_value(context, "overall");
    int given = (fraction_text != NULL) + (speedup_text != NULL) + (overall_text != NULL);
    StringList texts = option_values(context, "part");
    if (given == 0) {
        return parts_read(context->arena, &texts, parts, error);
    }
    if (texts.count > 0) {
        return refuse("--part has its own fraction and speedup, and gives the overall one", error);
    }
    if (given == 3) {
        return refuse("with all three figures given, there is none to work out", error);
    }
    if (given == 1 && !fraction_text) {
        return refuse("one speedup is not enough to go on", error);
    }
    Part part = {.fraction = NAN, .speedup = NAN};
    if (fraction_text && parts_is_name(fraction_text)) {
        part.name = fraction_text;
    } else if (fraction_text) {
        TRY(parts_parse_fraction("--fraction", fraction_text, &part.fraction, error));
    }
    if (speedup_text) {
        TRY(parts_parse_speedup("--speedup", speedup_text, &part.speedup, error));
    }
    if (overall_text) {
        TRY(parts_parse_speedup("--overall", overall_text, overall, error));
    }
    LIST_ADD(context->arena, parts, part);
    return 0;
}

static int run_amdahl(Context *context, Error *error) {
    PartList parts = {0};
    double overall = NAN;
    Standing standing = {0};
    TRY(read_question(context, &parts, &overall, error));
    TRY(load_standing(context, &standing, error));
    if (parts.count == 0) {
        static const char *const unasked[] = {"fraction", "speedup", "overall", "limit"};
        for (size_t i = 0; i < COUNT_OF(unasked); i++) {
            doc_field(context->page, unasked[i], NULL, cell_missing());
        }
        bool said = false;
        TRY(reach_page(context->project, context->page, &standing, &said, error));
        return said ? 0 : refuse("there is nothing to project", error);
    }
    const Run *run = standing.progress.current;
    const char *case_name = option_value(context, "case");
    TRY(parts_resolve(context->project, run, case_name, &parts, error));
    if (!isnan(overall)) {
        TRY(amdahl_solve(&parts.items[0], overall, error));
    }
    amdahl_page(context->page, &parts, overall);
    return run ? reach_project(context->project, context->page, &standing, case_name, &parts, error)
               : 0;
}

static const Option options[] = {
    {"fraction", 0, OPTION_VALUE, "SHARE", COMPLETE_NOTHING,
     "The part's share of the time (0.8, 80% or 4/5), or a function or region"},
    {"speedup", 0, OPTION_VALUE, "SPEEDUP", COMPLETE_NOTHING, "What the part gains"},
    {"overall", 0, OPTION_VALUE, "SPEEDUP", COMPLETE_NOTHING, "What the whole gains"},
    {"part", 0, OPTION_LIST, "WHAT:SPEEDUP", COMPLETE_NOTHING,
     "One of several parts: a share, function or region, and what it gains"},
    {"case", 0, OPTION_VALUE, "NAME", COMPLETE_NOTHING, "Take shares and times from this case"},
    {0},
};

const Command amdahl_command = {
    .name = "amdahl",
    .rank = 150,
    .usage = "[OPTIONS]",
    .summary = "Project what speeding up a part gives the whole",
    .description =
        "Any two of --fraction, --speedup and --overall give the third, and the limit that no gain "
        "in that part can pass. --fraction alone prints a table.\n\n"
        "In a notebook it also projects the current times, and says what the part must gain to "
        "meet each goal. With a profile or regions, parts can be named, and without options it "
        "names those that could reach a goal alone.",
    .options = {options, drift_options},
    .examples =
        (const Example[]){
            {"80% of the time gets 1.3× faster", "benchbook amdahl --fraction 0.8 --speedup 1.3"},
            {"What must it gain for 2× overall?", "benchbook amdahl --fraction 70% --overall 2x"},
            {"Two parts, one by name", "benchbook amdahl --part parse:3x --part 0.1:2x"},
            {0}},
    .run = run_amdahl,
};
