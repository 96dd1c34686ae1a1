#include "notebook/profiles.h"

#include "base/map.h"
#include "db/profiles.h"
#include "notebook/run_queries.h"

#include <stdlib.h>

enum {
    MOST_RUNS_ASKED = 50 /* for a profile to borrow */
};

/* Appends those of the runs that measured the same, the nearest first. */
static int list_borrowed(Project *project, const Run *run, ProfileList *profiles, Error *error) {
    SCOPED_ARENA(scratch);
    IdList ids = {0};
    TRY(runs_find(project, &scratch, runs_repeating(run, false, MOST_RUNS_ASKED), &ids, error));
    if (run->repeats_id != 0) {
        LIST_ADD(&scratch, &ids, run->repeats_id);
    }
    EACH (id, &ids) {
        size_t known = profiles->count;
        Run *other = NULL;
        if (*id != run->id) {
            TRY(db_list_profiles(project->notebook, project->arena, *id, profiles, error));
        }
        if (profiles->count > known) {
            TRY(db_load_run(project->notebook, &scratch, *id, RUN_WITHOUT_SAMPLES, &other, error));
        }
        if (!other || !runs_have_same_inputs(run, other) ||
            !definition_equal(run->definition, other->definition)) {
            profiles->count = known;
        }
    }
    return 0;
}

static int stored_first(const void *left, const void *right) {
    int64_t lead = (*(Profile *const *)left)->id - (*(Profile *const *)right)->id;
    return (lead > 0) - (lead < 0);
}

int profiles_of_kind(Project *project, const Run *run, const char *kind, ProfileList *profiles,
                     Error *error) {
    *profiles = (ProfileList){0};
    ProfileList all = {0};
    if (run->id == 0) {
        return 0;
    }
    TRY(db_list_profiles(project->notebook, project->arena, run->id, &all, error));
    if (run->definition && run->code.tree) {
        TRY(list_borrowed(project, run, &all, error));
    }
    SCOPED_ARENA(scratch);
    Map taken = {0};
    EACH (each, &all) {
        Profile *profile = *each;
        const char *place = text_printf(&scratch, "%s:%s", profile_kind(profile),
                                        profile->case_name ? profile->case_name : "");
        bool has_case = profile->run_id == run->id || run_find_case(run, profile->case_name);
        if (has_case && (!kind || text_equal(kind, profile_kind(profile))) &&
            !map_find(&taken, place, NULL)) {
            map_put(&scratch, &taken, place, 0);
            TRY(db_load_profile_parts(project->notebook, project->arena, profile, error));
            LIST_ADD(project->arena, profiles, profile);
        }
    }
    if (profiles->count > 0) {
        qsort((void *)profiles->items, profiles->count, sizeof(Profile *), stored_first);
    }
    return 0;
}

int profiles_for_run(Project *project, const Run *run, ProfileList *profiles, Error *error) {
    return profiles_of_kind(project, run, PROFILE_HOT_SPOTS, profiles, error);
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
