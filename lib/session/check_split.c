#include "session/check_split.h"

#include "analysis/split.h"
#include "base/format.h"
#include "measure/plan.h"
#include "session/case_choice.h"

#include <math.h>

static const double starting_ns = 1e6;
static const double harness_case_ns = 5e7; /* a harness repeats a quicker case for about so long */

static void add_planned(Arena *arena, const FileBenchmark *entry, const Plan *plan,
                        SplitBenchmark *benchmark) {
    SCOPED_ARENA(scratch);
    Map places = {0};
    EACH (time, &entry->times) {
        map_put(&scratch, &places, time->name, (size_t)(time - entry->times.items));
    }
    EACH (item, &plan->cases) {
        size_t place = 0;
        bool is_known =
            map_find(&places, item->name, &place) || map_find(&places, EVERY_CASE, &place);
        double ns = is_known ? entry->times.items[place].ns + starting_ns : (double)NAN;
        LIST_ADD(arena, &benchmark->cases, (SplitCase){item->name, ns});
    }
}

/* A harness whose cases the file does not name gets none, and is then spread over every shard. */
static SplitBenchmark describe(Project *project, const CheckRequest *check,
                               const FileBenchmark *entry, bool *has_harness) {
    Arena *arena = project->arena;
    const Request *request = &check->request;
    Definition definition = entry->definition;
    Plan plan;
    /* What is wrong with one that cannot be planned is for the shard that gets it to say. */
    bool is_planned =
        definition_amend(project, &request->amendment, &definition, IGNORED_ERROR) == 0 &&
        !definition_get(&definition, SETTING_INPUTS) &&
        plan_make(arena, &definition, project->root, &(FileList){0}, &plan, IGNORED_ERROR) == 0;
    SplitBenchmark benchmark = {entry->name};
    /* A goal is judged on one run. */
    benchmark.stays_whole = !is_planned || check->with_goals || request->sampling.cases.count > 0;
    *has_harness = definition_has_harness(&definition);
    if (is_planned && !*has_harness) {
        add_planned(arena, entry, &plan, &benchmark);
        return benchmark;
    }
    EACH (time, &entry->times) {
        if (!text_equal(time->name, EVERY_CASE)) {
            LIST_ADD(arena, &benchmark.cases,
                     (SplitCase){time->name, fmax(time->ns, harness_case_ns)});
        }
    }
    if (benchmark.stays_whole && benchmark.cases.count == 0) {
        LIST_ADD(arena, &benchmark.cases, (SplitCase){EVERY_CASE, NAN});
    }
    return benchmark;
}

static const CaseOwners *owners_of(Arena *arena, const SplitBenchmark *benchmark, Shard shard) {
    CaseOwners *owners = NEW(arena, CaseOwners);
    owners->shard = shard;
    EACH (item, &benchmark->cases) {
        case_owners_add(arena, owners, item->name, item->shard);
    }
    return owners;
}

static void add_task(Arena *arena, const SplitBenchmark *benchmark, bool has_harness,
                     Sampling sampling, CheckTaskList *tasks) {
    Shard shard = sampling.shard;
    StringList own = {0};
    EACH (item, &benchmark->cases) {
        if (item->shard == shard.index) {
            LIST_ADD(arena, &own, case_pattern_of(arena, item->name));
        }
    }
    size_t all = benchmark->cases.count;
    if (all > 0 && own.count == 0) {
        return;
    }
    bool is_split = all > 0 ? own.count < all : shard.count > 1;
    if (is_split) {
        sampling.alpha_share = all > 0 ? (double)own.count / (double)all : 1 / (double)shard.count;
        sampling.cases = has_harness ? (StringList){0} : own;
        sampling.owners = has_harness ? owners_of(arena, benchmark, shard) : NULL;
    }
    LIST_ADD(arena, tasks, (CheckTask){benchmark->name, sampling, is_split});
}

static void hash_texts(Hash *hash, const StringList *texts) {
    EACH (text, texts) {
        hash_add_field(hash, *text);
    }
    hash_add_field(hash, NULL);
}

/* How long to measure, and what suits one machine, may differ from shard to shard. */
static void hash_options(Hash *hash, const CheckRequest *check) {
    const Amendment *amendment = &check->request.amendment;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (amendment->given[setting] && setting != SETTING_ENV && setting != SETTING_CPU &&
            setting != SETTING_NICE && setting != SETTING_SHOW_OUTPUT) {
            hash_add_field(hash, settings[setting].name);
            hash_texts(hash, &amendment->settings.values[setting]);
        }
    }
    hash_texts(hash, &check->request.sampling.cases);
    hash_add_field(hash, format_exact(check->rules.max_slowdown).text);
    hash_add_field(hash, check->rules.fails_undecided ? "fail-undecided" : NULL);
    hash_add_field(hash, check->with_goals ? "goals" : NULL);
    EACH (acceptance, &check->rules.accepted) {
        hash_add_field(hash, acceptance->pattern);
    }
}

static const char *digest_terms(Arena *arena, const CheckRequest *check, const SplitSuite *suite) {
    Hash hash = hash_start();
    EACH (benchmark, suite) {
        hash_add_field(&hash, benchmark->name);
        EACH (item, &benchmark->cases) {
            hash_add_field(&hash, item->name);
            hash_add_field(&hash, format_exact((double)item->shard).text);
        }
        hash_add_field(&hash, NULL);
    }
    hash_options(&hash, check);
    return text_copy(arena, hash_digest(&hash).hex);
}

int check_split(Project *project, const CheckRequest *check, const FileBenchmarkList *file,
                CheckTaskList *tasks, const char **terms, Error *error) {
    Arena *arena = project->arena;
    StringList names = file_benchmark_names(arena, file);
    if (names.count == 0) {
        error_set(error, ERROR_USAGE,
                  "--shard splits the benchmarks of benchbook.json, and there are none");
        return FAIL_HINT(error, "`benchbook save --all`, and commit the file for every machine");
    }
    SplitSuite suite = {0};
    bool *has_harness = NEW_ARRAY(arena, bool, names.count);
    for (size_t i = 0; i < names.count; i++) {
        const FileBenchmark *entry = file_benchmark_find(file, names.items[i]);
        LIST_ADD(arena, &suite, describe(project, check, entry, &has_harness[i]));
    }
    split_deal(&suite, check->request.sampling.shard.count);
    for (size_t i = 0; i < suite.count; i++) {
        add_task(arena, &suite.items[i], has_harness[i], check->request.sampling, tasks);
    }
    *terms = digest_terms(arena, check, &suite);
    return 0;
}
