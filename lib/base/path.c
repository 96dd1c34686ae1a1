#include "base/path.h"

#include "base/buffer.h"
#include "base/text.h"

#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_join(Arena *arena, const char *folder, const char *name) {
    SCOPED_ARENA(scratch);
    const char *whole = name[0] == '/' ? name : text_printf(&scratch, "%s/%s", folder, name);
    bool absolute = name[0] == '/' || folder[0] == '/';
    StringList pieces = text_split(&scratch, whole, '/');
    StringList kept = {0};
    EACH (piece, &pieces) {
        bool up = text_equal(*piece, "..");
        if (up && kept.count > 0 && !text_equal(*LIST_LAST(&kept), "..")) {
            kept.count--;
        } else if (**piece && !text_equal(*piece, ".") && !(up && absolute)) {
            LIST_ADD(&scratch, &kept, *piece);
        }
    }
    const char *start = absolute ? "/" : kept.count == 0 ? "." : "";
    return text_printf(arena, "%s%s", start, strings_join(&scratch, &kept, "/"));
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_parent(Arena *arena, const char *path) {
    return path_join(arena, path, "..");
}

const char *path_inside(const char *folder, const char *path) {
    const char *rest = text_after(path, text_equal(folder, "/") ? "" : folder);
    if (!rest || (*rest && *rest != '/')) {
        return NULL;
    }
    return *rest && rest[1] ? rest + 1 : ".";
}

bool path_inside_any(const StringList *folders, const char *path) {
    EACH (folder, folders) {
        if (path_inside(*folder, path)) {
            return true;
        }
    }
    return false;
}

char *path_relative(Arena *arena, const char *folder, const char *path) {
    SCOPED_BUFFER(up);
    buffer_add_char(&up, '.');
    const char *below = NULL;
    while (!(below = path_inside(folder, path)) && folder[0] == '/' && folder[1]) {
        folder = path_parent(arena, folder);
        buffer_add_text(&up, "/..");
    }
    return path_join(arena, buffer_text(&up), below ? below : path);
}

char *path_real(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return text_copy(arena, realpath(path, resolved));
}

bool path_is_program(const char *path) {
    struct stat status;
    return access(path, X_OK) == 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

StringList path_program_candidates(Arena *arena, const char *name, const char *search_path,
                                   const char *folder) {
    search_path = strchr(name, '/') ? "."
                  : search_path     ? search_path
                                    : "/usr/local/bin:/usr/bin:/bin";
    StringList places = text_split(arena, search_path, ':');
    EACH (place, &places) {
        *place = path_join(arena, path_join(arena, folder, *place), name);
    }
    return places;
}

const char *path_find_program(Arena *arena, const char *name, const char *search_path,
                              const char *folder) {
    StringList candidates = path_program_candidates(arena, name, search_path, folder);
    EACH (candidate, &candidates) {
        if (path_is_program(*candidate)) {
            return *candidate;
        }
    }
    return NULL;
}

static char *user_folder(Arena *arena, const char *variable, const char *below_home) {
    const char *chosen = getenv(variable);
    if (chosen && chosen[0] == '/') {
        return path_join(arena, chosen, "benchbook");
    }
    const char *home = getenv("HOME");
    if (!home || home[0] != '/') {
        const struct passwd *user = getpwuid(getuid());
        home = user ? user->pw_dir : NULL;
    }
    return home ? path_join(arena, path_join(arena, home, below_home), "benchbook") : NULL;
}

static bool belongs_to_sudo_caller(Arena *arena, const char *path) {
    const char *caller = getenv("SUDO_UID");
    if (!caller || geteuid() != 0) {
        return false;
    }
    struct stat status = {0};
    while (stat(path, &status) < 0 && path[1]) {
        path = path_parent(arena, path);
    }
    return status.st_uid != 0 && status.st_uid == strtoul(caller, NULL, 10);
}

/* `sudo -E` keeps the caller's home, where root's builds could never be removed again. */
char *path_cache_folder(Arena *arena) {
    char *folder = user_folder(arena, "XDG_CACHE_HOME", ".cache");
    if (folder && belongs_to_sudo_caller(arena, folder)) {
        const struct passwd *root = getpwuid(0);
        return root ? path_join(arena, root->pw_dir, ".cache/benchbook") : NULL;
    }
    return folder;
}

char *path_state_folder(Arena *arena) {
    return user_folder(arena, "XDG_STATE_HOME", ".local/state");
}

const char *path_temporary_folder(void) {
    const char *chosen = getenv("TMPDIR");
    struct stat status;
    bool usable =
        chosen && chosen[0] == '/' && stat(chosen, &status) == 0 && S_ISDIR(status.st_mode);
    return usable ? chosen : "/tmp";
}
