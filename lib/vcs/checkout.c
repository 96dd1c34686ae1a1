/* The files are written by git running in the user's repository, with another work tree and index.
 * So filters, LFS objects and sparse patterns apply as they do for the user. */
#include "vcs/checkout.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/backend.h"

#include <fcntl.h>
#include <string.h>
#include <time.h>

enum {
    HOUR = 3600,
    SHA256_ID_LENGTH = 64,
};

static int write_text(const char *root, const char *name, const char *text, Error *error) {
    SCOPED_ARENA(scratch);
    const char *path = text_printf(&scratch, "%s/.git/%s", root, name);
    TRY(folder_create(path_parent(&scratch, path), error));
    return file_write(path, text, strlen(text), 0666, error);
}

static int borrow_file(const Repo *repo, const char *root, const char *name, Error *error) {
    SCOPED_ARENA(scratch);
    const char *text = file_read_text(&scratch, path_join(&scratch, repo->common_dir, name));
    return text_is_empty(text)
               ? folder_remove(text_printf(&scratch, "%s/.git/%s", root, name), error)
               : write_text(root, name, text_printf(&scratch, "%s\n", text), error);
}

static int write_config(const Repo *repo, const Code *code, const char *root, Error *error) {
    bool sha256 = strlen(code->snapshot) == SHA256_ID_LENGTH;
    SCOPED_BUFFER(config);
    buffer_add_text(&config, "[include]\n\tpath = \"");
    for (const char *at = repo->common_dir; *at; at++) {
        buffer_add_text(&config, strchr("\"\\\n", *at) ? "\\" : "");
        buffer_add(&config, *at == '\n' ? "n" : at, 1);
    }
    /* A restored copy has new inodes and change times, which must not make it look edited. */
    buffer_printf(&config,
                  "/config\"\n[core]\n\trepositoryFormatVersion = %d\n\tbare = false\n"
                  "\tcheckStat = minimal\n\ttrustCtime = false\n\tsplitIndex = false\n"
                  "\tfsmonitor =\n\thooksPath = .git/hooks\n[gc]\n\tauto = 0\n%s",
                  sha256, sha256 ? "[extensions]\n\tobjectFormat = sha256\n" : "");
    return write_text(root, "config", config.data, error);
}

static int list_tags(const Repo *repo, Buffer *tags, Error *error) {
    GitCall call = {WORDS("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"),
                    .output = tags};
    return repo_git(repo, call, error);
}

int checkout_set_history(Repo *repo, const Code *code, const char *root, Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(tags);
    TRY(list_tags(repo, &tags, error));
    TRY(write_text(root, "packed-refs", buffer_text(&tags), error));
    TRY(borrow_file(repo, root, "shallow", error));
    const char *head = code->commit ? code->commit : "ref: refs/heads/main";
    return write_text(root, "HEAD", text_printf(&scratch, "%s\n", head), error);
}

static int write_git_folder(Repo *repo, const Code *code, const char *root, Error *error) {
    SCOPED_ARENA(scratch);
    const char *objects = text_printf(&scratch, "%s/objects\n", repo->common_dir);
    TRY(folder_create(path_join(&scratch, root, ".git/refs"), error));
    TRY(write_text(root, "objects/info/alternates", objects, error));
    TRY(write_config(repo, code, root, error));
    TRY(borrow_file(repo, root, "info/attributes", error));
    return checkout_set_history(repo, code, root, error);
}

static int write_files(const Repo *repo, const Code *code, const char *root, Error *error) {
    SCOPED_ARENA(scratch);
    GitCall call = {WORDS("-c", "index.sparse=false", "read-tree", "--reset", "-u",
                          "--no-recurse-submodules", code->snapshot),
                    .index = path_join(&scratch, root, ".git/index"), .work_tree = root};
    if (repo_git(repo, call, error) == 0) {
        return 0;
    }
    const char *commit = code->commit ? code->commit : code->snapshot;
    if (strstr(error->message, "lfs")) {
        error_set_hint(error, "benchbook never downloads; run: git lfs fetch origin %s", commit);
    } else if (!error->hint[0]) {
        error_set_hint(error,
                       "benchbook never downloads; in a partial clone, get the files with: "
                       "git archive %s >/dev/null",
                       commit);
    }
    return -1;
}

static void set_time(const char *root, const char *path, struct timespec time) {
    SCOPED_ARENA(scratch);
    utimensat(AT_FDCWD, path_join(&scratch, root, path), (struct timespec[]){time, time},
              AT_SYMLINK_NOFOLLOW);
}

static struct timespec hours_ago(time_t hours) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec -= hours * HOUR;
    return time;
}

/* A snapshot may hold old build products. So that make renews them, edited files are the newest,
 * and files that the commit does not track are older than those it does. */
static int date_edits(const Repo *repo, Arena *arena, const Code *code, const char *root,
                      StringList *added, Error *error) {
    if (text_equal(code->commit, code->snapshot)) {
        return 0;
    }
    StringList records;
    GitCall call = {WORDS("diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-status",
                          code->snapshot, "--")};
    TRY(repo_git_records(repo, arena, call, &records, error));
    struct timespec now = hours_ago(0);
    struct timespec earlier = hours_ago(1);
    for (size_t i = 0; i + 1 < records.count; i += 2) {
        bool is_new = text_equal(records.items[i], "A");
        set_time(root, records.items[i + 1], is_new ? earlier : now);
        if (is_new) {
            LIST_ADD(arena, added, path_join(arena, root, records.items[i + 1]));
        }
    }
    return 0;
}

/* NULL when the user has not initialised it. One that has since been removed is still stored. */
static Repo *open_submodule(const Repo *repo, const char *path) {
    SCOPED_ARENA(scratch);
    const char *folder = repo->work_tree ? path_join(&scratch, repo->work_tree, path) : NULL;
    return folder && file_exists(folder)
               ? repo_open_at(folder)
               : repo_open_storage(text_printf(&scratch, "%s/modules/%s", repo->git_dir, path));
}

static int check_out(Repo *repo, Arena *arena, const Code *code, const char *root,
                     StringList *added, Error *error);

static int check_out_submodule(Repo *submodule, Arena *arena, const char *commit, const char *root,
                               StringList *added, Error *error) {
    Code code;
    TRY(BACKEND(read_commit, submodule, arena, commit, &code, error));
    if (!code.commit) {
        error_set(error, ERROR_SYSTEM, "it does not have the commit %.7s", commit);
        return FAIL_HINT(error, "run this in the submodule: git fetch origin %s", commit);
    }
    if (text_equal(code.subject, SNAPSHOT_SUBJECT)) {
        Code parent;
        TRY(BACKEND(read_commit, submodule, arena, text_printf(arena, "%s^", commit), &parent,
                    error));
        code.commit = parent.commit;
    }
    return check_out(submodule, arena, &code, root, added, error);
}

/* An entry reads "MODE TYPE ID\tPATH". */
static int finish_entry(const Repo *repo, Arena *arena, const char *entry, const char *root,
                        StringList *added, Error *error) {
    SCOPED_ARENA(scratch);
    const char *path = entry + strcspn(entry, "\t") + 1;
    const char *whole = text_printf(&scratch, "%s/%s", root, path);
    const char *id = text_after(entry, "160000 commit ");
    if (!id && vcs_file_is_compiled(whole)) {
        set_time(root, path, hours_ago(2));
    }
    SCOPED_REPO Repo *submodule = id && file_is_folder(whole) ? open_submodule(repo, path) : NULL;
    if (submodule &&
        check_out_submodule(submodule, arena, text_copy_part(&scratch, id, strcspn(id, "\t")),
                            whole, added, error) < 0) {
        return FAIL_CONTEXT(error, "submodule %s", path);
    }
    return 0;
}

static int check_out(Repo *repo, Arena *arena, const Code *code, const char *root,
                     StringList *added, Error *error) {
    SCOPED_ARENA(scratch);
    TRY(write_git_folder(repo, code, root, error));
    TRY(write_files(repo, code, root, error));
    TRY(date_edits(repo, arena, code, root, added, error));
    StringList entries;
    GitCall list = {WORDS("ls-tree", "-r", "-z", "--full-tree", code->snapshot)};
    TRY(repo_git_records(repo, &scratch, list, &entries, error));
    EACH (entry, &entries) {
        TRY(finish_entry(repo, arena, *entry, root, added, error));
    }
    return 0;
}

int checkout_create(Repo *repo, Arena *arena, const Code *code, const char *root, StringList *added,
                    Error *error) {
    *added = (StringList){0};
    if (check_out(repo, arena, code, root, added, error) < 0) {
        return FAIL_CONTEXT(error, "cannot check out %s", code_describe(arena, code));
    }
    EACH (path, added) {
        *path = path_inside(root, *path);
    }
    return 0;
}

int checkout_hash_settings(Repo *repo, Hash *hash, Error *error) {
    SCOPED_ARENA(scratch);
    int status = 0;
    const char *settings = NULL;
    GitCall call = {WORDS("config", "--get-regexp",
                          "^(filter\\.|submodule\\.|core\\.(autocrlf|eol|symlinks|sparse|attrib))"),
                    .status = &status};
    TRY(repo_git_line(repo, &scratch, call, &settings, error));
    hash_add_field(hash, settings);
    hash_add_field(hash, repo->git_dir);
    hash_add_field(
        hash, file_read_text(&scratch, path_join(&scratch, repo->git_dir, "info/sparse-checkout")));
    hash_add_field(
        hash, file_read_text(&scratch, path_join(&scratch, repo->common_dir, "info/attributes")));
    return 0;
}

int checkout_hash_history(Repo *repo, const Code *code, Hash *hash, Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(tags);
    TRY(list_tags(repo, &tags, error));
    hash_add_field(hash, code->commit);
    hash_add_field(hash, buffer_text(&tags));
    hash_add_field(hash,
                   file_read_text(&scratch, path_join(&scratch, repo->common_dir, "shallow")));
    return 0;
}
