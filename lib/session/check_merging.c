#include "session/check_merging.h"

#include "session/check_shards.h"

/* The shards' own options hold, and those of this call come on top. */
static int take_up_options(Project *project, const ShardCheck *latest, CheckRequest *check,
                           Gate *gate, Error *error) {
    if (check->with_goals && !latest->with_goals) {
        error_set(error, ERROR_USAGE, "--goals: the shards were measured without it");
        return FAIL_HINT(error, "give it to each shard");
    }
    check->with_goals = latest->with_goals;
    gate->rules.fails_undecided |= latest->fails_undecided;
    if (!check->limit_is_given) {
        gate->rules.max_slowdown = latest->max_slowdown;
    }
    EACH (pattern, &latest->accepted) {
        LIST_ADD(project->arena, &gate->rules.accepted, (Acceptance){*pattern});
    }
    if (!vcs_has_commit(project->repo, latest->base)) {
        error_set(error, ERROR_USAGE, "this clone lacks the shards' base, %.12s", latest->base);
        return FAIL_HINT(error, "fetch the history, as for a shard: git fetch --unshallow");
    }
    check->request.against = latest->base;
    return check_look_at_base(project, &check->request, gate, error);
}

static void judge_pieces(Project *project, const CheckRequest *check, const char *name, Gate *gate,
                         Error *first) {
    LIST(GateEntry) entries = {0};
    bool is_whole = true;
    bool counts = false;
    EACH (shard, &gate->shards) {
        is_whole &= shard->state == SHARD_PRESENT;
        for (size_t i = 0; shard->state == SHARD_PRESENT && i < shard->check->pieces.count; i++) {
            const ShardPiece *piece = &shard->check->pieces.items[i];
            if (!text_equal(piece->benchmark, name)) {
                continue;
            }
            GateEntry entry = {name, gate->rules, .shard = shard->index};
            Error error = {0};
            if (shard_restore(project, piece, &entry, &error) < 0 ||
                check_judge_entry(project, check, gate, &entry, &error) < 0) {
                check_note_problem(project->arena, &error, true, &entry, first);
            }
            counts |= entry.is_untouched || (entry.comparison && entry.comparison->counted > 0);
            LIST_ADD(project->arena, &entries, entry);
        }
    }
    if (is_whole && entries.count == 0) {
        LIST_ADD(project->arena, &entries,
                 (GateEntry){name, gate->rules, .problem = "no shard has measured it"});
    }
    EACH (entry, &entries) {
        entry->others_count = entry->is_split && (counts || !is_whole);
        gate_add(project->arena, gate, *entry);
    }
}

int check_merge_shards(Project *project, CheckRequest check, Gate *gate, Error *first,
                       Error *error) {
    const ShardCheck *latest = NULL;
    if (check.request.against) {
        TRY(check_require_revision(project, check.request.against, &gate->base, error));
    }
    TRY(shards_find(project, check.shards, gate->base, gate, &latest, error));
    if (!latest) {
        return 0;
    }
    TRY(take_up_options(project, latest, &check, gate, error));
    StringList names = file_benchmark_names(project->arena, &gate->rules.file);
    /* A benchbook.json that is not tracked may have had more. */
    EACH (shard, &gate->shards) {
        for (size_t i = 0; shard->state == SHARD_PRESENT && i < shard->check->pieces.count; i++) {
            if (!strings_contain(&names, shard->check->pieces.items[i].benchmark)) {
                LIST_ADD(project->arena, &names, shard->check->pieces.items[i].benchmark);
            }
        }
    }
    EACH (name, &names) {
        judge_pieces(project, &check, *name, gate, first);
    }
    check_add_removed(project->arena, gate);
    return 0;
}
