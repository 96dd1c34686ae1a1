#include "vcs/shared_code.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/keeping.h"
#include "vcs/objects.h"

#include <string.h>

/* git reads all the parents and trees of the last batch at the next push, and at a user's fetch. */
enum {
    MOST_IN_BATCH = 64
};

static const char code_subject[] = "benchbook: code that was measured";

/* The commits that the remote has, as far as they are known here. */
static int list_theirs(const Remote *remote, Arena *arena, StringList *theirs, Error *error) {
    *theirs = (StringList){0};
    /* Its branches may have moved on since the last `git fetch`. */
    if (remote->is_configured && remote->others.count > 0) {
        const char *tracked = text_printf(arena, "refs/remotes/%s/", remote->name);
        GitCall call = {WORDS("for-each-ref", "--format=%(objectname)", tracked)};
        TRY(repo_git_lines(remote->repo, arena, call, NULL, theirs, error));
    }
    EACH (id, &remote->others) {
        LIST_ADD(arena, theirs, *id);
    }
    if (remote->tips[CHAIN_CODE]) {
        LIST_ADD(arena, theirs, remote->tips[CHAIN_CODE]);
    }
    return 0;
}

int remote_find_unpushed(const Remote *remote, Arena *arena, const StringList *commits,
                         Unpushed *unpushed, Error *error) {
    *unpushed = (Unpushed){.is_unrelated = true};
    StringList asked;
    TRY(list_theirs(remote, arena, &asked, error));
    size_t their_count = asked.count;
    EACH (commit, commits) {
        LIST_ADD(arena, &asked, *commit);
    }
    StringList found;
    TRY(repo_peel_all(remote->repo, arena, &asked, "commit", &found, error));
    StringList range = {0};
    for (size_t i = 0; i < asked.count; i++) {
        if (found.items[i] && i < their_count) {
            unpushed->is_unrelated = false;
            LIST_ADD(arena, &range, text_printf(arena, "^%s", found.items[i]));
        } else if (text_equal(found.items[i], asked.items[i])) {
            LIST_ADD(arena, &unpushed->present, found.items[i]);
            LIST_ADD(arena, &range, found.items[i]);
        }
    }
    if (unpushed->is_unrelated || unpushed->present.count == 0) {
        return 0;
    }
    SCOPED_BUFFER(input);
    buffer_printf(&input, "%s\n", strings_join(arena, &range, "\n"));
    StringList fields; /* of each commit: git's own heading, the id, the parents and the message */
    GitCall call = {WORDS("--no-replace-objects", "rev-list", "--topo-order", "--reverse",
                          "--format=%x00%H%x00%P%x00%B%x00", "--stdin"),
                    .raw_input = &input};
    TRY(repo_git_records(remote->repo, arena, call, &fields, error));
    for (size_t i = 0; i + 3 < fields.count; i += 4) {
        const char *parents = fields.items[i + 2];
        const char *message = fields.items[i + 3];
        LIST_ADD(arena, &unpushed->commits,
                 (UnpushedCommit){fields.items[i + 1],
                                  *parents ? text_split(arena, parents, ' ') : (StringList){0},
                                  message, text_starts_with(message, SNAPSHOT_SUBJECT)});
    }
    return 0;
}

const char *snapshot_name(Arena *arena, const char *snapshot, const char *commit) {
    return text_printf(arena, "%s.%s", snapshot, commit);
}

const char *snapshot_name_commit(const char *name) {
    const char *dot = strchr(name, '.');
    return dot ? dot + 1 : "";
}

static const char *snapshot_name_id(Arena *arena, const char *name) {
    return text_copy_part(arena, name, strcspn(name, "."));
}

/* Up to MOST_IN_BATCH items, from `start` on. */
static StringList slice(const StringList *list, size_t start) {
    size_t rest = start < list->count ? list->count - start : 0;
    return rest ? (StringList){list->items + start, rest < MOST_IN_BATCH ? rest : MOST_IN_BATCH}
                : (StringList){0};
}

typedef struct {
    Repo *repo;
    Arena *arena;
    StringList commits;
    StringList entries; /* for `git mktree` */
} Cargo;

static int write_code(void *context, const char *tip, StringList *commits, Error *error) {
    const Cargo *cargo = context;
    const char *tree = NULL;
    StringList none = {0};
    /* Or the first parents would lead on into the project's own history. */
    if (!tip) {
        TRY(repo_write_tree(cargo->repo, cargo->arena, &none, &tree, error));
        TRY(batch_write(cargo->repo, cargo->arena, NULL, tree, &none, code_subject, commits,
                        error));
    }
    for (size_t i = 0; i < cargo->commits.count || i < cargo->entries.count; i += MOST_IN_BATCH) {
        StringList entries = slice(&cargo->entries, i);
        StringList parents = slice(&cargo->commits, i);
        TRY(repo_write_tree(cargo->repo, cargo->arena, &entries, &tree, error));
        TRY(batch_write(cargo->repo, cargo->arena, tip, tree, &parents, code_subject, commits,
                        error));
    }
    return 0;
}

int batch_of_code(Repo *repo, Arena *arena, const StringList *commits, const StringList *snapshots,
                  Addition *addition, Error *error) {
    StringList ids = {0};
    EACH (name, snapshots) {
        LIST_ADD(arena, &ids, snapshot_name_id(arena, *name));
    }
    StringList trees;
    TRY(repo_peel_all(repo, arena, &ids, "tree", &trees, error));
    Cargo *cargo = NEW(arena, Cargo);
    *cargo = (Cargo){repo, arena, *commits};
    for (size_t i = 0; i < trees.count; i++) {
        if (trees.items[i]) {
            LIST_ADD(arena, &cargo->entries,
                     text_printf(arena, "040000 tree %s\t%s", trees.items[i], snapshots->items[i]));
        }
    }
    *addition = (Addition){commits->count + cargo->entries.count > 0 ? write_code : NULL, cargo};
    return 0;
}

/* Adds to `texts` the snapshots whose commit and tree are here, and to `ids` what they should be.
 */
static int describe_snapshots(Repo *repo, Arena *arena, const BatchList *batches, StringList *texts,
                              StringList *ids, Error *error) {
    StringList names = {0};
    StringList named_commits = {0};
    StringList named_trees = {0};
    EACH (batch, batches) {
        EACH (entry, &batch->entries) {
            LIST_ADD(arena, &names, entry->name);
            LIST_ADD(arena, &named_commits, snapshot_name_commit(entry->name));
            LIST_ADD(arena, &named_trees, entry->id);
        }
    }
    StringList commits;
    StringList trees;
    TRY(repo_peel_all(repo, arena, &named_commits, "commit", &commits, error));
    TRY(repo_peel_all(repo, arena, &named_trees, "tree", &trees, error));
    for (size_t i = 0; i < names.count; i++) {
        if (commits.items[i] && trees.items[i]) {
            OwnCommit snapshot = {
                trees.items[i], {&commits.items[i], 1}, SNAPSHOT_TIME, SNAPSHOT_SUBJECT};
            LIST_ADD(arena, texts, own_commit_text(arena, &snapshot));
            LIST_ADD(arena, ids, snapshot_name_id(arena, names.items[i]));
        }
    }
    return 0;
}

int batches_restore_snapshots(Repo *repo, const BatchList *batches, Error *error) {
    SCOPED_ARENA(scratch);
    StringList texts = {0};
    StringList expected = {0};
    TRY(describe_snapshots(repo, &scratch, batches, &texts, &expected, error));
    if (texts.count == 0) {
        return 0;
    }
    SCOPED_INDEX(place);
    TRY(private_index_create(&scratch, &place, error));
    StringList paths = {0};
    for (size_t i = 0; i < texts.count; i++) {
        const char *path = text_printf(&scratch, "%s/%zu", place.folder, i);
        TRY(file_write(path, texts.items[i], strlen(texts.items[i]), 0600, error));
        LIST_ADD(&scratch, &paths, path);
    }
    StringList made;
    TRY(repo_write_files(repo, &scratch, &paths, "commit", &made, error));
    StringList true_ones = {0};
    Map seen = {0};
    for (size_t i = 0; i < made.count; i++) {
        if (text_equal(made.items[i], expected.items[i]) && !map_find(&seen, made.items[i], NULL)) {
            map_put(&scratch, &seen, made.items[i], 0);
            LIST_ADD(&scratch, &true_ones, made.items[i]);
        }
    }
    return repo_keep_all(repo, &true_ones, error);
}
