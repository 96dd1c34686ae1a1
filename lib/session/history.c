#include "session/history.h"

#include "base/format.h"
#include "measure/signals.h"
#include "notebook/benchmark_choice.h"
#include "notebook/criteria_choice.h"
#include "session/history_session.h"
#include "workspace/carrying.h"

/* Everything that could make two sessions disagree about two commits, but for the machine. */
static int identify_search(Project *project, const HistorySearch *search, const char **id,
                           Error *error) {
    /* The hash leaves the clone, and must not let a password be guessed. */
    Secrets secrets = {0};
    secrets_add(project->arena, &secrets, search->benchmark.definition);
    Definition measured =
        secrets_mask_definition(project->arena, &secrets, search->benchmark.definition);
    measured.values[SETTING_LIMIT] = measured.values[SETTING_THRESHOLD] =
        measured.values[SETTING_SHOW_OUTPUT] = (StringList){0};
    definition_set(project->arena, &measured, SETTING_JUDGE, criteria_judged(&search->criteria));
    Hash hash = hash_start();
    hash_add_field(&hash, search->benchmark.name);
    hash_add_field(&hash, definition_fingerprint(&measured).hex);
    EACH (pattern, &search->sampling.cases) {
        hash_add_field(&hash, *pattern);
    }
    EACH (input, &search->today->plan.inputs) {
        hash_add_field(&hash, input->sha256);
    }
    CLEANUP(session_close) Session session;
    session_open(&session, project, &measured);
    TRY(carried_hash(&session.workspace, search->today, &hash, error));
    *id = text_printf(project->arena, "%.32s", hash_digest(&hash).hex);
    return 0;
}

/* Its options are for this history alone, unless they define a new benchmark. */
static int choose_remembered(Project *project, HistorySearch *search, Error *error) {
    const Definition *known = NULL;
    TRY(benchmark_find_definition(project, search->benchmark.name, &known, error));
    search->remembered = (Benchmark){.name = search->benchmark.name};
    if (!known) {
        Definition *definition = NEW(project->arena, Definition);
        *definition = *search->benchmark.definition;
        definition->values[SETTING_THRESHOLD] = (StringList){0};
        search->remembered.definition = definition;
    }
    return 0;
}

static int open_search(Project *project, const HistoryRequest *asked, HistorySearch *search,
                       History *history, Error *error) {
    const Request *request = &asked->request;
    CommitList commits = {0};
    Criteria typed = criteria_of(&request->amendment.settings);
    TRY(criteria_check(&typed, error));
    TRY(history_list_commits(project, asked->range, &commits, error));
    TRY(benchmark_choose(project, project->benchmark, &request->amendment, NULL, &search->benchmark,
                         error));
    double threshold = criteria_threshold(&typed, HISTORY_THRESHOLD);
    search->sampling = request->sampling;
    Criteria judged = {criteria_of(search->benchmark.definition).judged};
    search->criteria = criteria_with_threshold(project->arena, judged, threshold);
    search->mark.commits = history_range_text(project->arena, &commits);
    TRY(choose_remembered(project, search, error));
    TRY(session_plan_side(project, search->benchmark.definition, &search->today, error));
    TRY(side_hash_inputs(project->arena, search->today, error));
    TRY(identify_search(project, search, &search->mark.search, error));
    *history = (History){search->benchmark.name, search->mark.search, request->sampling.shard,
                         evidence_new(project->arena, commits, threshold)};
    return history_read(project, history, asked->retries ? READ_WITHOUT_FAILURES : READ_ALL, error);
}

static void announce(const Project *project, const HistoryTask *task) {
    size_t first = task->sides.items[0];
    size_t last = *LIST_LAST(&task->sides);
    const char *from = task->evidence->commits.items[first].id;
    const char *to = task->evidence->commits.items[last].id;
    Formatted between = format_count((double)(last - first));
    if (task->purpose == SPAN_TO_SURVEY) {
        project_say(project, "measuring %zu commits from %.7s to %.7s", task->sides.count, from,
                    to);
    } else if (task->purpose == SPAN_TO_REPEAT) {
        project_say(project, "measuring %zu of them again, to be sure", task->sides.count);
    } else if (task->purpose == SPAN_TO_SPLIT) {
        project_say(project, "searching the %s commits of %.7s..%.7s", between.text, from, to);
    } else {
        project_say(project, "confirming %.7s against %.7s", to, from);
    }
}

static int search_on(Project *project, HistorySearch *search, History *history, Error *error) {
    for (;;) {
        SCOPED_ARENA(scratch);
        HistoryTask task;
        if (!history_next_task(&scratch, &history->evidence, history->shard, &task)) {
            return 0;
        }
        announce(project, &task);
        int result = history_session_measure(project, search, &task, error);
        TRY(history_read(project, history, READ_NEW, result < 0 ? IGNORED_ERROR : error));
        TRY(result);
    }
}

/* A shard's part may well be such a stretch, and the whole be of use. */
static int require_points(const History *history, Error *error) {
    const Findings *findings = &history->findings;
    if (findings->points.count > 0 || findings->skipped.count == 0 || history->shard.count > 1) {
        return 0;
    }
    size_t newest = *LIST_LAST(&findings->skipped);
    error_set(error, ERROR_COMMAND, "no two commits could be measured; %.7s: %s",
              history->evidence.commits.items[newest].id, history->evidence.states[newest].failure);
    return FAIL_HINT(error, "if old commits lack the benchmark's own files, give them with --carry "
                            "PATH; if the cause was on this machine, mend it and add --retry");
}

int history_measure(Project *project, const HistoryRequest *asked, History *history, Error *error) {
    HistorySearch search = {0};
    TRY(open_search(project, asked, &search, history, error));
    int result = search_on(project, &search, history, error);
    TRY(history_conclude(project, history, result < 0 ? IGNORED_ERROR : error));
    if (result == 0) {
        return require_points(history, error);
    }
    if (signals_caught()) {
        session_fail(error);
        return FAIL_HINT(error, "what was measured is kept; the same command goes on from there");
    }
    return -1;
}
