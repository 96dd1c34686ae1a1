#include "notebook/pulling.h"

#include "base/words.h"
#include "notebook/export_file.h"
#include "notebook/remotes.h"
#include "vcs/keeping.h"
#include "vcs/shared_code.h"

typedef struct {
    Sharing sharing;
    Pull *pull;
    Merging merging;
    BatchReader reader;
    const SharedBatch *batch; /* in hand */
    Map uids;                 /* of the records that came */
    StringList patches;       /* the snapshots of those that the batch in hand has */
    SharedList shared;        /* what the remote is now known to have */
    Error refusal;            /* the first */
} Puller;

static void puller_close(Puller *puller) {
    merging_close(&puller->merging);
    batch_reader_end(&puller->reader);
}

static void note_batch(Puller *puller, const SharedBatch *batch) {
    LIST_ADD(puller->sharing.project->arena, &puller->shared,
             (Shared){SHARED_BATCH, value_text(batch->commit), ""});
}

static int list_new_batches(const Puller *puller, Chain chain, BatchList *batches, Error *error) {
    Project *project = puller->sharing.project;
    BatchList all;
    TRY(batches_list(project->repo, project->arena, puller->sharing.remote.tips[chain], &all,
                     error));
    *batches = (BatchList){0};
    EACH (batch, &all) {
        const char *state = NULL;
        TRY(sharing_find(&puller->sharing, SHARED_BATCH, batch->commit, &state, error));
        if (!state) {
            LIST_ADD(project->arena, batches, *batch);
        }
    }
    return batches_find_entries(project->repo, project->arena, batches, error);
}

static int take_code(Puller *puller, Error *error) {
    Repo *repo = puller->sharing.project->repo;
    BatchList batches;
    TRY(list_new_batches(puller, CHAIN_CODE, &batches, error));
    TRY(batches_restore_snapshots(repo, &batches, error));
    if (batches.count > 0) {
        vcs_fold_snapshots(repo, NULL);
    }
    EACH (batch, &batches) {
        note_batch(puller, batch);
    }
    return 0;
}

/* So that it is shown before it is built. */
static void note_pulled(Puller *puller, const char *code) {
    Arena *arena = puller->sharing.project->arena;
    if (code) {
        LIST_ADD(arena, &puller->shared,
                 (Shared){SHARED_PULLED, value_text(text_copy(arena, code)), ""});
    }
}

static int take_record(void *context, const Record *record, Error *error) {
    Puller *puller = context;
    Arena *arena = puller->sharing.project->arena;
    RecordSink merge = merging_sink(&puller->merging);
    TRY(merge.take(merge.context, record, error));
    const char *uid = record_value(record, "uid").text;
    if (uid) {
        map_put(arena, &puller->uids, uid, 0);
        note_pulled(puller, record_value(record, "before_commit").text);
    } else if (text_equal(record->type, "patch")) {
        LIST_ADD(arena, &puller->patches, text_copy(arena, record_value(record, "snapshot").text));
    }
    return 0;
}

static int read_batch(void *context, Error *error) {
    Puller *puller = context;
    EACH (entry, &puller->batch->entries) {
        SCOPED_SOURCE(source);
        const char *bytes = NULL;
        TRY(batch_reader_get(&puller->reader, puller->batch, entry, &bytes, error));
        TRY(source_open_memory(entry->name, bytes, entry->size, &source, error));
        if (!export_file_recognises(source)) {
            return FAIL(error, ERROR_SYSTEM, "%s is not an export", entry->name);
        }
        TRY(export_file_read(source, &(RecordSink){take_record, .context = puller}, error));
    }
    return 0;
}

/* So that no patch is sent back. Of our own, what is noted already says more. */
static int note_patches(Puller *puller, Error *error) {
    EACH (snapshot, &puller->patches) {
        const char *state = NULL;
        TRY(sharing_find(&puller->sharing, SHARED_PATCH, *snapshot, &state, error));
        if (!state) {
            LIST_ADD(puller->sharing.project->arena, &puller->shared,
                     (Shared){SHARED_PATCH, value_text(*snapshot), ""});
        }
    }
    return 0;
}

static int merge_batch(Puller *puller, const SharedBatch *batch, Error *error) {
    Error trouble = {0};
    puller->batch = batch;
    puller->patches.count = 0;
    if (db_merge_whole(puller->merging.merger, read_batch, puller, &trouble) < 0) {
        if (db_has_failed(puller->sharing.project->notebook)) {
            *error = trouble;
            return -1;
        }
        if (puller->pull->refused++ == 0) {
            error_add_context(&trouble, "%.7s", batch->commit);
            puller->refusal = trouble;
        }
        return 0;
    }
    /* What follows a refused one may refer to it, and so is read again with it. */
    if (puller->pull->refused == 0) {
        note_batch(puller, batch);
    }
    return note_patches(puller, error);
}

static const char *key_of(Arena *arena, const Shared *record) {
    return record->uid ? record->uid : text_printf(arena, "%s %s", record->type, record->item.text);
}

/* What the merge alone has made differ from our notes is as the remote has it. What was unsent
 * before stays so, and so does a note that the merge itself wrote. */
static int note_records(Puller *puller, const SharedList *unsent, Error *error) {
    SCOPED_ARENA(scratch);
    Project *project = puller->sharing.project;
    Map ours = {0};
    EACH (record, unsent) {
        map_put(&scratch, &ours, key_of(&scratch, record), 0);
    }
    SharedList differing;
    TRY(db_list_unshared(project->notebook, project->arena, puller->sharing.known_id, &differing,
                         error));
    EACH (record, &differing) {
        if (!map_find(&ours, key_of(&scratch, record), NULL) &&
            (!record->uid || map_find(&puller->uids, record->uid, NULL))) {
            LIST_ADD(project->arena, &puller->shared, *record);
        }
    }
    return 0;
}

static int take_records(Puller *puller, BatchList *batches, Error *error) {
    Project *project = puller->sharing.project;
    SharedList unsent;
    TRY(db_list_unshared(project->notebook, project->arena, puller->sharing.known_id, &unsent,
                         error));
    TRY(batch_reader_start(&puller->reader, project->repo, project->arena, batches, error));
    TRY(merging_start(project, &puller->pull->merge, &puller->merging, error));
    EACH (batch, batches) {
        TRY(merge_batch(puller, batch, error));
    }
    /* Or the next run here would test a colleague's hypothesis, and the next one close it. */
    TRY(db_merge_set_others_aside(puller->merging.merger, vcs_author(project->repo, project->arena),
                                  error));
    TRY(merging_finish(&puller->merging, error));
    StringList new_code;
    TRY(db_list_new_code(project->notebook, project->arena, puller->pull->merge.summary.first_run,
                         &new_code, error));
    EACH (code, &new_code) {
        note_pulled(puller, *code);
    }
    return note_records(puller, &unsent, error);
}

static int store(Puller *puller, BatchList *batches, Error *error) {
    Sharing *sharing = &puller->sharing;
    Notebook *notebook = sharing->project->notebook;
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    if (batches->count > 0 && take_records(puller, batches, error) < 0) {
        merging_close(&puller->merging); /* its transaction is the inner one */
        return -1;
    }
    TRY(db_note_shared(notebook, &sharing->known_id, sharing->remote.tips[CHAIN_RECORDS],
                       &puller->shared, error));
    return db_commit(&transaction, error);
}

static int fail_refused(const Puller *puller, Error *error) {
    const Pull *pull = puller->pull;
    if (pull->refused == 1) {
        error_set(error, ERROR_SYSTEM, "a push on %s was refused whole: %s", pull->remote,
                  puller->refusal.message);
    } else {
        error_set(error, ERROR_SYSTEM, "%zu pushes on %s were refused whole; the first is %s",
                  pull->refused, pull->remote, puller->refusal.message);
    }
    return FAIL_HINT(
        error,
        "all else was merged, and nothing here is lost. If a newer benchbook wrote it, "
        "upgrade benchbook. If it is damaged, run `git push %s --delete %s`; every "
        "clone's next push then sends all that it has",
        words_quote(puller->sharing.project->arena, pull->remote), chain_refs[CHAIN_RECORDS]);
}

int notebook_pull(Project *project, const char *named, Pull *pull, Error *error) {
    CLEANUP(puller_close) Puller puller = {.pull = pull};
    const Remote *remote = &puller.sharing.remote;
    *pull = (Pull){0};
    TRY(sharing_start(project, named, false, &puller.sharing, error));
    pull->remote = remote->name;
    pull->is_empty = !remote->tips[CHAIN_RECORDS];
    BatchList batches;
    TRY(list_new_batches(&puller, CHAIN_RECORDS, &batches, error));
    if (puller.sharing.has_code && !pull->is_empty) {
        TRY(take_code(&puller, error));
    }
    if (batches.count + puller.shared.count > 0) {
        TRY(store(&puller, &batches, error));
    }
    pull->is_merged = true;
    if (!puller.sharing.has_code && remote->tips[CHAIN_CODE] && pull->merge.summary.runs > 0) {
        project_warn(project, "shallow-clone",
                     "this clone is shallow, so the records came without their commits. To measure "
                     "their code again, run `git fetch --unshallow` and pull again");
    }
    return pull->refused > 0 ? fail_refused(&puller, error) : 0;
}
