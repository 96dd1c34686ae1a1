#include "vcs/build_key.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/words.h"
#include "vcs/checkout.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

/* Programs only: another file that a build names may be one that it writes, such as a log. */
static void hash_named_files(Hash *hash, const char *text) {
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
        hash_named_files(hash, usual_tools[i]);
    }
    hash_named_files(hash, getenv("CC"));
    hash_named_files(hash, getenv("CXX"));
    hash_named_files(hash, build);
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
    TRY(checkout_hash_settings(repo, &hash, error));
    key->recipe = hash_digest(&hash);
    TRY(checkout_hash_history(repo, recipe->code, &hash, error));
    key->history = hash_digest(&hash);
    return 0;
}
