#include "vcs/remote.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "base/text.h"
#include "base/words.h"
#include "vcs/backend.h"
#include "vcs/objects.h"

#include <string.h>
#include <unistd.h>

enum {
    MOST_RACES = 1000, /* each is lost to a push that arrived */
    MOST_LOCKED_TRIES = 8,
    PAUSE_STEP_US = 40 * 1000,
    MOST_PAUSE_STEPS = 25,
    MOST_LINES_QUOTED = 6,
};

const char *const chain_refs[CHAIN_COUNT] = {"refs/benchbook/records", "refs/benchbook/code"};

static const char *without_password(Arena *arena, const char *address) {
    const char *scheme_end = strstr(address, "://");
    if (!scheme_end) {
        return address;
    }
    const char *host = scheme_end + strlen("://");
    const char *at = memrchr(host, '@', strcspn(host, "/"));
    return at ? text_printf(arena, "%.*s%s", (int)(host - address), address, at + 1) : address;
}

static int choose_default(Repo *repo, Arena *arena, const StringList *names, const char **name,
                          Error *error) {
    const char *branch = NULL;
    TRY(BACKEND(branch, repo, arena, "HEAD", &branch, error));
    *name = NULL;
    if (branch && names->count > 1) {
        int status = 0;
        GitCall call = {WORDS("config", "--get", text_printf(arena, "branch.%s.remote", branch)),
                        .status = &status};
        TRY(repo_git_line(repo, arena, call, name, error));
    }
    if (!*name || !strings_contain(names, *name)) {
        *name = names->count == 1 ? names->items[0] : "origin";
    }
    if (names->count == 0) {
        error_set(error, ERROR_USAGE, "this repository has no remote");
        return FAIL_HINT(error,
                         "add one with `git remote add origin URL`, or give a URL or a path");
    }
    if (!strings_contain(names, *name)) {
        error_set(error, ERROR_USAGE, "this branch has no remote, and none is called origin");
        return FAIL_HINT(error, "name one of: %s", strings_join(arena, names, ", "));
    }
    return 0;
}

/* What is read before a push must be read where the push goes. */
static int choose_push_address(Remote *remote, Error *error) {
    StringList to;
    const char *from = NULL;
    GitCall pushed = {WORDS("remote", "get-url", "--push", "--all", "--", remote->name)};
    GitCall fetched = {WORDS("remote", "get-url", "--", remote->name)};
    TRY(repo_git_lines(remote->repo, remote->arena, pushed, NULL, &to, error));
    TRY(repo_git_line(remote->repo, remote->arena, fetched, &from, error));
    if (to.count > 1 || (to.count == 1 && !text_equal(to.items[0], from))) {
        remote->address = to.items[0];
        remote->is_configured = false;
    }
    return 0;
}

int remote_choose(Repo *repo, Arena *arena, const char *folder, const char *named, bool to_push,
                  Remote *remote, Error *error) {
    StringList names;
    TRY(repo_git_lines(repo, arena, (GitCall){WORDS("remote")}, NULL, &names, error));
    if (!named) {
        TRY(choose_default(repo, arena, &names, &named, error));
    }
    *remote = (Remote){repo, arena, without_password(arena, named), named,
                       strings_contain(&names, named)};
    if (remote->is_configured) {
        return to_push ? choose_push_address(remote, error) : 0;
    }
    if (*named && file_exists(path_join(arena, folder, named))) {
        remote->address = path_join(arena, folder, named);
    } else if (*named == '-' || !strpbrk(named, ":/")) {
        error_set(error, ERROR_USAGE, "'%s' is not a remote of this repository", named);
        return names.count > 0
                   ? FAIL_HINT(error, "give a URL, a path, or one of: %s",
                               strings_join(arena, &names, ", "))
                   : FAIL_HINT(error, "give a URL or a path, or add it with `git remote add`");
    }
    return 0;
}

/* What git, ssh and the remote said of a failure, without git's general advice. */
static const char *cause_of(Arena *arena, const Buffer *errors) {
    StringList lines = text_split(arena, buffer_text(errors), '\n');
    StringList kept = {0};
    EACH (line, &lines) {
        const char *text = *line;
        for (const char *const *mark = WORDS("remote:", " ", "fatal: ", "error: "); *mark; mark++) {
            text = text_starts_with(text, *mark) ? text_after(text, *mark) : text;
        }
        text = text_trim(arena, text);
        if (text_starts_with(text, "Could not read from remote") && kept.count > 0) {
            break;
        }
        if (*text && !text_starts_with(text, "hint:") &&
            !text_starts_with(text, "failed to push")) {
            LIST_ADD(arena, &kept, text);
        }
    }
    kept.count = kept.count < MOST_LINES_QUOTED ? kept.count : MOST_LINES_QUOTED;
    return kept.count > 0 ? strings_join(arena, &kept, "; ") : "git gave no reason";
}

static int fail_unreachable(const Remote *remote, const char *what, const Buffer *errors,
                            Error *error) {
    if (errors->length == 0) {
        return FAIL_CONTEXT(error, "cannot %s %s", what, remote->name);
    }
    error_set(error, ERROR_SYSTEM, "cannot %s %s: %s", what, remote->name,
              cause_of(remote->arena, errors));
    return FAIL_HINT(error,
                     "nothing is lost; check the address and your access with `git ls-remote %s`, "
                     "and try again",
                     words_quote(remote->arena, remote->name));
}

int remote_look(Remote *remote, Error *error) {
    SCOPED_BUFFER(errors);
    Arena *arena = remote->arena;
    StringList refs;
    GitCall call = {WORDS("ls-remote", "--refs", "--", remote->address), .errors = &errors,
                    .is_transport = true};
    if (repo_git_lines(remote->repo, arena, call, NULL, &refs, error) < 0) {
        return fail_unreachable(remote, "reach", &errors, error);
    }
    memset(remote->tips, 0, sizeof remote->tips);
    remote->others = (StringList){0};
    EACH (ref, &refs) {
        const char *id = text_copy_part(arena, *ref, strcspn(*ref, "\t"));
        const char *name = text_after(*ref + strlen(id), "\t");
        for (Chain chain = 0; chain < CHAIN_COUNT; chain++) {
            if (text_equal(name, chain_refs[chain]) && is_object_id(id)) {
                remote->tips[chain] = id;
            }
        }
        if (name && !text_starts_with(name, "refs/benchbook/")) {
            LIST_ADD(arena, &remote->others, id);
        }
    }
    return 0;
}

/* Our copies of tips are named by their ids, so that no two commands or remotes contend for one. */
static const char *copies_of(Arena *arena, Chain chain) {
    return text_printf(arena, "refs/benchbook/shared/%s/", path_name(chain_refs[chain]));
}

static int keep_tip(const Remote *remote, Chain chain, Error *error) {
    SCOPED_ARENA(scratch);
    const char *tip = remote->tips[chain];
    const char *folder = copies_of(&scratch, chain);
    const char *name = text_printf(&scratch, "%s%s", folder, tip);
    StringList older;
    GitCall list = {WORDS("for-each-ref", "--format=%(refname)", "--merged", tip, folder)};
    TRY(repo_git_lines(remote->repo, &scratch, list, NULL, &older, error));
    StringList orders = {0};
    LIST_ADD(&scratch, &orders, text_printf(&scratch, "update %s %s", name, tip));
    EACH (ref, &older) {
        if (!text_equal(*ref, name)) {
            LIST_ADD(&scratch, &orders, text_printf(&scratch, "delete %s", *ref));
        }
    }
    return repo_update_refs(remote->repo, &orders, error);
}

int remote_fetch(Remote *remote, bool with_code, Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(errors);
    StringList copies;
    GitCall list = {WORDS("for-each-ref", "--format=%(objectname)", "refs/benchbook/shared/")};
    TRY(repo_git_lines(remote->repo, &scratch, list, NULL, &copies, error));
    bool lacks[CHAIN_COUNT];
    const char *wanted[CHAIN_COUNT] = {0};
    size_t count = 0;
    for (Chain chain = 0; chain < CHAIN_COUNT; chain++) {
        lacks[chain] = remote->tips[chain] && (with_code || chain != CHAIN_CODE) &&
                       !strings_contain(&copies, remote->tips[chain]);
        if (lacks[chain]) {
            wanted[count++] = chain_refs[chain];
        }
    }
    GitCall fetch = {WORDS("fetch", "--quiet", "--no-write-fetch-head", "--no-tags", "--no-prune",
                           "--refmap=", "--no-recurse-submodules", "--no-auto-gc",
                           "--no-write-commit-graph", "--no-filter", "--", remote->address,
                           wanted[0], wanted[1]),
                     .writes = true, .errors = &errors, .is_transport = true};
    if (count > 0 && repo_git(remote->repo, fetch, error) < 0) {
        return fail_unreachable(remote, "fetch from", &errors, error);
    }
    for (Chain chain = 0; chain < CHAIN_COUNT; chain++) {
        if (lacks[chain] && keep_tip(remote, chain, error) < 0) {
            return FAIL_CONTEXT(error, "cannot use %s of %s", chain_refs[chain], remote->name);
        }
    }
    return 0;
}

bool vcs_leads_to(Repo *repo, const char *tip, const char *commit) {
    int status = 1;
    GitCall call = {WORDS("merge-base", "--is-ancestor", commit, tip), .status = &status};
    return tip && is_object_id(tip) && is_object_id(commit) &&
           (text_equal(tip, commit) || (repo_git(repo, call, IGNORED_ERROR) == 0 && status == 0));
}

/* One try at a push. */
typedef struct {
    StringList commits[CHAIN_COUNT]; /* empty for a chain that needs nothing */
    const char *refusal;             /* NULL when all arrived */
} PushAttempt;

/* Lines read "FLAG\tFROM:TO\tSUMMARY". */
static int read_outcome(Remote *remote, const StringList *lines, PushAttempt *attempt,
                        Addition *additions, Error *error) {
    for (Chain chain = 0; chain < CHAIN_COUNT; chain++) {
        const char *target = text_printf(remote->arena, ":%s\t", chain_refs[chain]);
        const StringList *commits = &attempt->commits[chain];
        EACH (line, lines) {
            const char *found = strstr(*line, target);
            if (found && **line == '!') {
                attempt->refusal = found + strlen(target);
            } else if (found && commits->count > 0) {
                additions[chain].arrived = *commits;
                remote->tips[chain] = *LIST_LAST(commits);
                TRY(keep_tip(remote, chain, error));
            }
        }
    }
    return 0;
}

static bool is_pending(const Addition *addition) {
    return addition->write && addition->arrived.count == 0;
}

static int try_push(Remote *remote, Addition *additions, PushAttempt *attempt, Error *error) {
    SCOPED_BUFFER(errors);
    Arena *arena = remote->arena;
    const char *refspecs[CHAIN_COUNT] = {0};
    size_t count = 0;
    for (Chain chain = 0; chain < CHAIN_COUNT; chain++) {
        if (is_pending(&additions[chain])) {
            StringList *commits = &attempt->commits[chain];
            TRY(additions[chain].write(additions[chain].context, remote->tips[chain], commits,
                                       error));
            refspecs[count++] = text_printf(arena, "%s:%s", *LIST_LAST(commits), chain_refs[chain]);
        }
    }
    int status = 0;
    StringList lines;
    /* A mirror would take no refspec. */
    const char *mirror = remote->is_configured && !strchr(remote->name, '=') ? remote->name : "x";
    GitCall push = {WORDS("-c", text_printf(arena, "remote.%s.mirror=false", mirror), "push",
                          "--porcelain", "--no-verify", "--no-follow-tags",
                          "--recurse-submodules=no", "--", remote->address, refspecs[0],
                          refspecs[1]),
                    .status = &status, .errors = &errors, .is_transport = true};
    if (repo_git_lines(remote->repo, arena, push, NULL, &lines, error) < 0) {
        return fail_unreachable(remote, "push to", &errors, error);
    }
    TRY(read_outcome(remote, &lines, attempt, additions, error));
    if (is_pending(&additions[CHAIN_RECORDS]) || is_pending(&additions[CHAIN_CODE])) {
        const char *cause = cause_of(arena, &errors);
        attempt->refusal = !attempt->refusal ? cause
                           : text_starts_with(cause, "git gave")
                               ? attempt->refusal
                               : text_printf(arena, "%s: %s", attempt->refusal, cause);
    }
    return 0;
}

/* Fetches what others have pushed meanwhile. */
static int catch_up(Remote *remote, const Addition *additions, bool *has_moved, Error *error) {
    Remote before = *remote;
    TRY(remote_look(remote, error));
    TRY(remote_fetch(remote, is_pending(&additions[CHAIN_CODE]), error));
    for (Chain chain = 0; chain < CHAIN_COUNT; chain++) {
        const char *old = before.tips[chain];
        if (!is_pending(&additions[chain])) {
            remote->tips[chain] = old;
        } else if (old && !vcs_leads_to(remote->repo, remote->tips[chain], old)) {
            error_set(error, ERROR_SYSTEM, "%s of %s was replaced during the push",
                      chain_refs[chain], remote->name);
            return FAIL_HINT(error, "nothing is lost; push again");
        }
        *has_moved = *has_moved || !text_equal(old, remote->tips[chain]);
    }
    return 0;
}

int remote_add(Remote *remote, Addition additions[CHAIN_COUNT], Error *error) {
    int locked_tries = 0;
    for (unsigned races = 1;; races++) {
        PushAttempt attempt = {0};
        TRY(try_push(remote, additions, &attempt, error));
        if (!attempt.refusal) {
            return 0;
        }
        /* At random, so that those who lost do not meet again. */
        unsigned steps = races < MOST_PAUSE_STEPS ? races : MOST_PAUSE_STEPS;
        usleep((useconds_t)(random_entropy() % ((uint64_t)steps * PAUSE_STEP_US)));
        bool has_moved = false;
        TRY(catch_up(remote, additions, &has_moved, error));
        /* The push that holds a lock may not have ended yet. */
        bool may_pass = has_moved || (strstr(attempt.refusal, "cannot lock") &&
                                      ++locked_tries < MOST_LOCKED_TRIES);
        if (!may_pass || races == MOST_RACES) {
            error_set(error, ERROR_SYSTEM, "%s did not take the push: %s", remote->name,
                      attempt.refusal);
            return FAIL_HINT(error,
                             "nothing is lost; you need the right to write refs/benchbook/ there. "
                             "Else name another remote, or send a file from `benchbook export`");
        }
    }
}
