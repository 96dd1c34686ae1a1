#include "import/profile.h"
#include "base/quantity.h"
#include "cli/context.h"
#include "notebook/current.h"
#include "notebook/parts.h"
#include "notebook/profiles.h"
#include "notebook/refs.h"
#include "notebook/run_queries.h"
#include "notebook/standing.h"
#include "pages/hot_spots.h"
#include "pages/wording.h"
#include "session/instruments/table.h"
#include "session/profiling.h"

/* NULL only for a file that has no run to go with. */
static int choose_run(Context *context, Run **run, Error *error) {
    *run = NULL;
    if (context->operands.count > 0) {
        return ref_load_run(context->project, context->operands.items[0], run, error);
    }
    if (option_given(context, "from") && !option_given(context, "benchmark")) {
        int64_t any = 0;
        if (!option_given(context, "no-save")) {
            TRY(project_open_notebook(context->project, error));
            TRY(run_find(context->project, runs_newest(NULL, 1), &any, error));
        }
        if (any == 0) {
            return 0;
        }
    }
    return ref_load_run(context->project, "last", run, error);
}

/* NULL for all of them. */
static int choose_case(Context *context, const Run *run, const Case **item, Error *error) {
    const char *name = option_value(context, "case");
    *item = name ? run_find_case(run, name) : run->cases.count == 1 ? run->cases.items : NULL;
    if (*item || (!name && !option_given(context, "from"))) {
        return 0;
    }
    StringList names = {0};
    EACH (other, &run->cases) {
        LIST_ADD(context->arena, &names, other->name);
    }
    Formatted id = format_id('r', run->id);
    if (name) {
        error_set(error, ERROR_USAGE, "%s has no case \"%s\"", id.text, name);
    } else {
        error_set(error, ERROR_USAGE, "a profile belongs to one case, and %s has %zu", id.text,
                  names.count);
    }
    return FAIL_HINT(error, "give --case with one of: %s%s",
                     strings_summarise(context->arena, &names, 10),
                     name ? "" : "; or only look at the file, with --no-save");
}

static int read_file(Context *context, const Case *item, ProfileList *profiles, Error *error) {
    SCOPED_SOURCE(source);
    Profile *profile;
    WarningList warnings = {0};
    TRY(source_open(option_value(context, "from"), &source, error));
    TRY(profile_read(context->arena, source, &profile, &warnings, error));
    warnings_section(context->page, &warnings);
    profile->case_name = item ? item->name : NULL;
    LIST_ADD(context->arena, profiles, profile);
    return 0;
}

static int load_stored(Context *context, const Run *run, const Case *item, ProfileList *profiles,
                       Error *error) {
    ProfileList stored;
    TRY(profiles_for_run(context->project, run, &stored, error));
    EACH (profile, &stored) {
        if (!item || text_equal((*profile)->case_name, item->name)) {
            LIST_ADD(context->arena, profiles, *profile);
        }
    }
    if (profiles->count == 0) {
        error_set(error, ERROR_USAGE, "%s has no profile yet", format_id('r', run->id).text);
        return FAIL_HINT(error, "take one: benchbook profile %s", format_id('r', run->id).text);
    }
    return 0;
}

static int attach(Context *context, const Run *run, const ProfileList *profiles, Error *error) {
    size_t attached = 0;
    if (run && !option_given(context, "no-save")) {
        TRY(profiles_attach(context->project, run, profiles, &attached, error));
    }
    if (attached > 0) {
        doc_line(context->page, TONE_PLAIN, "Attached to %s (%s, %s).",
                 format_id('r', run->id).text, run->benchmark,
                 code_describe(context->arena, &run->code));
    }
    return 0;
}

static int take_profiles(Context *context, const Run *run, ProfileList *profiles, Error *error) {
    const Case *item = NULL;
    if (run) {
        TRY(choose_case(context, run, &item, error));
    }
    if (!run || option_given(context, "from")) {
        TRY(read_file(context, item, profiles, error));
        return attach(context, run, profiles, error);
    }
    if (option_given(context, "show")) {
        return load_stored(context, run, item, profiles, error);
    }
    if (!run->definition) {
        error_set(error, ERROR_USAGE, "%s came from another tool, so it has no command to execute",
                  format_id('r', run->id).text);
        return FAIL_HINT(error, "attach a profile of it with --from FILE");
    }
    ProfileRequest request = {run, item, option_value(context, "with"),
                              option_value(context, "call-graph"), option_value(context, "build")};
    int result = profiling_record(context->project, &request, profiles, error);
    TRY(attach(context, run, profiles, error));
    return result;
}

static int run_profile(Context *context, Error *error) {
    bool records = option_given(context, "with") || option_given(context, "call-graph");
    if (records + option_given(context, "from") + option_given(context, "show") > 1) {
        error_set(error, ERROR_USAGE, "--with, --from and --show exclude each other");
        return FAIL_HINT(error, "--with takes a new profile, --from reads one from a file, and "
                                "--show prints the one that is stored");
    }
    int64_t top = 10;
    if (option_given(context, "top")) {
        TRY(quantity_parse_integer("--top", option_value(context, "top"), 1, INT32_MAX, &top,
                                   error));
    }
    Run *run;
    ProfileList profiles = {0};
    GoalStatusList goals = {0};
    TRY(choose_run(context, &run, error));
    const Run *current = NULL;
    if (run) {
        TRY(current_run_load(context->project, context->arena, run->benchmark, &current, error));
    }
    if (current && current->id == run->id) {
        TRY(standing_judge_goals(context->project, run, &goals, error));
    }
    TRY(take_profiles(context, run, &profiles, error));
    hot_spots_page(context->page, &profiles, (size_t)top, goals_speedup_needed(&goals));
    EACH (profile, &profiles) {
        const Case *item = run ? run_find_case(run, (*profile)->case_name) : NULL;
        const char *caveat = item ? shares_caveat(context->arena, item) : NULL;
        if (caveat) {
            doc_line(context->page, TONE_DOUBTFUL, "In case %s, %s.", item->name, caveat);
        }
    }
    return 0;
}

static const Option options[] = {
    {"with", 0, OPTION_VALUE, INSTRUMENT_CHOICES, COMPLETE_CHOICE,
     "The profiler (default: perf where it works)"},
    {"build", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Build with this, in a copy and for this profile only"},
    {"from", 0, OPTION_VALUE, "FILE", COMPLETE_FILE,
     "Read this profile instead of taking one; - is standard input"},
    {"show", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Print the run's stored profile"},
    {"case", 0, OPTION_VALUE, "NAME", COMPLETE_NOTHING, "Only this case"},
    {"top", 0, OPTION_VALUE, "N", COMPLETE_NOTHING,
     "How many functions to list (default: 10; JSON and CSV have all)"},
    {"call-graph", 0, OPTION_VALUE, "dwarf|fp|lbr", COMPLETE_CHOICE,
     "How perf finds callers (default: dwarf)"},
    {"no-save", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Print the profile without attaching it"},
    {0},
};

static const Example examples[] = {
    {"Find the hot spots of the last run", "benchbook profile"},
    {"Count instructions, which suits a short program", "benchbook profile r3 --with callgrind"},
    {"Attach a recording of your own", "perf script | benchbook profile --from -"},
    {0},
};

const Command profile_command = {
    .name = "profile",
    .rank = 170,
    .usage = "[REF] [--with NAME] [--from FILE]",
    .summary = "Show where the time goes",
    .description =
        "Executes each case of a run (default: the last) once under a profiler, and attaches the "
        "result to the run. That execution is never a timing sample. Afterwards --part of "
        "hypothesis and amdahl takes a function by its name.\n\n"
        "--from reads a gprof report, a callgrind file, folded stacks, or the output of perf "
        "script or perf report --stdio. Without a run, the profile is only printed.",
    .options = {options, consent_options},
    .examples = examples,
    .most_operands = 1,
    .operand_completion = COMPLETE_REF,
    .opens_notebook_late = true,
    .run = run_profile,
};
