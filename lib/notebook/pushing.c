#include "notebook/pushing.h"

#include "db/runs.h"
#include "notebook/export_pieces.h"
#include "notebook/pushed_code.h"

#include <string.h>

typedef struct {
    Sharing sharing;
    Push *push;
    Outgoing outgoing;
    RecordSink sink; /* through `outgoing` to `take` */
    ExportPieces pieces;
    SharedList sent; /* what the remote will have once the records arrive */
    PushedCode code;

    Map places; /* of each snapshot to send, in the two lists */
    StringList snapshots;
    StringList their_commits;
    /* Of the patch in hand: what the remote's copy lacks, or NULL; and what ours does. */
    const char *withheld_before;
    const char *withheld;
    size_t missing_patches;
} Pusher;

static void pusher_close(Pusher *pusher) {
    export_pieces_remove(&pusher->pieces);
}

static void want_snapshot(Pusher *pusher, const char *snapshot) {
    Arena *arena = pusher->pieces.arena;
    if (!map_find(&pusher->places, snapshot, NULL)) {
        map_put(arena, &pusher->places, snapshot, pusher->snapshots.count);
        LIST_ADD(arena, &pusher->snapshots, text_copy(arena, snapshot));
        LIST_ADD(arena, &pusher->their_commits, NULL);
    }
}

static int take_run(Pusher *pusher, const Record *run, Error *error) {
    const char *snapshot = record_value(run, "snapshot").text;
    const char *commit = record_value(run, "git_commit").text;
    const char *withheld = "";
    if (snapshot && !text_equal(snapshot, commit)) {
        TRY(sharing_find(&pusher->sharing, SHARED_PATCH, snapshot, &withheld, error));
    }
    if (!text_equal(withheld, "")) {
        want_snapshot(pusher, snapshot);
    }
    return pushed_code_want_commit(&pusher->code, commit, error);
}

static int take_patch(Pusher *pusher, const Record *record, Error *error) {
    Arena *arena = pusher->pieces.arena;
    Value patch = record_value(record, "patch");
    StringList names = {0};
    patch_find_withheld(arena, patch.text, &names);
    pusher->withheld = strings_join(arena, &names, "\n");
    if (text_equal(pusher->withheld, pusher->withheld_before)) {
        return 0;
    }
    if (patch.length > EXPORT_LONGEST_PATCH) {
        pusher->missing_patches++;
        return 0;
    }
    pusher->push->snapshots++;
    return export_pieces_add(&pusher->pieces, record, error);
}

/* Gets each record as it may leave. */
static int take(void *context, const Record *record, Error *error) {
    Pusher *pusher = context;
    if (text_equal(record->type, "patch")) {
        return take_patch(pusher, record, error);
    }
    if (text_equal(record->type, "run")) {
        TRY(take_run(pusher, record, error));
    } else if (text_equal(record->type, "experiment")) {
        TRY(pushed_code_want_commit(&pusher->code, record_value(record, "before_commit").text,
                                    error));
    }
    return export_pieces_add(&pusher->pieces, record, error);
}

/* A patch that went without some files goes again when one of them may follow. */
static int want_fuller_patches(Pusher *pusher, Error *error) {
    SCOPED_ARENA(scratch);
    SharedList partial;
    TRY(db_list_partly_shared(pusher->sharing.project->notebook, &scratch, pusher->sharing.known_id,
                              SHARED_PATCH, &partial, error));
    EACH (patch, &partial) {
        StringList names = text_split(&scratch, patch->state, '\n');
        EACH (name, &names) {
            if (pusher->outgoing.with_untracked || outgoing_tracks(&pusher->outgoing, *name)) {
                want_snapshot(pusher, patch->item.text);
            }
        }
    }
    return 0;
}

static int learn_of_snapshot(void *context, const Record *run, Error *error) {
    (void)error;
    Pusher *pusher = context;
    size_t place = 0;
    outgoing_note_run(&pusher->outgoing, run);
    if (map_find(&pusher->places, record_value(run, "snapshot").text, &place) &&
        !pusher->their_commits.items[place]) {
        pusher->their_commits.items[place] =
            text_copy(pusher->pieces.arena, record_value(run, "git_commit").text);
    }
    return 0;
}

static int send_snapshot(Pusher *pusher, const char *snapshot, const char *commit, Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(diff);
    Project *project = pusher->sharing.project;
    bool is_here = vcs_diff(project->repo, commit, snapshot, &diff, IGNORED_ERROR) == 0;
    Value patch = {VALUE_TEXT, .text = buffer_text(&diff), .length = diff.length};
    if (!is_here) {
        TRY(db_load_patch(project->notebook, &scratch, snapshot, &patch.text, error));
        patch = value_text(patch.text);
    }
    if (!patch.text) {
        pusher->missing_patches++;
        return 0;
    }
    TRY(sharing_find(&pusher->sharing, SHARED_PATCH, snapshot, &pusher->withheld_before, error));
    Entry entries[] = {{"snapshot", value_text(snapshot)}, {"patch", patch}};
    TRY(pusher->sink.take(pusher->sink.context, &(Record){"patch", {entries, COUNT_OF(entries)}},
                          error));
    LIST_ADD(project->arena, &pusher->sent,
             (Shared){SHARED_PATCH, value_text(snapshot), pusher->withheld});
    /* Only a patch made here is known to show all that the snapshot holds. */
    if (is_here && commit && !*pusher->withheld) {
        TRY(pushed_code_want_snapshot(&pusher->code, snapshot, commit, error));
    }
    return 0;
}

static void count(Pusher *pusher) {
    Push *push = pusher->push;
    EACH (record, &pusher->sent) {
        if (!record->uid || text_equal(record->type, "session")) {
            continue;
        }
        size_t *total = record->is_update                        ? &push->updated
                        : text_equal(record->type, "run")        ? &push->runs
                        : text_equal(record->type, "experiment") ? &push->experiments
                        : text_equal(record->type, "note")       ? &push->notes
                                                                 : &push->others;
        ++*total;
    }
}

static int write_records(Pusher *pusher, Error *error) {
    Project *project = pusher->sharing.project;
    Notebook *notebook = project->notebook;
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(db_list_unshared(notebook, project->arena, pusher->sharing.known_id, &pusher->sent, error));
    TRY(db_export_listed(notebook, &pusher->sent, &pusher->sink, error));
    TRY(want_fuller_patches(pusher, error));
    if (pusher->snapshots.count > 0) {
        TRY(db_export_runs_of(notebook, &pusher->snapshots,
                              &(RecordSink){learn_of_snapshot, .context = pusher}, error));
    }
    for (size_t i = 0; i < pusher->snapshots.count; i++) {
        TRY(send_snapshot(pusher, pusher->snapshots.items[i], pusher->their_commits.items[i],
                          error));
    }
    TRY(export_pieces_finish(&pusher->pieces, error));
    return db_commit(&transaction, error);
}

static int note_arrival(Pusher *pusher, const Addition *additions, Error *error) {
    Project *project = pusher->sharing.project;
    const char *tip = pusher->sharing.remote.tips[CHAIN_RECORDS];
    if (!tip || (additions[CHAIN_RECORDS].write && additions[CHAIN_RECORDS].arrived.count == 0)) {
        return 0;
    }
    const Addition *code = &additions[CHAIN_CODE];
    pushed_code_list(&pusher->code, !code->write || code->arrived.count > 0, &pusher->sent);
    for (Chain chain = 0; chain < CHAIN_COUNT; chain++) {
        EACH (batch, &additions[chain].arrived) {
            LIST_ADD(project->arena, &pusher->sent, (Shared){SHARED_BATCH, value_text(*batch), ""});
        }
    }
    if (pusher->sent.count > 0 && db_note_shared(project->notebook, &pusher->sharing.known_id, tip,
                                                 &pusher->sent, error) < 0) {
        return FAIL_CONTEXT(error, "the push arrived, but the next will send the same again");
    }
    return 0;
}

int notebook_push(Project *project, const char *named, bool with_untracked, Push *push,
                  Error *error) {
    CLEANUP(pusher_close)
    Pusher pusher = {
        .push = push, .outgoing = {project, with_untracked}, .pieces = {project->arena}};
    Remote *remote = &pusher.sharing.remote;
    TRY(sharing_start(project, named, true, &pusher.sharing, error));
    *push = (Push){remote->name};
    if (!db_exists(project->notebook)) {
        return 0;
    }
    pusher.code = (PushedCode){&pusher.sharing, &pusher.outgoing};
    pusher.sink = outgoing_sink(&pusher.outgoing, (RecordSink){take, .context = &pusher});
    TRY(write_records(&pusher, error));
    count(&pusher);

    Addition additions[CHAIN_COUNT] = {0};
    if (pusher.pieces.paths.count > 0) {
        TRY(batch_of_files(project->repo, project->arena, &pusher.pieces.paths,
                           &additions[CHAIN_RECORDS], error));
    }
    TRY(pushed_code_prepare(&pusher.code, &additions[CHAIN_CODE], &push->commits, error));
    push->has_sent = additions[CHAIN_RECORDS].write || additions[CHAIN_CODE].write;
    if (push->has_sent && remote_add(remote, additions, error) < 0) {
        note_arrival(&pusher, additions, IGNORED_ERROR);
        return -1;
    }
    outgoing_warn(&pusher.outgoing);
    pushed_code_warn(&pusher.code);
    outgoing_warn_of_missing_patches(&pusher.outgoing, pusher.missing_patches);
    return note_arrival(&pusher, additions, error);
}
