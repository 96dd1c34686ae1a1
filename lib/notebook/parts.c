#include "notebook/parts.h"

#include "analysis/call_graph.h"
#include "analysis/projection.h"
#include "analysis/shares_lookup.h"
#include "base/format.h"
#include "base/words.h"
#include "notebook/profiles.h"

#include <math.h>

const char *profile_metric_words(const Profile *profile) {
    if (text_equal(profile->metric, "time")) {
        return "CPU time";
    }
    return text_equal(profile->metric, "weight") ? "the stacks' weight" : profile->metric;
}

const char *shares_caveat(Arena *arena, const Case *item) {
    double typical = case_busy_cores(item);
    if (typical < 0.75) {
        return text_printf(arena,
                           "the command waits for %s of its time, which a profiler does not see",
                           format_percent(1 - typical).text);
    }
    if (typical > 1.25) {
        return text_printf(arena, "the command keeps %.1f cores busy, and a profiler adds them up",
                           typical);
    }
    return NULL;
}

static void add_cases(Buffer *text, const Shares *shares, const ShareList *taken) {
    const double *sums = shares_by_case(shares->arena, shares, taken);
    StringList known = {0};
    const char *last = NULL;
    for (size_t i = 0; i < shares->cases.count; i++) {
        if (!isnan(sums[i])) {
            last = shares->cases.items[i];
            LIST_ADD(shares->arena, &known,
                     text_printf(shares->arena, "%s in %s", format_percent(sums[i]).text, last));
        }
    }
    if (known.count > 1) {
        buffer_printf(text, " (%s)", strings_summarise(shares->arena, &known, 4));
    } else if (last && shares->run->cases.count > 1) {
        buffer_printf(text, ", for %s alone", last);
    }
}

static void describe_function(Buffer *text, const Shares *shares, const ShareList *taken) {
    const Profile *first = shares->profiles.items[0];
    const char *caveat = NULL;
    bool mixed = false;
    EACH (profile, &shares->profiles) {
        const Case *item = caveat ? NULL : run_find_case(shares->run, (*profile)->case_name);
        caveat = item ? shares_caveat(shares->arena, item) : caveat;
        mixed |= !text_equal((*profile)->metric, first->metric);
    }
    bool inclusive = profile_has_inclusive(first);
    buffer_printf(text, "%s share of %s in the %s profile of %s", inclusive ? "inclusive" : "self",
                  profile_metric_words(first), first->format, format_id('r', first->run_id).text);
    add_cases(text, shares, taken);
    double samples = shares_samples(shares, taken->items[0]);
    if (!isnan(samples)) {
        buffer_printf(text, ", from %s samples", format_count(samples).text);
    }
    buffer_add_text(text, inclusive ? "" : "; it has no call graph, so callees are left out");
    buffer_add_text(text, mixed ? "; other cases were profiled in another way" : "");
    if (caveat) {
        buffer_printf(text, "; %s", caveat);
    }
}

/* After shares_resolve or shares_reaching: sets the source of each part that took a share. */
static void shares_write_sources(const Shares *shares, PartList *parts) {
    for (size_t i = 0; i < parts->count; i++) {
        ShareList taken = shares_of_part(shares, i);
        if (taken.count == 0) {
            continue;
        }
        SCOPED_BUFFER(text);
        if (taken.items[0]->is_region) {
            buffer_printf(&text, "the region's share of the wall time of %s",
                          format_id('r', shares->run->id).text);
            add_cases(&text, shares, &taken);
        } else {
            describe_function(&text, shares, &taken);
        }
        if (taken.count > 1) {
            buffer_printf(&text, ", adding up %s", shares_list(shares->arena, &taken));
        }
        parts->items[i].source = buffer_copy(shares->arena, &text);
    }
}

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

int parts_reaching(Project *project, const Run *run, const Scope *scope, double overall,
                   Reaching *reaching, Error *error) {
    Shares shares;
    const char *only = scope->cases.count == 1 ? scope->cases.items[0] : NULL;
    TRY(load_shares(project, run, only, &shares, error));
    *reaching = (Reaching){shares_reaching(&shares, scope, overall), shares.all.count > 0};
    shares_write_sources(&shares, &reaching->parts);
    Map wanted = map_of(project->arena, &scope->cases);
    for (size_t i = 0; shares.profiles.count > 0 && i < shares.cases.count; i++) {
        if (!shares.by_case[i] && map_find(&wanted, shares.cases.items[i], NULL)) {
            LIST_ADD(project->arena, &reaching->unprofiled, shares.cases.items[i]);
        }
    }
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
    SCOPED_ARENA(scratch);
    double fraction = parts_project(&scratch, parts, NULL).most_fraction;
    if (fraction > 1) {
        error_set(error, ERROR_USAGE, "the parts add up to %.4g%% of the time, more than the whole",
                  fraction * 100);
        return FAIL_HINT(error, "give each part's share of the total time, and no part that lies "
                                "inside another");
    }
    return 0;
}

const char *parts_how_to_profile(Arena *arena, const Run *run, const StringList *cases) {
    const char *id = text_copy(arena, format_id('r', run->id).text);
    if (run->definition && cases->count > 1) {
        return text_printf(arena, "benchbook profile %s", id);
    }
    return text_printf(arena, "benchbook profile %s --case %s%s", id,
                       words_quote(arena, cases->items[0]), run->definition ? "" : " --from FILE");
}

int parts_predict(Project *project, const Run *before, Experiment *experiment, Error *error) {
    Arena *arena = project->arena;
    if (experiment->parts.count == 0) {
        return 0;
    }
    TRY(parts_resolve(project, before, NULL, &experiment->parts, error));
    Projection projection = parts_project(arena, &experiment->parts, NULL);
    if (!isnan(experiment->expect)) {
        return 0;
    }
    if (projection.unknown.count > 0) {
        error_set(error, ERROR_USAGE,
                  "the outcome will be judged on every case, and %s has no profile of %s",
                  format_id('r', before->id).text,
                  strings_summarise(arena, &projection.unknown, 5));
        return FAIL_HINT(error, "take one with `%s`, or give the prediction with --expect",
                         parts_how_to_profile(arena, before, &projection.unknown));
    }
    experiment->expect = projection.overall;
    return 0;
}
