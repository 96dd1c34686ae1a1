/* Naming, keeping and comparing states of the code. */
#include "vcs/history.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"
#include "vcs/backend.h"
#include "vcs/keeping.h"
#include "vcs/objects.h"

#include <stdlib.h>
#include <string.h>

bool vcs_has_commit(Repo *repo, const char *id) {
    SCOPED_ARENA(scratch);
    Code code;
    return id && is_object_id(id) &&
           BACKEND(read_commit, repo, &scratch, id, &code, IGNORED_ERROR) == 0 && code.commit;
}

static int check_ids(const char *from, const char *to, Error *error) {
    const char *wrong = from && !is_object_id(from) ? from : to && !is_object_id(to) ? to : NULL;
    return wrong ? FAIL(error, ERROR_SYSTEM, "'%s' is not the id of a commit", wrong) : 0;
}

int vcs_keep(Repo *repo, const Code *code, Error *error) {
    if (!code->snapshot) {
        return 0;
    }
    TRY(check_ids(code->snapshot, NULL, error));
    EACH (link, &repo->unkept) {
        SCOPED_REPO Repo *submodule = repo_open_at(link->path);
        if (submodule) {
            TRY(repo_keep(submodule, link->commit, error));
        }
    }
    repo->unkept.count = 0;
    return repo_keep(repo, code->snapshot, error);
}

int vcs_make_snapshot(Repo *repo, Arena *arena, Code *code, Error *error) {
    TRY(check_ids(code->commit, code->tree, error));
    TRY(BACKEND(commit, repo, arena, code, error));
    return vcs_keep(repo, code, error);
}

static int fail_unknown(Arena *arena, const char *revision, Error *error) {
    error_set(error, ERROR_USAGE, "'%s' is not a revision in this repository", revision);
    if (strstr(revision, "..")) {
        return FAIL_HINT(error, "a merge base takes three dots, as in main...");
    }
    if (strpbrk(revision, "~^")) {
        return FAIL_HINT(error, "if the clone is shallow: git fetch --unshallow");
    }
    const char *name = text_after(revision, "origin/");
    name = name ? name : revision;
    const char *refspec =
        is_object_id(name) ? name : text_printf(arena, "%s:refs/remotes/origin/%s", name, name);
    return FAIL_HINT(error, "if it has not been fetched: git fetch origin %s",
                     words_quote(arena, refspec));
}

static int resolve_one(Repo *repo, Arena *arena, const char *revision, Code *code, Error *error) {
    if (revision[0] == '-' || revision[0] == '\0') {
        return FAIL(error, ERROR_USAGE, "'%s' is not a revision", revision);
    }
    const char *names[] = {revision, text_printf(arena, "origin/%s", revision)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (BACKEND(read_commit, repo, arena, names[i], code, error) < 0) {
            /* Such as "no upstream configured": the name is at fault if HEAD can be read. */
            bool readable = BACKEND(read_commit, repo, arena, "HEAD", code, IGNORED_ERROR) == 0;
            error->kind = readable ? ERROR_USAGE : error->kind;
            return FAIL_CONTEXT(error, "cannot resolve '%s'", revision);
        }
        if (code->commit) {
            return BACKEND(branch, repo, arena, names[i], &code->branch, error);
        }
    }
    return fail_unknown(arena, revision, error);
}

/* Whether a shallow clone ends at a commit of the range; with `since`, at one no older than that.
 */
static int find_cut(Repo *repo, const char *range, const char *since, bool *is_cut, Error *error) {
    SCOPED_ARENA(scratch);
    const char *ends = "";
    if (vcs_is_shallow(repo)) {
        const char *age = text_printf(&scratch, "--max-age=%s", since ? since : "0");
        GitCall call = {WORDS("rev-list", "--max-parents=0", age, range, "--")};
        TRY(repo_git_line(repo, &scratch, call, &ends, error));
    }
    *is_cut = *ends;
    return 0;
}

int vcs_merge_base(Repo *repo, Arena *arena, const char *one, const char *other, const char **base,
                   Error *error) {
    TRY(check_ids(one, other, error));
    int status = 0;
    GitCall call = {WORDS("merge-base", one, other), .status = &status};
    TRY(repo_git_line(repo, arena, call, base, error));
    bool is_hidden = false;
    /* A merge can lead to an old common commit by a shorter way than the one to the latest. */
    if (status == 0 && vcs_is_shallow(repo) && !text_equal(*base, one) &&
        !text_equal(*base, other)) {
        const char *dated = NULL;
        GitCall date = {WORDS("rev-list", "-1", "--timestamp", *base, "--")};
        TRY(repo_git_line(repo, arena, date, &dated, error));
        TRY(find_cut(repo, text_printf(arena, "%s...%s", one, other),
                     text_copy_part(arena, dated, strcspn(dated, " ")), &is_hidden, error));
    }
    *base = status == 0 && !is_hidden ? *base : NULL;
    return 0;
}

int vcs_count_ahead(Repo *repo, const char *one, const char *other, size_t *count, Error *error) {
    SCOPED_ARENA(scratch);
    TRY(check_ids(one, other, error));
    const char *number = NULL;
    GitCall call = {WORDS("rev-list", "--count", one, "--not", other, "--")};
    TRY(repo_git_line(repo, &scratch, call, &number, error));
    *count = strtoul(number, NULL, 10);
    return 0;
}

int vcs_place_ancestors(Repo *repo, Arena *arena, const char *commit, size_t most, Map *places,
                        Error *error) {
    TRY(check_ids(commit, NULL, error));
    StringList fields; /* of each commit: git's own heading, its id and that of its tree */
    GitCall call = {WORDS("rev-list", text_printf(arena, "--max-count=%zu", most),
                          "--format=%x00%H%x00%T%x00", commit, "--")};
    TRY(repo_git_records(repo, arena, call, &fields, error));
    for (size_t i = 0; i + 2 < fields.count; i += 3) {
        map_put(arena, places, fields.items[i + 1], i / 3);
        if (!map_find(places, fields.items[i + 2], NULL)) {
            map_put(arena, places, fields.items[i + 2], i / 3);
        }
    }
    return 0;
}

int vcs_trailers(Repo *repo, Arena *arena, const char *base, const char *head, const char *key,
                 Trailers *trailers, Error *error) {
    *trailers = (Trailers){0};
    TRY(check_ids(base, head, error));
    const char *range = text_printf(arena, "%s..%s", base, head);
    const char *format =
        text_printf(arena, "--format=%%x00%%h%%x00%%(trailers:key=%s,valueonly,unfold)%%x00", key);
    StringList fields; /* of each commit: git's own heading, the id, and a line for each value */
    GitCall call = {WORDS("rev-list", "--reverse", "--encoding=UTF-8", format, range, "--")};
    TRY(repo_git_records(repo, arena, call, &fields, error));
    for (size_t i = 0; i + 2 < fields.count; i += 3) {
        StringList lines = text_split(arena, fields.items[i + 2], '\n');
        EACH (line, &lines) {
            if (**line) {
                LIST_ADD(arena, &trailers->found, ((Trailer){fields.items[i + 1], *line}));
            }
        }
    }
    return find_cut(repo, range, NULL, &trailers->is_cut, error);
}

int vcs_read_file(Repo *repo, const char *commit, const char *path, Buffer *contents, bool *exists,
                  Error *error) {
    enum {
        MOST_LINKS = 8
    };
    SCOPED_ARENA(scratch);
    TRY(check_ids(commit, NULL, error));
    const char *place = path;
    for (int links = 0; links <= MOST_LINKS; links++) {
        const char *entry = NULL;
        GitCall list = {
            WORDS("--literal-pathspecs", "ls-tree", "--full-tree", commit, "--", place)};
        TRY(repo_git_line(repo, &scratch, list, &entry, error));
        bool is_link = text_starts_with(entry, "120000 ");
        *exists = text_starts_with(entry, "100");
        if (!*exists && !is_link) {
            return 0;
        }
        const char *id = strstr(entry, " blob ") + strlen(" blob ");
        GitCall read = {WORDS("cat-file", "blob", text_copy_part(&scratch, id, strcspn(id, "\t"))),
                        .output = contents};
        if (!is_link) {
            return repo_git(repo, read, error);
        }
        const char *target = NULL;
        TRY(repo_git_line(repo, &scratch, read, &target, error));
        int folder_length = target[0] == '/' ? 0 : (int)(path_name(place) - place);
        place = text_printf(&scratch, "%.*s%s", folder_length, place, target);
    }
    return FAIL(error, ERROR_USAGE, "%s is a loop of links in the commit %.7s", path, commit);
}

/* `A...B`, where either may be left out and is then HEAD. */
static int resolve_merge_base(Repo *repo, Arena *arena, const char *revision, const char *dots,
                              Code *code, Error *error) {
    const char *one =
        dots > revision ? text_copy_part(arena, revision, (size_t)(dots - revision)) : "HEAD";
    const char *other = dots[3] ? dots + 3 : "HEAD";
    Code ends[2];
    const char *base = NULL;
    TRY(resolve_one(repo, arena, one, &ends[0], error));
    TRY(resolve_one(repo, arena, other, &ends[1], error));
    TRY(vcs_merge_base(repo, arena, ends[0].commit, ends[1].commit, &base, error));
    if (!base && vcs_is_shallow(repo)) {
        error_set(error, ERROR_USAGE,
                  "this clone is too shallow to show the merge base of %s and %s", one, other);
        return FAIL_HINT(error, "fetch their history: git fetch --unshallow");
    }
    if (!base) {
        error_set(error, ERROR_USAGE, "%s and %s share no history, so they have no merge base", one,
                  other);
        return FAIL_HINT(error, "name the code itself, without the dots: %s",
                         words_quote(arena, one));
    }
    if (text_equal(base, ends[0].commit)) {
        *code = ends[0]; /* with its branch */
        return 0;
    }
    return BACKEND(read_commit, repo, arena, base, code, error);
}

static const char *find_dots(const char *revision) {
    /* These two search the commits' messages, which may have dots. */
    bool is_search = text_starts_with(revision, ":/") || strstr(revision, "^{/");
    return is_search ? NULL : strstr(revision, "...");
}

bool vcs_names_merge_base(const char *revision) {
    return find_dots(revision) != NULL;
}

int vcs_resolve(Repo *repo, Arena *arena, const char *revision, Code *code, Error *error) {
    const char *dots = find_dots(revision);
    return dots ? resolve_merge_base(repo, arena, revision, dots, code, error)
                : resolve_one(repo, arena, revision, code, error);
}

int vcs_see_through(Repo *repo, Arena *arena, Code *code, Error *error) {
    TRY(check_ids(code->commit, NULL, error));
    Code found = *code;
    if (!code->subject) {
        TRY(BACKEND(read_commit, repo, arena, code->commit, &found, error));
    }
    if (text_equal(found.subject, SNAPSHOT_SUBJECT)) {
        const char *parent = text_printf(arena, "%s^", code->commit);
        TRY(BACKEND(read_commit, repo, arena, parent, &found, error));
        code->commit = found.commit;
    }
    return 0;
}

int vcs_diff(Repo *repo, const char *from, const char *to, Buffer *patch, Error *error) {
    TRY(check_ids(from, to, error));
    return BACKEND(diff, repo, from, to, PATCH_TO_APPLY, patch, error);
}

int vcs_diff_to_read(Repo *repo, const char *from, const char *to, Buffer *patch, Error *error) {
    TRY(check_ids(from, to, error));
    return BACKEND(diff, repo, from, to, PATCH_TO_READ, patch, error);
}

int vcs_changed_paths(Repo *repo, Arena *arena, const char *from, const char *to, StringList *paths,
                      Error *error) {
    TRY(check_ids(from, to, error));
    return BACKEND(changed_paths, repo, arena, from, to, paths, error);
}

int vcs_apply(Repo *repo, Arena *arena, const char *commit, const char *patch, const char **tree,
              Error *error) {
    TRY(check_ids(commit, NULL, error));
    SCOPED_INDEX(index);
    TRY(private_index_create(arena, &index, error));
    const char *file = path_join(arena, index.folder, "patch");
    TRY(file_write(file, patch, strlen(patch), 0600, error));
    GitCall read = {WORDS("read-tree", commit ? commit : "--empty"), .index = index.path};
    GitCall apply = {WORDS("apply", "--cached", "--whitespace=nowarn", file), .index = index.path,
                     .writes = true};
    TRY(repo_git(repo, read, error));
    if (*patch) {
        TRY(repo_git(repo, apply, error));
    }
    GitCall write = {WORDS("write-tree"), .index = index.path, .writes = true};
    return repo_git_line(repo, arena, write, tree, error);
}
