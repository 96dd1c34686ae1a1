#include "workspace/build_key.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/words.h"
#include "vcs/checkout.h"
#include "vcs/git_call.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_FILES_STAMPED = 20000 /* in one folder outside the clone */
};

/* A makefile can read any variable, so all count but those that only describe the session. */
static const char *const session_variables[] = {
    "_",         "PWD",           "OLDPWD",           "SHLVL",       "TERM*",       "COLORTERM",
    "COLUMNS",   "LINES",         "NO_COLOR",         "LS_COLORS",   "PS[0-4]",     "SSH_*",
    "TMUX*",     "STY",           "WINDOW*",          "*DISPLAY",    "XAUTHORITY",  "XDG_SESSION_*",
    "DBUS_*",    "GPG_TTY",       "SESSION_MANAGER",  "VSCODE_*",    "KITTY_*",     "WEZTERM_*",
    "KONSOLE_*", "ALACRITTY_*",   "GNOME_TERMINAL_*", "WT_SESSION",  "WSL_INTEROP", "STARSHIP_*",
    "ATUIN_*",   "INVOCATION_ID", "JOURNAL_STREAM",   "BENCHBOOK_*",
};

static const char *const usual_tools[] = {
    "cc",   "c++",     "gcc",   "g++",   "clang", "clang++", "as",     "ld", "gfortran",
    "nvcc", "make",    "cmake", "ninja", "meson", "rustc",   "cargo",  "go", "javac",
    "node", "python3", "zig",   "ghc",   "ocaml", "swiftc",  "dotnet",
};

/* These change when the system's headers, libraries or compilers do. */
static const char *const system_records[] = {
    "/etc/ld.so.cache",      "/var/lib/dpkg/status",  "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/pacman/local", "/lib/apk/db/installed",
};

/* Version managers swap the compiler behind a program that stays the same. */
static const char *const records_in_home[] = {
    ".rustup/settings.toml", ".rustup/update-hashes",    ".rustup/toolchains",
    ".cargo/config.toml",    ".config/go/env",           ".pyenv/version",
    ".tool-versions",        ".config/mise/config.toml",
};

static void hash_file_identity(Hash *hash, const char *path) {
    SCOPED_ARENA(scratch);
    struct stat status;
    if (path && stat(path, &status) == 0) {
        hash_add_field(hash, text_printf(&scratch, "%s %jd %jd.%ld", path_real(&scratch, path),
                                         (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec,
                                         status.st_ctim.tv_nsec));
    }
}

static void hash_named_programs(Hash *hash, const char *text) {
    SCOPED_ARENA(scratch);
    StringList words = words_mentioned(&scratch, text ? text : "");
    EACH (word, &words) {
        const char *equals = strchr(*word, '=');
        const char *name = equals ? equals + 1 : *word;
        if (name[0] == '/' || (name[0] && !strchr(name, '/'))) {
            hash_file_identity(hash, path_find_program(&scratch, name, getenv("PATH"), "/"));
        }
    }
}

typedef struct {
    Hash *hash;
    size_t count;
} FolderStamp;

static WalkStep stamp_entry(void *context, const WalkEntry *entry, Error *error) {
    (void)error;
    FolderStamp *stamp = context;
    if (S_ISDIR(entry->status.st_mode)) {
        bool skipped = text_equal(path_name(entry->path), ".git") || access(entry->path, R_OK) < 0;
        return skipped ? WALK_SKIP : WALK_ON;
    }
    hash_file_identity(stamp->hash, entry->path);
    return ++stamp->count < MOST_FILES_STAMPED ? WALK_ON : WALK_STOP;
}

static void hash_if_outside(Hash *hash, const char *top, const char *named) {
    SCOPED_ARENA(scratch);
    const char *path = path_real(&scratch, named);
    if (!path || path_inside(top, path) || path_inside(path, top) || path_inside("/dev", path) ||
        path_inside("/proc", path) || path_inside("/sys", path)) {
        return;
    }
    Error ignored;
    if (file_is_folder(path)) {
        folder_walk(path, stamp_entry, &(FolderStamp){hash}, &ignored);
    } else {
        hash_file_identity(hash, path);
    }
}

/* Whether the text only redirects output to this word, as to a log. */
static bool is_only_written(const char *text, const char *word) {
    const char *found = strstr(text, word);
    for (const char *at = found; at; at = strstr(at + 1, word)) {
        const char *before = at;
        while (before > text && strchr(" \"'", before[-1])) {
            before--;
        }
        if (before == text || before[-1] != '>') {
            return false;
        }
    }
    return found != NULL;
}

/* Files and folders outside the clone, as in "../lib", "-I/opt/include" or "CPATH=/a:/b". */
static void hash_named_paths(Hash *hash, const char *top, const char *folder, const char *text) {
    SCOPED_ARENA(scratch);
    text = text ? text : "";
    StringList words = words_mentioned(&scratch, text);
    EACH (word, &words) {
        if (!**word || is_only_written(text, *word)) {
            continue;
        }
        char *rest = text_copy(&scratch, *word);
        for (const char *piece = NULL; (piece = strsep(&rest, "=:, "));) {
            piece += piece[0] == '-' ? strcspn(piece, "/.") : 0;
            if (piece[0] == '/' || text_starts_with(piece, "../")) {
                hash_if_outside(hash, top, path_join(&scratch, folder, piece));
            }
        }
    }
}

static void hash_outside_files(Hash *hash, const char *top, const ScratchRecipe *recipe) {
    static const char *const variables[] = {"CFLAGS",  "CXXFLAGS", "CPPFLAGS",
                                            "LDFLAGS", "CPATH",    "LIBRARY_PATH"};
    SCOPED_ARENA(scratch);
    const char *folder = path_join(&scratch, top, recipe->folder ? recipe->folder : ".");
    hash_named_paths(hash, top, folder, recipe->build);
    EACH (text, &recipe->depends) {
        hash_named_paths(hash, top, folder, *text);
    }
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        hash_named_paths(hash, top, folder, getenv(variables[i]));
    }
}

static bool variable_counts(const char *name, const char *build) {
    SCOPED_ARENA(scratch);
    for (size_t i = 0; i < COUNT_OF(session_variables); i++) {
        if (fnmatch(session_variables[i], name, 0) == 0) {
            return !text_equal(name, "PWD") && (strstr(build, text_printf(&scratch, "$%s", name)) ||
                                                strstr(build, text_printf(&scratch, "${%s", name)));
        }
    }
    return true;
}

static void hash_surroundings(Hash *hash, const char *build) {
    SCOPED_ARENA(scratch);
    StringList changes = scratch_environment(&scratch);
    StringList environment = process_environment(&scratch, &changes);
    strings_sort(&environment);
    EACH (entry, &environment) {
        if (variable_counts(text_copy_part(&scratch, *entry, strcspn(*entry, "=")), build)) {
            hash_add_field(hash, *entry);
        }
    }
    for (size_t i = 0; i < COUNT_OF(usual_tools); i++) {
        hash_named_programs(hash, usual_tools[i]);
    }
    hash_named_programs(hash, getenv("CC"));
    hash_named_programs(hash, getenv("CXX"));
    hash_named_programs(hash, build);
    for (size_t i = 0; i < COUNT_OF(system_records); i++) {
        hash_file_identity(hash, system_records[i]);
    }
    const char *home = getenv("HOME");
    for (size_t i = 0; home && i < COUNT_OF(records_in_home); i++) {
        hash_file_identity(hash, path_join(&scratch, home, records_in_home[i]));
    }
}

int build_key(Repo *repo, const ScratchRecipe *recipe, BuildKey *key, Error *error) {
    Hash hash = hash_start();
    hash_add_field(&hash, BENCHBOOK_VERSION);
    hash_add_field(&hash, recipe->code->tree ? recipe->code->tree : recipe->code->snapshot);
    hash_add_field(&hash, recipe->build);
    EACH (text, &recipe->depends) {
        hash_add_field(&hash, *text);
    }
    hash_surroundings(&hash, recipe->build ? recipe->build : "");
    if (recipe->build && repo->work_tree) {
        hash_outside_files(&hash, repo->work_tree, recipe);
    }
    TRY(checkout_hash_settings(repo, &hash, error));
    key->recipe = hash_digest(&hash);
    TRY(checkout_hash_history(repo, recipe->code, &hash, error));
    key->history = hash_digest(&hash);
    return 0;
}

StringList scratch_environment(Arena *arena) {
    return repo_locating_variables(arena);
}
