#include "cli/named_parts.h"

#include "analysis/shares_lookup.h"
#include "db/profiles.h"
#include "db/runs.h"
#include "pages/share_sources.h"

enum {
    MOST_RUNS_ASKED = 50 /* for a profile to borrow */
};

int profiles_for_run(Context *context, const Run *run, ProfileList *profiles, Error *error) {
    *profiles = (ProfileList){0};
    if (run->id == 0) {
        return 0;
    }
    Notebook *notebook;
    TRY(context_notebook(context, &notebook, error));
    TRY(db_load_profiles(notebook, context->arena, run->id, profiles, error));
    if (profiles->count > 0 || !run->definition || !run->code.tree) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    IdList ids = {0};
    RunFilter filter = {.benchmark = run->benchmark,
                        .tree = run->code.tree,
                        .definition = run->definition,
                        .limit = MOST_RUNS_ASKED};
    TRY(db_find_runs(notebook, &scratch, &filter, &ids, error));
    if (run->repeats_id != 0) {
        LIST_ADD(&scratch, &ids, run->repeats_id);
    }
    EACH (id, &ids) {
        ProfileList found = {0};
        TRY(db_load_profiles(notebook, context->arena, *id, &found, error));
        Run *other = NULL;
        if (found.count > 0) {
            TRY(db_load_run(notebook, &scratch, *id, RUN_WITHOUT_SAMPLES, &other, error));
        }
        if (other && runs_have_same_inputs(run, other) &&
            definition_equal(run->definition, other->definition)) {
            *profiles = found;
            break;
        }
    }
    return 0;
}

static int load_shares(Context *context, const Run *run, const char *case_name, Shares *shares,
                       Error *error) {
    ProfileList profiles;
    TRY(profiles_for_run(context, run, &profiles, error));
    *shares = shares_collect(context->arena, run, &profiles, case_name);
    return 0;
}

int named_parts_resolve(Context *context, const Run *run, const char *case_name, PartList *parts,
                        Error *error) {
    const char *name = NULL;
    EACH (part, parts) {
        name = name ? name : part->name;
    }
    if (!name) {
        return 0;
    }
    if (!run) {
        error_set(error, ERROR_USAGE, "there is no run to look \"%s\" up in", name);
        return FAIL_HINT(error, "use `benchbook run` and `benchbook profile` first, or give a "
                                "share such as 0.4");
    }
    Shares shares;
    TRY(load_shares(context, run, case_name, &shares, error));
    TRY(shares_resolve(&shares, parts, error));
    shares_write_sources(&shares, parts);
    shares_warn_of_overlap(context->page, &shares);
    return 0;
}

int named_parts_reaching(Context *context, const Run *run, const char *case_name, double overall,
                         PartList *parts, bool *known, Error *error) {
    Shares shares = {0};
    if (run) {
        TRY(load_shares(context, run, case_name, &shares, error));
    }
    *known = shares.all.count > 0;
    *parts = shares_reaching(&shares, overall);
    shares_write_sources(&shares, parts);
    return 0;
}
