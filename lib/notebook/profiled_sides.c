#include "notebook/profiled_sides.h"

#include "base/format.h"
#include "db/experiments.h"
#include "notebook/benchmark_choice.h"
#include "notebook/judging.h"
#include "notebook/refs.h"
#include "notebook/work_tree.h"

ProfiledSide profiled_run(Arena *arena, const Run *run) {
    return (ProfiledSide){text_printf(arena, "%s (%s)", format_id('r', run->id).text,
                                      code_describe(arena, &run->code)),
                          run->benchmark, run, run->code, run->definition};
}

/* Another tool's result may name a commit and nothing more. */
static ProfiledSide old_run(Project *project, const Run *run) {
    ProfiledSide side = profiled_run(project->arena, run);
    if (code_is_plain_commit(&run->code) && project->repo) {
        vcs_resolve(project->repo, project->arena, run->code.commit, &side.code, IGNORED_ERROR);
    }
    return side;
}

int profiled_work_tree(Project *project, const char *benchmark, ProfiledSide *side, Error *error) {
    Benchmark chosen;
    TRY(benchmark_choose(project, benchmark, &(Amendment){0}, NULL, &chosen, error));
    *side = (ProfiledSide){"the work tree", chosen.name, .definition = chosen.definition,
                           .is_work_tree = true};
    TRY(work_tree_capture(project, side->definition, &side->code, error));
    Run *run = NULL;
    if (side->code.tree) {
        TRY(run_load_first(project, project->arena,
                           runs_of_code(chosen.name, side->code.tree, false), RUN_WITH_SAMPLES,
                           &run, error));
    }
    if (run && definition_equal(run->definition, side->definition)) {
        side->run = run;
        side->name = profiled_run(project->arena, run).name;
    }
    return 0;
}

int profiled_ref(Project *project, const char *benchmark, const char *ref, ProfiledSide *side,
                 Error *error) {
    Ref found;
    Run *run = NULL;
    TRY(ref_resolve(project, benchmark, ref, &found, error));
    if (!found.is_revision || found.run_id != 0) {
        TRY(ref_load(project, &found, ref, &run, error));
    }
    if (!found.is_revision) {
        *side = old_run(project, run);
        return 0;
    }
    /* A revision is built and run in today's way, as `run --against` does it. */
    bool is_measured = run && code_same(&run->code, &found.code);
    *side = is_measured ? profiled_run(project->arena, run)
                        : (ProfiledSide){code_describe(project->arena, &found.code)};
    side->code = found.code;
    side->definition = NULL;
    return 0;
}

int profiled_experiment(Project *project, int64_t id, ProfiledSide *before, ProfiledSide *after,
                        Error *error) {
    Arena *arena = project->arena;
    Experiment *experiment = NULL;
    Comparison *comparison = NULL;
    TRY(db_load_experiment(project->notebook, arena, id, &experiment, error));
    TRY(judge_experiment(project, arena, experiment, RUN_WITH_SAMPLES, &comparison, error));
    if (comparison) {
        *before = old_run(project, comparison->before);
        *after = profiled_run(arena, comparison->after);
        return 0;
    }
    const char *old = experiment->before_id
                          ? text_copy(arena, format_id('r', experiment->before_id).text)
                          : experiment->before_commit;
    if (!old || experiment->closed_at) {
        return ref_require_run(&(Ref){.experiment_id = id}, format_id('e', id).text, error);
    }
    TRY(profiled_ref(project, experiment->benchmark, old, before, error));
    return profiled_work_tree(project, experiment->benchmark, after, error);
}

static int refuse_none_stored(Arena *arena, const ProfiledSide *side, const char *with,
                              Error *error) {
    const char *id = side->run ? text_printf(arena, " %s", format_id('r', side->run->id).text) : "";
    error_set(error, ERROR_USAGE, "%s has no profile%s%s yet", *id ? id + 1 : side->name,
              with ? " from " : "", with ? with : "");
    return FAIL_HINT(error, "take one: benchbook profile%s%s%s", id, with ? " --with " : "",
                     with ? with : "");
}

static int load_partners(Project *project, const char *kind, const char *only, ProfiledSide *before,
                         ProfiledSide *after, Error *error) {
    ProfilePairs pairs = {0};
    ProfileList later = {0};
    if (before->run) {
        TRY(profiles_pair_runs(project, before->run, after->run, kind, &pairs, error));
    }
    EACH (pair, &pairs) {
        if (pair->before && (!only || text_equal(pair->after->case_name, only))) {
            LIST_ADD(project->arena, &before->profiles, pair->before);
            LIST_ADD(project->arena, &later, pair->after);
        }
    }
    if (later.count == 0) {
        project_say(project,
                    "the old code, %s, has no such profile; without --show, both are taken",
                    before->name);
    } else {
        after->profiles = later;
    }
    return 0;
}

int profiled_load(Project *project, const char *with, const char *only, ProfiledSide *before,
                  ProfiledSide *after, Error *error) {
    const char *kind = with ? profile_kind(&(Profile){.format = with}) : NULL;
    ProfileList stored = {0};
    if (after->run) {
        TRY(profiles_of_kind(project, after->run, kind, &stored, error));
    }
    kind = kind || stored.count == 0 ? kind : profile_kind(*LIST_LAST(&stored));
    EACH (profile, &stored) {
        if (text_equal(profile_kind(*profile), kind) &&
            (!only || text_equal((*profile)->case_name, only))) {
            LIST_ADD(project->arena, &after->profiles, *profile);
        }
    }
    if (after->profiles.count == 0) {
        return refuse_none_stored(project->arena, after, with, error);
    }
    return before ? load_partners(project, kind, only, before, after, error) : 0;
}
