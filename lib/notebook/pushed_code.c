#include "notebook/pushed_code.h"

#include "base/words.h"

enum {
    MOST_COMMITS_NAMED = 5
};

typedef enum {
    GOES,
    IS_UNROOTED, /* its history does not meet the remote's */
    IS_PRIVATE,
} CommitFate;

typedef struct {
    CommitFate fate;
    const char *culprit; /* the commit that is private, */
    const char *cause;   /* and why */
    bool is_counted;
} Judgement;

typedef struct {
    PushedCode *code;
    Unpushed unpushed;
    Map present;
    Map places; /* of each unpushed commit, in both lists */
    Judgement *judgements;
} Ancestry;

static void add_wanted(PushedCode *code, const char *type, const char *name, bool is_new) {
    Arena *arena = code->sharing->project->arena;
    if (!map_find(&code->names, name, NULL)) {
        map_put(arena, &code->names, name, 0);
        LIST_ADD(arena, &code->wanted, (WantedCode){type, text_copy(arena, name), is_new});
    }
}

static int want(PushedCode *code, const char *type, const char *name, Error *error) {
    const char *state = NULL;
    TRY(sharing_find(code->sharing, type, name, &state, error));
    if (!state) {
        add_wanted(code, type, name, true);
    }
    return 0;
}

int pushed_code_want_commit(PushedCode *code, const char *commit, Error *error) {
    return commit ? want(code, SHARED_COMMIT, commit, error) : 0;
}

int pushed_code_want_snapshot(PushedCode *code, const char *snapshot, const char *commit,
                              Error *error) {
    SCOPED_ARENA(scratch);
    TRY(want(code, SHARED_COMMIT, commit, error));
    return want(code, SHARED_SNAPSHOT, snapshot_name(&scratch, snapshot, commit), error);
}

static int want_what_is_owed(PushedCode *code, Error *error) {
    Project *project = code->sharing->project;
    for (const char *const *type = WORDS(SHARED_COMMIT, SHARED_SNAPSHOT); *type; type++) {
        SharedList owed;
        TRY(db_list_partly_shared(project->notebook, project->arena, code->sharing->known_id, *type,
                                  &owed, error));
        EACH (one, &owed) {
            add_wanted(code, *type, one->item.text, false);
        }
    }
    return 0;
}

static bool is_commit(const WantedCode *wanted) {
    return text_equal(wanted->type, SHARED_COMMIT);
}

static const char *commit_of(const WantedCode *wanted) {
    return is_commit(wanted) ? wanted->name : snapshot_name_commit(wanted->name);
}

/* Why the commit itself may not leave, or NULL. */
static const char *find_cause(const PushedCode *code, const UnpushedCommit *commit) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(patch);
    Project *project = code->sharing->project;
    if (commit->is_snapshot) {
        return "is a snapshot, which may hold untracked files";
    }
    if (secrets_mask_text(&scratch, &project->secrets, commit->message) != commit->message) {
        return "has a secret value in its message";
    }
    if (vcs_diff(project->repo, commit->parents.items[0], commit->id, &patch, IGNORED_ERROR) < 0) {
        return "cannot be read";
    }
    const char *path =
        outgoing_find_private(code->outgoing, &scratch, buffer_text(&patch), patch.length);
    return path ? text_printf(project->arena,
                              "holds %s, which is untracked now or may hold a secret", path)
                : NULL;
}

static Judgement judgement_of(const Ancestry *ancestry, const char *commit) {
    size_t place = 0;
    if (map_find(&ancestry->places, commit, &place)) {
        return ancestry->judgements[place];
    }
    return (Judgement){ancestry->unpushed.is_unrelated ? IS_UNROOTED : GOES};
}

static Judgement judge(const Ancestry *ancestry, const UnpushedCommit *commit) {
    const PushedCode *code = ancestry->code;
    if (commit->parents.count == 0 || !code->sharing->has_code) {
        return (Judgement){IS_UNROOTED};
    }
    EACH (parent, &commit->parents) {
        Judgement inherited = judgement_of(ancestry, *parent);
        if (inherited.fate != GOES) {
            return inherited;
        }
    }
    const char *cause = code->outgoing->with_untracked ? NULL : find_cause(code, commit);
    return (Judgement){cause ? IS_PRIVATE : GOES, commit->id, cause};
}

static int judge_ancestry(Ancestry *ancestry, Arena *arena, Error *error) {
    StringList commits = {0};
    EACH (wanted, &ancestry->code->wanted) {
        LIST_ADD(arena, &commits, commit_of(wanted));
    }
    Unpushed *unpushed = &ancestry->unpushed;
    TRY(remote_find_unpushed(&ancestry->code->sharing->remote, arena, &commits, unpushed, error));
    ancestry->present = map_of(arena, &unpushed->present);
    ancestry->judgements = NEW_ARRAY(arena, Judgement, unpushed->commits.count + 1);
    for (size_t i = 0; i < unpushed->commits.count; i++) {
        ancestry->judgements[i] = judge(ancestry, &unpushed->commits.items[i]);
        map_put(arena, &ancestry->places, unpushed->commits.items[i].id, i);
    }
    return 0;
}

static void hold(PushedCode *code, const char *commit, Judgement judgement) {
    Arena *arena = code->sharing->project->arena;
    const char *remote = words_quote(arena, code->sharing->remote.name);
    LIST_ADD(arena, &code->held, text_printf(arena, "%.7s", commit));
    if (code->reason) {
        return;
    }
    code->warning = code->sharing->has_code ? "commits-withheld" : "shallow-clone";
    if (!code->sharing->has_code) {
        code->reason = "this clone is shallow. Run `git fetch --unshallow`, and push again";
    } else if (judgement.fate == IS_UNROOTED) {
        code->reason = text_printf(arena,
                                   "%s is not known to have the start of that history. Fetch from "
                                   "it, or `git push` the branch, and push again",
                                   remote);
    } else {
        code->reason = text_printf(arena,
                                   "%.7s is not on %s, and %s. If that may leave, `git push` the "
                                   "branch or give --with-untracked",
                                   judgement.culprit, remote, judgement.cause);
    }
}

/* Children come after their parents, so one pass backwards reaches all that goes along. */
static size_t count_going(const Ancestry *ancestry, const StringList *commits) {
    size_t place = 0;
    size_t count = 0;
    EACH (commit, commits) {
        if (map_find(&ancestry->places, *commit, &place)) {
            ancestry->judgements[place].is_counted = true;
        }
    }
    for (size_t i = ancestry->unpushed.commits.count; i-- > 0;) {
        count += ancestry->judgements[i].is_counted;
        EACH (parent, &ancestry->unpushed.commits.items[i].parents) {
            if (ancestry->judgements[i].is_counted &&
                map_find(&ancestry->places, *parent, &place)) {
                ancestry->judgements[place].is_counted = true;
            }
        }
    }
    return count;
}

int pushed_code_prepare(PushedCode *code, Addition *addition, size_t *new_commits, Error *error) {
    SCOPED_ARENA(scratch);
    Project *project = code->sharing->project;
    TRY(want_what_is_owed(code, error));
    if (code->wanted.count == 0) {
        return 0;
    }
    Ancestry ancestry = {code};
    TRY(judge_ancestry(&ancestry, &scratch, error));
    StringList commits = {0};
    StringList snapshots = {0};
    EACH (wanted, &code->wanted) {
        if (!map_find(&ancestry.present, commit_of(wanted), NULL)) {
            continue;
        }
        Judgement judgement = judgement_of(&ancestry, commit_of(wanted));
        wanted->goes = judgement.fate == GOES && code->sharing->has_code;
        if (wanted->goes) {
            StringList *list = is_commit(wanted) ? &commits : &snapshots;
            LIST_ADD(project->arena, list, wanted->name);
        } else if (judgement.fate != GOES && wanted->is_new && is_commit(wanted)) {
            hold(code, wanted->name, judgement);
        }
    }
    *new_commits = count_going(&ancestry, &commits);
    return batch_of_code(project->repo, project->arena, &commits, &snapshots, addition, error);
}

void pushed_code_warn(const PushedCode *code) {
    Project *project = code->sharing->project;
    if (code->held.count > 0) {
        project_warn(project, code->warning, "the records went, but not the commit%s %s: %s",
                     text_plural(code->held.count),
                     strings_summarise(project->arena, &code->held, MOST_COMMITS_NAMED),
                     code->reason);
    }
}

void pushed_code_list(const PushedCode *code, bool has_arrived, SharedList *shared) {
    EACH (wanted, &code->wanted) {
        bool is_there = wanted->goes && has_arrived;
        if (is_there || wanted->is_new) {
            LIST_ADD(code->sharing->project->arena, shared,
                     (Shared){wanted->type, value_text(wanted->name), is_there ? "" : SHARED_OWED});
        }
    }
}
