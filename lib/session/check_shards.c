#include "session/check_shards.h"

#include "base/clock.h"
#include "base/random.h"
#include "db/runs.h"
#include "db/shard_checks.h"
#include "measure/machine.h"

int shard_identify(Project *project, ShardCheck *identity, Error *error) {
    if (!project->repo) {
        error_set(error, ERROR_USAGE, "shards are of a commit, and this is no git repository");
        return FAIL_HINT(error, "run it in a clone, at the commit that is to be checked");
    }
    SnapshotRules rules = {0};
    Code code = {0};
    TRY(vcs_list_untracked(project->repo, project->arena, &rules.left_out, error));
    vcs_capture(project->repo, project->arena, &rules, &code, NULL);
    if (!code.commit || !code.tree) {
        return FAIL(error, ERROR_USAGE, "shards are of a commit, and this one is not known: %s",
                    code.remark ? code.remark : "nothing is committed yet");
    }
    identity->commit = code.commit;
    identity->tree = code.tree;
    return 0;
}

static void sketch_run(Arena *arena, const Run *run, ShardPiece *piece) {
    piece->metric = run->criteria.judged;
    EACH (item, &run->cases) {
        LIST_ADD(arena, &piece->cases, item->name);
    }
    EACH (warning, &run->warnings) {
        LIST_ADD(arena, &piece->warnings, warning->code);
        LIST_ADD(arena, &piece->warnings, warning->message);
    }
}

static Run *run_of_sketch(Arena *arena, const ShardPiece *piece) {
    Run *run = run_new(arena, piece->benchmark, ROLE_MEASURED);
    run->criteria.judged = piece->metric;
    EACH (name, &piece->cases) {
        run_add_case(arena, run, *name);
    }
    const StringList *texts = &piece->warnings;
    for (size_t i = 0; i + 1 < texts->count; i += 2) {
        warnings_add(arena, &run->warnings, texts->items[i], "%s", texts->items[i + 1]);
    }
    return run;
}

static ShardPiece piece_of(Arena *arena, const GateEntry *entry) {
    ShardPiece piece = {entry->name,
                        entry->is_split,
                        .alone_uid = entry->alone ? entry->alone->uid : NULL,
                        .base_failure = entry->base_failure,
                        .took_todays_build = entry->took_todays_build,
                        .problem = entry->problem,
                        .command_failed = entry->problem_kind == ERROR_COMMAND,
                        .system_failed = entry->problem_kind == ERROR_SYSTEM};
    if (entry->gone) {
        piece.state = PIECE_GONE;
        sketch_run(arena, entry->gone, &piece);
    } else if (entry->is_untouched) {
        piece.state = PIECE_UNTOUCHED;
        sketch_run(arena, entry->run, &piece);
    } else if (entry->run) {
        piece.run_uid = entry->run->uid;
    }
    return piece;
}

int shard_keep(Project *project, const CheckRequest *check, const Gate *gate, ShardCheck *record,
               Error *error) {
    Arena *arena = project->arena;
    record->uid = random_uid(arena);
    record->shard = gate->shard;
    record->base = gate->base;
    record->max_slowdown = check->rules.max_slowdown;
    record->fails_undecided = check->rules.fails_undecided;
    record->with_goals = check->with_goals;
    record->host = machine_describe(arena).host;
    record->finished_at = timestamp_now(arena);
    EACH (acceptance, &check->rules.accepted) {
        LIST_ADD(arena, &record->accepted, acceptance->pattern);
    }
    EACH (entry, &gate->entries) {
        LIST_ADD(arena, &record->pieces, piece_of(arena, entry));
    }
    return db_insert_shard_check(project->notebook, record, error);
}

/* `wanted` may lack a base and terms. */
static ShardState state_of(const ShardCheck *check, const ShardCheck *wanted) {
    if (!text_equal(check->commit, wanted->commit)) {
        return SHARD_OF_OTHER_COMMIT;
    }
    if (!text_equal(check->tree, wanted->tree)) {
        return SHARD_OF_OTHER_EDITS;
    }
    if (wanted->base && !text_equal(check->base, wanted->base)) {
        return SHARD_OF_OTHER_BASE;
    }
    return wanted->terms && !text_equal(check->terms, wanted->terms) ? SHARD_OF_OTHER_TERMS
                                                                     : SHARD_PRESENT;
}

/* The latest that fits, else the latest of those that come nearest. */
static GateShard find_shard(const ShardCheckList *checks, const ShardCheck *wanted, int64_t index) {
    GateShard found = {index, SHARD_MISSING};
    EACH (check, checks) {
        if (check->shard.index == index && state_of(check, wanted) < found.state) {
            found = (GateShard){index, state_of(check, wanted), check};
        }
    }
    return found;
}

int shards_find(Project *project, int64_t count, const char *base, Gate *gate,
                const ShardCheck **latest, Error *error) {
    ShardCheck wanted = {.base = base};
    ShardCheckList checks = {0};
    TRY(shard_identify(project, &wanted, error));
    TRY(db_list_shard_checks(project->notebook, project->arena, count, wanted.commit, &checks,
                             error));
    *latest = NULL;
    EACH (check, &checks) {
        if (state_of(check, &wanted) == SHARD_PRESENT) {
            *latest = *latest ? *latest : check;
            TRY(db_load_shard_pieces(project->notebook, project->arena, check, error));
        }
    }
    for (int64_t index = 1; index <= count; index++) {
        gate_add_shard(project->arena, gate,
                       find_shard(&checks, *latest ? *latest : &wanted, index));
    }
    return *latest ? 0
                   : db_find_shard_count(project->notebook, wanted.commit, &gate->shards_on_record,
                                         error);
}

static int load_run(Project *project, const char *uid, Run **run, Error *error) {
    int64_t id = 0;
    TRY(db_find_piece_run(project->notebook, uid, &id, error));
    if (!id) {
        error_set(error, ERROR_USAGE, "its run is forgotten, or not in this notebook");
        return FAIL_HINT(error, "measure that shard again");
    }
    return db_load_run(project->notebook, project->arena, id, RUN_WITH_SAMPLES, run, error);
}

int shard_restore(Project *project, const ShardPiece *piece, GateEntry *entry, Error *error) {
    entry->is_split = piece->is_split;
    entry->base_failure = piece->base_failure;
    entry->took_todays_build = piece->took_todays_build;
    if (piece->state == PIECE_GONE) {
        entry->gone = run_of_sketch(project->arena, piece);
    } else if (piece->state == PIECE_UNTOUCHED) {
        entry->run = run_of_sketch(project->arena, piece);
        entry->is_untouched = true;
    } else if (piece->run_uid) {
        TRY(load_run(project, piece->run_uid, &entry->run, error));
    }
    if (piece->alone_uid) {
        Run *alone = entry->run;
        if (!text_equal(piece->alone_uid, piece->run_uid)) {
            TRY(load_run(project, piece->alone_uid, &alone, error));
        }
        entry->alone = alone;
    }
    if (!piece->problem) {
        return 0;
    }
    ErrorKind kind = piece->system_failed ? ERROR_SYSTEM : ERROR_USAGE;
    return FAIL(error, piece->command_failed ? ERROR_COMMAND : kind, "%s", piece->problem);
}
