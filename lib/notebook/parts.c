#include "notebook/parts.h"

#include "analysis/projection.h"
#include "analysis/shares_lookup.h"
#include "notebook/profiles.h"
#include "notebook/share_sources.h"

static int load_shares(Project *project, const Run *run, const char *case_name, Shares *shares,
                       Error *error) {
    ProfileList profiles;
    TRY(profiles_for_run(project, run, &profiles, error));
    *shares = shares_collect(project->arena, run, &profiles, case_name);
    return 0;
}

static int resolve_names(Project *project, const Run *run, const char *case_name, PartList *parts,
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

    TRY(load_shares(project, run, case_name, &shares, error));
    TRY(shares_resolve(&shares, parts, error));
    shares_write_sources(&shares, parts);
    if (shares.may_overlap) {
        project_warn(project, "parts-may-overlap",
                     "the profile does not say who calls whom, so the parts may overlap");
    }
    return 0;
}

int parts_reaching(Project *project, const Run *run, const char *case_name, double overall,
                   PartList *parts, bool *known, Error *error) {
    Shares shares = {0};
    if (run) {
        TRY(load_shares(project, run, case_name, &shares, error));
    }
    *known = shares.all.count > 0;
    *parts = shares_reaching(&shares, overall);
    shares_write_sources(&shares, parts);
    return 0;
}

bool parts_have_names(const PartList *parts) {
    EACH (part, parts) {
        if (part->name) {
            return true;
        }
    }
    return false;
}

int parts_resolve(Project *project, const Run *run, const char *case_name, PartList *parts,
                  Error *error) {
    TRY(resolve_names(project, run, case_name, parts, error));
    double fraction = parts_fraction(parts);
    if (fraction > 1) {
        error_set(error, ERROR_USAGE, "the parts add up to %.4g%% of the time, more than the whole",
                  fraction * 100);
        return FAIL_HINT(error, "give each part's share of the total time, and no part that lies "
                                "inside another");
    }
    return 0;
}
