#include "import/profile.h"
#include "base/quantity.h"
#include "cli/context.h"
#include "notebook/current.h"
#include "notebook/parts.h"
#include "notebook/profiled_sides.h"
#include "notebook/refs.h"
#include "notebook/run_queries.h"
#include "notebook/source_lines.h"
#include "notebook/standing.h"
#include "pages/profile_page.h"
#include "pages/reach.h"
#include "pages/trace_page.h"
#include "pages/wording.h"
#include "session/instruments/table.h"
#include "session/profiling.h"

#include <math.h>

/* What is profiled. `after` has no run for a file that has none to go with. */
typedef struct {
    ProfiledSide after;
    bool has_before;
    ProfiledSide before;
} Subject;

static int choose_run(Context *context, const char *ref, ProfiledSide *side, Error *error) {
    if (!ref && option_given(context, "from") && !option_given(context, "benchmark")) {
        int64_t any = 0;
        if (!option_given(context, "no-save")) {
            TRY(project_open_notebook(context->project, error));
            TRY(run_find(context->project, runs_newest(NULL, 1), &any, error));
        }
        if (any == 0) {
            return 0;
        }
    }
    Run *run = NULL;
    TRY(ref_load_run(context->project, ref ? ref : "last", &run, error));
    *side = profiled_run(context->arena, run);
    return 0;
}

static int choose_subject(Context *context, Subject *subject, Error *error) {
    Project *project = context->project;
    const char *ref = context->operands.count > 0 ? context->operands.items[0] : NULL;
    const char *against = option_value(context, "against");
    Ref found = {0};
    if (ref && !against && !option_given(context, "from")) {
        TRY(ref_resolve(project, NULL, ref, &found, error));
    }
    if (found.experiment_id != 0) {
        TRY(profiled_experiment(project, found.experiment_id, &subject->before, &subject->after,
                                error));
        subject->has_before = option_given(context, "show") || subject->before.code.snapshot;
        if (!subject->has_before) {
            project_say(project, "git has no record of the old code, so only the new is profiled");
        }
        return 0;
    }
    if (against && !ref) {
        TRY(project_open_notebook(project, error));
        TRY(profiled_work_tree(project, project->benchmark, &subject->after, error));
    } else {
        TRY(choose_run(context, ref, &subject->after, error));
    }
    subject->has_before = against != NULL;
    return against
               ? profiled_ref(project, subject->after.benchmark, against, &subject->before, error)
               : 0;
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

static int read_file(Context *context, const Case *item, ProfiledSide *side, Error *error) {
    SCOPED_SOURCE(source);
    Profile *profile;
    WarningList warnings = {0};
    TRY(source_open(option_value(context, "from"), &source, error));
    TRY(profile_read(context->arena, source, &profile, &warnings, error));
    warnings_section(context->page, &warnings);
    profile->case_name = item ? item->name : NULL;
    profile_relocate(context->arena, profile, context->project->root);
    LIST_ADD(context->arena, &side->profiles, profile);
    return 0;
}

static int take_profiles(Context *context, Subject *subject, Error *error) {
    ProfiledSide *after = &subject->after;
    ProfiledSide *before = subject->has_before ? &subject->before : NULL;
    const Case *item = NULL;
    if (after->run && !after->is_work_tree) {
        TRY(choose_case(context, after->run, &item, error));
    }
    if (option_given(context, "from")) {
        return read_file(context, item, after, error);
    }
    const char *only = option_value(context, "case");
    if (option_given(context, "show")) {
        TRY(profiled_load(context->project, option_value(context, "with"), only, before, after,
                          error));
        subject->has_before = subject->before.profiles.count > 0;
        return 0;
    }
    if (after->run && !after->definition) {
        error_set(error, ERROR_USAGE, "%s came from another tool, so it has no command to execute",
                  format_id('r', after->run->id).text);
        return FAIL_HINT(error, "attach a profile of it with --from FILE");
    }
    ProfileRequest request = {only, option_value(context, "with"),
                              option_value(context, "call-graph"), option_value(context, "build"),
                              option_given(context, "lines")};
    return profiling_record(context->project, &request, before, after, error);
}

static bool writes_trace(const Context *context) {
    return context->output->path && text_ends_with(context->output->path, ".trace.json");
}

static int refuse_trace(Error *error) {
    error_set(error, ERROR_USAGE, "a .trace.json file holds a timeline, and this profile is none");
    return FAIL_HINT(error, "take one with --with timeline, or give the file another name");
}

static int check_options(const Context *context, Error *error) {
    static const char *const exclusions[][2] = {
        {"from", "with"}, {"from", "call-graph"}, {"from", "build"}, {"from", "against"},
        {"from", "show"}, {"show", "call-graph"}, {"show", "build"},
    };
    for (size_t i = 0; i < COUNT_OF(exclusions); i++) {
        if (option_given(context, exclusions[i][0]) && option_given(context, exclusions[i][1])) {
            error_set(error, ERROR_USAGE, "--%s and --%s exclude each other", exclusions[i][0],
                      exclusions[i][1]);
            return FAIL_HINT(error, "--from reads a profile from a file, and --show prints the one "
                                    "that is stored; without them, one is taken");
        }
    }
    const char *with = option_value(context, "with");
    StringList names = text_split(context->arena, INSTRUMENT_CHOICES, '|');
    if (with && !strings_contain(&names, with)) {
        error_set(error, ERROR_USAGE, "--with takes one of %s, not \"%s\"",
                  strings_join(context->arena, &names, ", "), with);
        return FAIL_HINT(error, "give another profiler's output with --from FILE");
    }
    bool takes_one = !option_given(context, "from") && !option_given(context, "show");
    return writes_trace(context) && takes_one && !text_equal(with, "timeline") ? refuse_trace(error)
                                                                               : 0;
}

static int attach(Context *context, ProfiledSide *side, Error *error) {
    bool is_wanted =
        side->run && !option_given(context, "no-save") && !option_given(context, "show");
    return is_wanted ? profiles_attach(context->project, side->run, &side->profiles,
                                       &side->attached, error)
                     : 0;
}

static int find_texts(Context *context, const ProfiledSide *side, Error *error) {
    bool is_wanted = option_given(context, "lines") || profiles_include(&side->profiles, "gcov");
    return source_lines_find(context->project, side, is_wanted, context->format != FORMAT_TEXT,
                             error);
}

static int one_side_page(Context *context, const ProfiledSide *side, ProfileView view,
                         Error *error) {
    const Run *run = side->run;
    const Run *current = NULL;
    GoalStatusList goals = {0};
    if (run) {
        TRY(current_run_load(context->project, context->arena, run->benchmark, &current, NULL,
                             error));
    }
    if (current && current->id == run->id) {
        TRY(standing_judge_goals(context->project, run, &goals, error));
    }
    if (side->attached > 0) {
        doc_line(context->page, TONE_PLAIN, "Attached to %s (%s, %s).",
                 format_id('r', run->id).text, run->benchmark,
                 code_describe(context->arena, &run->code));
    }
    view.goal = goal_for_hot_spots(run, &goals);
    profile_page(context->page, &side->profiles, view);
    EACH (profile, &side->profiles) {
        const Case *item = run ? run_find_case(run, (*profile)->case_name) : NULL;
        const char *caveat = item ? shares_caveat(context->arena, item) : NULL;
        if (caveat && text_equal(profile_kind(*profile), PROFILE_HOT_SPOTS)) {
            doc_line(context->page, TONE_DOUBTFUL, "In case %s, %s.", item->name, caveat);
        }
    }
    return profiles_include(&side->profiles, PROFILE_HOT_SPOTS)
               ? reach_beside_hot_spots(context->project, context->page, run, &goals, error)
               : 0;
}

static int run_profile(Context *context, Error *error) {
    TRY(check_options(context, error));
    int64_t top = 10;
    if (option_given(context, "top")) {
        TRY(quantity_parse_integer("--top", option_value(context, "top"), 1, INT32_MAX, &top,
                                   error));
    }
    Subject subject = {0};
    TRY(choose_subject(context, &subject, error));
    int result = take_profiles(context, &subject, error);
    if (result == 0 && writes_trace(context) &&
        !profiles_include(&subject.after.profiles, "timeline")) {
        return refuse_trace(error);
    }
    TRY(attach(context, &subject.before, error));
    TRY(attach(context, &subject.after, error));
    TRY(result);
    if (writes_trace(context)) {
        trace_page(context->page, subject.has_before ? &subject.before.profiles : NULL,
                   &subject.after.profiles);
        return 0;
    }
    TRY(find_texts(context, &subject.before, error));
    TRY(find_texts(context, &subject.after, error));
    ProfileView view = {(size_t)top, option_given(context, "lines"), NAN};
    if (subject.has_before) {
        profile_pair_page(context->page, &subject.before, &subject.after, view);
        return 0;
    }
    return one_side_page(context, &subject.after, view, error);
}

static const Option options[] = {
    {"against", 0, OPTION_VALUE, "REF", COMPLETE_REF,
     "Profile this older code too, and show what moved"},
    {"lines", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "List the hottest source lines in place of the functions"},
    {"with", 0, OPTION_VALUE, INSTRUMENT_CHOICES, COMPLETE_CHOICE,
     "The instrument (default: perf where it works)"},
    {"build", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Build with this, in a copy and for this profile only"},
    {"from", 0, OPTION_VALUE, "FILE", COMPLETE_FILE,
     "Read this profile instead of taking one; - is standard input"},
    {"show", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Print the latest stored profile, or that of --with"},
    {"case", 0, OPTION_VALUE, "NAME", COMPLETE_NOTHING, "Only this case"},
    {"top", 0, OPTION_VALUE, "N", COMPLETE_NOTHING,
     "How many functions or lines to list (default: 10; JSON and CSV have all)"},
    {"call-graph", 0, OPTION_VALUE, "dwarf|fp|lbr", COMPLETE_CHOICE,
     "How perf finds callers (default: dwarf)"},
    {"no-save", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Print the profile without attaching it"},
    {0},
};

static const Example examples[] = {
    {"Find the hot spots of the last run", "benchbook profile"},
    {"Count instructions, which suits a short program", "benchbook profile r3 --with callgrind"},
    {"See what an experiment changed, function by function",
     "benchbook profile e1 --with callgrind"},
    {"Find the hottest lines",
     "benchbook profile --lines --with callgrind --build 'cc -O2 -g words.c -o words'"},
    {"Attach a recording of your own", "perf script | benchbook profile --from -"},
    {0},
};

const Command profile_command = {
    .name = "profile",
    .rank = 170,
    .usage = "[REF] [--against REF] [--lines] [--with NAME] [--from FILE]",
    .summary = "Show where the time goes",
    .description =
        "Executes each case of a run (default: the last) once under an instrument, and attaches "
        "the result to the run. That execution is never a timing sample. Afterwards --part of "
        "hypothesis and amdahl takes a function by its name.\n\n"
        "For an experiment, or with --against, the old and the new code are both built and "
        "profiled, and each function's gain or loss is given. With --against, the default is the "
        "work tree.\n\n"
        "--from reads what an instrument saved, folded stacks, or the report of another profiler. "
        "Without a run, the profile is only printed.",
    .options = {options, consent_options},
    .examples = examples,
    .most_operands = 1,
    .operand_completion = COMPLETE_REF,
    .opens_notebook_late = true,
    .run = run_profile,
};
