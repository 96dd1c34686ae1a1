#include "notebook/profiles.h"

#include "db/profiles.h"
#include "notebook/run_queries.h"

enum {
    MOST_RUNS_ASKED = 50 /* for a profile to borrow */
};

int profiles_for_run(Project *project, const Run *run, ProfileList *profiles, Error *error) {
    *profiles = (ProfileList){0};
    if (run->id == 0) {
        return 0;
    }
    TRY(db_load_profiles(project->notebook, project->arena, run->id, profiles, error));
    if (profiles->count > 0 || !run->definition || !run->code.tree) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    IdList ids = {0};
    TRY(runs_find(project, &scratch, runs_repeating(run, false, MOST_RUNS_ASKED), &ids, error));
    if (run->repeats_id != 0) {
        LIST_ADD(&scratch, &ids, run->repeats_id);
    }
    EACH (id, &ids) {
        ProfileList found = {0};
        TRY(db_load_profiles(project->notebook, project->arena, *id, &found, error));
        Run *other = NULL;
        if (found.count > 0) {
            TRY(db_load_run(project->notebook, &scratch, *id, RUN_WITHOUT_SAMPLES, &other, error));
        }
        if (other && runs_have_same_inputs(run, other) &&
            definition_equal(run->definition, other->definition)) {
            *profiles = found;
            break;
        }
    }
    return 0;
}

int profiles_attach(Project *project, const Run *run, const ProfileList *profiles, size_t *attached,
                    Error *error) {
    *attached = 0;
    EACH (profile, profiles) {
        if (!profile_is_empty(*profile)) {
            (*profile)->run_id = run->id;
            TRY(db_insert_profile(project->notebook, *profile, error));
            ++*attached;
        }
    }
    return 0;
}
