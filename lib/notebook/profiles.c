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

/* Without their parts, and the one to prefer first. */
static int list_candidates(Project *project, const Run *run, ProfileList *all, Error *error) {
    if (run->id == 0) {
        return 0;
    }
    TRY(db_list_profiles(project->notebook, project->arena, run->id, all, error));
    return run->definition && run->code.tree ? list_borrowed(project, run, all, error) : 0;
}

int profiles_of_kind(Project *project, const Run *run, const char *kind, ProfileList *profiles,
                     Error *error) {
    *profiles = (ProfileList){0};
    ProfileList all = {0};
    TRY(list_candidates(project, run, &all, error));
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
    TRY(profiles_of_kind(project, run, PROFILE_HOT_SPOTS, profiles, error));
    return profiles->count > 0 ? 0 : profiles_of_kind(project, run, "cachegrind", profiles, error);
}

/* 0 for one that is no partner at all. */
static int fitness(const Profile *before, const Profile *after) {
    if (before->id == after->id || !text_equal(before->case_name, after->case_name) ||
        !text_equal(profile_kind(before), profile_kind(after))) {
        return 0;
    }
    return 1 + text_equal(before->build, after->build) +
           2 * text_equal(before->format, after->format) +
           4 * (after->pair && text_equal(before->pair, after->pair));
}

int profiles_pair_runs(Project *project, const Run *before, const Run *after, const char *kind,
                       ProfilePairs *pairs, Error *error) {
    ProfileList later;
    ProfileList candidates = {0};
    if (before->id == 0) {
        return 0;
    }
    TRY(profiles_of_kind(project, after, kind, &later, error));
    if (later.count > 0) {
        TRY(list_candidates(project, before, &candidates, error));
    }
    EACH (profile, &later) {
        ProfilePair pair = {NULL, *profile};
        int best = 0;
        EACH (candidate, &candidates) {
            if (fitness(*candidate, *profile) > best) {
                best = fitness(*candidate, *profile);
                pair.before = *candidate;
            }
        }
        if (pair.before) {
            TRY(db_load_profile_parts(project->notebook, project->arena, pair.before, error));
        }
        LIST_ADD(project->arena, pairs, pair);
    }
    return 0;
}

int profiles_attach(Project *project, const Run *run, const ProfileList *profiles, size_t *attached,
                    Error *error) {
    *attached = 0;
    EACH (profile, profiles) {
        if (!profile_is_empty(*profile) && run_find_case(run, (*profile)->case_name)) {
            (*profile)->run_id = run->id;
            TRY(db_insert_profile(project->notebook, *profile, error));
            ++*attached;
        }
    }
    return 0;
}
