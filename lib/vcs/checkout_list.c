/* Which files a snapshot holds, through its submodules. */
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/backend.h"
#include "vcs/checkout.h"

#include <string.h>

static int list_part(Arena *arena, Checkout *checkout, CheckoutPart part, Error *error);

const CheckoutFile *checkout_find(const Checkout *checkout, const char *path) {
    size_t index = 0;
    return map_find(&checkout->index, path, &index) ? &checkout->files.items[index] : NULL;
}

int checkout_read(const Checkout *checkout, const CheckoutFile *file, Buffer *contents,
                  Error *error) {
    const char *object = strrchr(file->id, ' ') + 1;
    return repo_git(checkout->parts.items[file->part].repo,
                    (GitCall){WORDS("cat-file", "blob", object), .output = contents}, error);
}

Map checkout_git_folders(Arena *arena, const Checkout *checkout) {
    Map folders = {0};
    EACH (part, &checkout->parts) {
        map_put(arena, &folders, text_printf(arena, "%s.git", part->prefix), 0);
    }
    return folders;
}

/* The name under which the submodule is stored, which outlasts a move. A record reads
 * "submodule.NAME.path\nPATH". */
static const char *submodule_name(Arena *arena, const CheckoutPart *part, const char *path) {
    StringList records = {0};
    Error ignored; /* without a .gitmodules, the name is the path */
    GitCall call = {WORDS("config", "-z", "--blob",
                          text_printf(arena, "%s:.gitmodules", part->code.snapshot), "--list")};
    repo_git_records(part->repo, arena, call, &records, &ignored);
    const char *ending = text_printf(arena, ".path\n%s", path);
    EACH (record, &records) {
        const char *name = text_after(*record, "submodule.");
        if (name && text_ends_with(name, ending) && !strstr(name, "..")) {
            return text_copy_part(arena, name, strlen(name) - strlen(ending));
        }
    }
    return path;
}

/* NULL when the user has not initialised it. One that was moved or removed is still stored. */
static Repo *open_submodule(Arena *arena, const CheckoutPart *part, const char *path) {
    const Repo *repo = part->repo;
    const char *folder = repo->work_tree ? path_join(arena, repo->work_tree, path) : NULL;
    if (folder && file_exists(folder)) {
        return repo_open_at(folder);
    }
    return repo_open_storage(
        text_printf(arena, "%s/modules/%s", repo->git_dir, submodule_name(arena, part, path)));
}

static int read_submodule_code(Arena *arena, CheckoutPart *part, const char *commit, Error *error) {
    TRY(BACKEND(read_commit, part->repo, arena, commit, &part->code, error));
    if (!part->code.commit) {
        error_set(error, ERROR_SYSTEM, "it does not have the commit %.7s", commit);
        return FAIL_HINT(error, "run this in the submodule: git fetch origin %s", commit);
    }
    if (text_equal(part->code.subject, SNAPSHOT_SUBJECT)) {
        Code parent;
        TRY(BACKEND(read_commit, part->repo, arena, text_printf(arena, "%s^", commit), &parent,
                    error));
        part->code.commit = parent.commit;
    }
    return 0;
}

static int list_submodule(Arena *arena, Checkout *checkout, const CheckoutPart *above,
                          const char *path, const char *commit, Error *error) {
    CheckoutPart part = {open_submodule(arena, above, path),
                         text_printf(arena, "%s%s/", above->prefix, path)};
    if (!part.repo) {
        return 0;
    }
    if (read_submodule_code(arena, &part, commit, error) < 0) {
        vcs_close(&part.repo);
    } else if (list_part(arena, checkout, part, error) == 0) {
        return 0;
    }
    return FAIL_CONTEXT(error, "submodule %s", path);
}

static int mark_edits(Arena *arena, Checkout *checkout, const CheckoutPart *part, Error *error) {
    if (text_equal(part->code.commit, part->code.snapshot)) {
        return 0;
    }
    StringList records;
    GitCall call = {WORDS("diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-status",
                          part->code.snapshot, "--")};
    TRY(repo_git_records(part->repo, arena, call, &records, error));
    for (size_t i = 0, index = 0; i + 1 < records.count; i += 2) {
        if (map_find(&checkout->index,
                     text_printf(arena, "%s%s", part->prefix, records.items[i + 1]), &index)) {
            checkout->files.items[index].is_edited = true;
            checkout->files.items[index].is_added = text_equal(records.items[i], "A");
        }
    }
    return 0;
}

/* git refuses to write such a path, and we make the folders before it is asked. */
static bool leaves_its_folder(const char *path) {
    return text_is_one_of(path_name(path), WORDS("", ".", "..", ".git")) || path[0] == '/' ||
           text_starts_with(path, "../") || strstr(path, "/../");
}

/* An entry reads "MODE TYPE ID\tPATH". */
static int list_part(Arena *arena, Checkout *checkout, CheckoutPart part, Error *error) {
    size_t place = checkout->parts.count;
    LIST_ADD(arena, &checkout->parts, part);
    GitCall tags = {WORDS("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")};
    TRY(repo_git_line(part.repo, arena, tags, &checkout->parts.items[place].tags, error));
    StringList entries;
    GitCall list = {WORDS("ls-tree", "-r", "-t", "-z", "--full-tree", part.code.snapshot)};
    TRY(repo_git_records(part.repo, arena, list, &entries, error));
    EACH (entry, &entries) {
        const char *id = text_copy_part(arena, *entry, strcspn(*entry, "\t"));
        const char *path = *entry + strlen(id) + 1;
        if (leaves_its_folder(path)) {
            return FAIL(error, ERROR_SYSTEM, "it holds the invalid path %s", path);
        }
        CheckoutFile file = {text_printf(arena, "%s%s", part.prefix, path),
                             strstr(id, " blob ") ? id : NULL, place};
        map_put(arena, &checkout->index, file.path, checkout->files.count);
        LIST_ADD(arena, &checkout->files, file);
        const char *commit = text_after(id, "160000 commit ");
        if (commit) {
            TRY(list_submodule(arena, checkout, &part, path, commit, error));
        }
    }
    return mark_edits(arena, checkout, &part, error);
}

int checkout_list(Repo *repo, Arena *arena, const Code *code, Checkout *checkout, Error *error) {
    *checkout = (Checkout){*code};
    if (list_part(arena, checkout, (CheckoutPart){repo, "", *code}, error) < 0) {
        return FAIL_CONTEXT(error, "cannot check out %s", code_describe(arena, code));
    }
    return 0;
}

void checkout_close(Checkout *checkout) {
    for (size_t i = 1; i < checkout->parts.count; i++) {
        vcs_close(&checkout->parts.items[i].repo);
    }
}

bool checkouts_differ_in(const Checkout *left, const Checkout *right, const char *path) {
    const CheckoutFile *one = checkout_find(left, path);
    const CheckoutFile *other = checkout_find(right, path);
    return !text_equal(one ? one->id : NULL, other ? other->id : NULL);
}
