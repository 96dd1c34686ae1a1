/* The files are written by git running in the user's repository, with another work tree and index.
 * So filters and LFS objects apply as they do for the user. */
#include "vcs/checkout.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/git_call.h"

#include <string.h>

enum {
    SHA256_ID_LENGTH = 64
};

/* The checkout's index is whole, whatever the user's is. */
#define WHOLE "-c", "index.sparse=false", "-c", "core.sparseCheckout=false"

static int write_text(const char *git_folder, const char *name, const char *text, Error *error) {
    SCOPED_ARENA(scratch);
    const char *path = path_join(&scratch, git_folder, name);
    const char *line = text_printf(&scratch, "%s\n", text ? text : "");
    if (text_is_empty(text)) {
        return 0;
    }
    TRY(folder_create(path_parent(&scratch, path), error));
    return file_write(path, line, strlen(line), 0666, error);
}

static const char *users_file(Arena *arena, const Repo *repo, const char *name) {
    return file_read_text(arena, path_join(arena, repo->common_dir, name));
}

static const char *config_text(Arena *arena, const char *borrowed, const Code *code) {
    bool sha256 = strlen(code->snapshot) == SHA256_ID_LENGTH;
    SCOPED_BUFFER(config);
    buffer_add_text(&config, "[include]\n\tpath = \"");
    for (const char *at = borrowed; *at; at++) {
        buffer_add_text(&config, strchr("\"\\\n", *at) ? "\\" : "");
        buffer_add(&config, *at == '\n' ? "n" : at, 1);
    }
    buffer_printf(&config,
                  "/config\"\n[core]\n\trepositoryFormatVersion = %d\n\tbare = false\n"
                  "\tsplitIndex = false\n\tfsmonitor =\n\thooksPath = .git/hooks\n"
                  "[gc]\n\tauto = 0%s",
                  sha256, sha256 ? "\n[extensions]\n\tobjectFormat = sha256" : "");
    return buffer_copy(arena, &config);
}

/* Only the index stays, for what it knows of the files that stay. */
static int write_git_folder(const CheckoutPart *part, const char *borrowed, const char *folder,
                            Error *error) {
    SCOPED_ARENA(scratch);
    StringList names;
    struct stat status;
    if (lstat(folder, &status) == 0 && !S_ISDIR(status.st_mode)) {
        TRY(folder_remove(folder, error));
    }
    TRY(folder_create(folder, error));
    TRY(folder_list(&scratch, folder, &names, error));
    EACH (name, &names) {
        if (!text_equal(*name, "index")) {
            TRY(folder_remove(path_join(&scratch, folder, *name), error));
        }
    }
    TRY(folder_create(path_join(&scratch, folder, "refs"), error));
    const char *const files[][2] = {
        {"objects/info/alternates", path_join(&scratch, borrowed, "objects")},
        {"config", config_text(&scratch, borrowed, &part->code)},
        {"info/attributes", users_file(&scratch, part->repo, "info/attributes")},
        {"info/exclude", users_file(&scratch, part->repo, "info/exclude")},
        {"shallow", users_file(&scratch, part->repo, "shallow")},
        {"packed-refs", part->tags},
        {"HEAD", part->code.commit ? part->code.commit : "ref: refs/heads/main"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        TRY(write_text(folder, files[i][0], files[i][1], error));
    }
    return 0;
}

static GitCall call_in(Arena *arena, const CheckoutPart *part, const char *top) {
    const char *folder = path_join(arena, top, part->prefix);
    return (GitCall){
        .index = path_join(arena, folder, ".git/index"), .work_tree = folder, .writes = true};
}

static StringList paths_of_part(Arena *arena, const Checkout *checkout, size_t place,
                                const Map *chosen) {
    StringList paths = {0};
    EACH (file, &checkout->files) {
        if (file->part == place && file->id && map_find(chosen, file->path, NULL)) {
            LIST_ADD(arena, &paths, file->path + strlen(checkout->parts.items[place].prefix));
        }
    }
    return paths;
}

static int write_files(const Checkout *checkout, size_t place, const CheckoutOrder *order,
                       Error *error) {
    SCOPED_ARENA(scratch);
    const CheckoutPart *part = &checkout->parts.items[place];
    StringList absent = paths_of_part(&scratch, checkout, place, order->absent);
    StringList wanted = paths_of_part(&scratch, checkout, place, &order->paths);
    GitCall call = call_in(&scratch, part, order->top);
    call.words =
        WORDS(WHOLE, "read-tree", "--reset", "--no-recurse-submodules", part->code.snapshot);
    TRY(repo_git(part->repo, call, error));
    call.words = WORDS(WHOLE, "update-index", "--skip-worktree", "-z", "--stdin");
    call.input = &absent;
    if (absent.count > 0) {
        TRY(repo_git(part->repo, call, error));
    }
    call.words = WORDS(WHOLE, "checkout-index", "--force", "--index", "-z", "--stdin");
    call.input = &wanted;
    return wanted.count > 0 ? repo_git(part->repo, call, error) : 0;
}

static int explain_missing_files(const Code *code, Error *error) {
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

static int write_part(const Checkout *checkout, size_t place, const CheckoutOrder *order,
                      Error *error) {
    SCOPED_ARENA(scratch);
    const CheckoutPart *part = &checkout->parts.items[place];
    const char *borrowed = part->repo->common_dir;
    const char *below = path_inside(checkout->parts.items[0].repo->work_tree, borrowed);
    borrowed = below && order->origin ? path_join(&scratch, order->origin, below) : borrowed;
    const char *index = call_in(&scratch, part, order->top).index;
    TRY(write_git_folder(part, borrowed, path_parent(&scratch, index), error));
    bool had_index = file_exists(index);
    if (write_files(checkout, place, order, error) == 0) {
        return 0;
    }
    /* A command may have damaged the index. */
    if (had_index && folder_remove(index, error) == 0 &&
        write_files(checkout, place, order, error) == 0) {
        return 0;
    }
    return explain_missing_files(&part->code, error);
}

int checkout_write(const Checkout *checkout, const CheckoutOrder *order, Error *error) {
    SCOPED_ARENA(scratch);
    for (size_t i = 0; i < checkout->parts.count; i++) {
        if (write_part(checkout, i, order, error) < 0) {
            if (i > 0) {
                error_add_context(error, "submodule %s", checkout->parts.items[i].prefix);
            }
            return FAIL_CONTEXT(error, "cannot check out %s",
                                code_describe(&scratch, &checkout->code));
        }
    }
    return 0;
}

void checkout_refresh(const Checkout *checkout, const char *top) {
    SCOPED_ARENA(scratch);
    EACH (part, &checkout->parts) {
        GitCall call = call_in(&scratch, part, top);
        call.words = WORDS(WHOLE, "update-index", "-q", "--ignore-submodules", "--refresh");
        Error ignored; /* most git commands look again by themselves */
        repo_git(part->repo, call, &ignored);
    }
}

int checkout_hash_settings(Repo *repo, Hash *hash, Error *error) {
    SCOPED_ARENA(scratch);
    int status = 0;
    const char *settings = NULL;
    GitCall call = {
        WORDS("config", "--get-regexp", "^(filter\\.|core\\.(autocrlf|eol|symlinks|attrib))"),
        .status = &status};
    TRY(repo_git_line(repo, &scratch, call, &settings, error));
    hash_add_field(hash, settings);
    hash_add_field(hash, repo->git_dir);
    hash_add_field(hash, users_file(&scratch, repo, "info/attributes"));
    return 0;
}

Digest checkout_history(const Checkout *checkout) {
    SCOPED_ARENA(scratch);
    Hash hash = hash_start();
    EACH (part, &checkout->parts) {
        hash_add_field(&hash, part->code.commit);
        hash_add_field(&hash, part->tags);
        hash_add_field(&hash, users_file(&scratch, part->repo, "shallow"));
    }
    return hash_digest(&hash);
}

StringList checkout_environment(Arena *arena) {
    return repo_locating_variables(arena);
}
