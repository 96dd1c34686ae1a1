#include "vcs/selection.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_FILE_BYTES = 1 << 20,
    MOST_TOTAL_BYTES = 16 << 20,
    MOST_FILES = 1000,
    NAMED_IN_REMARK = 5,
    HEAD_BYTES = 72,
};

static const char *const fate_phrases[FATE_UNWANTED] = {
    [FATE_TAKEN] = "untracked files taken",
    [FATE_TOO_LARGE] = "left out, over 1 MiB",
    [FATE_TOO_MANY] = "left out, past 1,000 untracked files or 16 MiB",
    [FATE_PRIVATE] = "left out, may hold secrets",
    [FATE_REPOSITORY] = "left out, a repository of its own",
    [FATE_UNREADABLE] = "left out, unreadable",
    [FATE_COMPILED] = "left out, compiled or in a build folder",
};

typedef struct {
    unsigned char bytes[HEAD_BYTES];
} FileHead;

/* Zeros past the end of the file, and for all but a readable regular file. */
static FileHead read_head(const char *path) {
    FileHead head = {{0}};
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        SCOPED_FD int fd = open(path, O_RDONLY | O_CLOEXEC);
        fd_read(fd, head.bytes, sizeof head.bytes);
    }
    return head;
}

bool vcs_file_is_compiled(const char *path) {
    static const char *const magics[] = {
        "\177ELF",
        "!<ar",
        "!<th", /* archives, full and thin */
        "\xca\xfe\xba\xbe",
        "\xcf\xfa\xed\xfe", /* Java classes and Mach-O */
        "\0asm",
        "BC\xc0\xde",
        "gpch",
        "CPCH",
    };
    FileHead head = read_head(path);
    for (size_t i = 0; i < COUNT_OF(magics); i++) {
        if (memcmp(head.bytes, magics[i], 4) == 0) {
            return true;
        }
    }
    return (text_ends_with(path, ".pyc") && memcmp(head.bytes + 2, "\r\n", 2) == 0) ||
           (text_ends_with(path, ".jar") && memcmp(head.bytes, "PK", 2) == 0) ||
           memcmp(head.bytes, "MZ\x90", 4) == 0;
}

static bool is_notebook(const char *path) {
    FileHead head = read_head(path);
    return memcmp(head.bytes, "SQLite format 3", 16) == 0 &&
           memcmp(head.bytes + 68, "BNCH", 4) == 0;
}

/* Side files and folders are named after their notebook, as in "notebook.db-journal". */
static bool belongs_to_notebook(const char *top, const char *path) {
    SCOPED_ARENA(scratch);
    char *whole = text_printf(&scratch, "%s/%s", top, path);
    if (strstr(whole + strlen(top), "/.benchbook/") || is_notebook(whole)) {
        return true;
    }
    for (char *dash = NULL; (dash = strrchr(whole + strlen(top), '-'));) {
        *dash = '\0';
        if (is_notebook(whole)) {
            return true;
        }
    }
    return false;
}

static bool may_hold_secrets(const char *path) {
    static const char *const patterns[] = {
        ".env",
        ".env.*",
        "*.pem",
        "*.key",
        "*.p12",
        "*.pfx",
        ".netrc",
        ".npmrc",
        "id_rsa",
        "id_ecdsa",
        "id_ed25519",
        ".pypirc",
        ".git-credentials",
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (fnmatch(patterns[i], path_name(path), 0) == 0) {
            return true;
        }
    }
    return false;
}

static bool lies_within(const Map *places, const char *path) {
    SCOPED_ARENA(scratch);
    char *part = text_copy(&scratch, path);
    while (!map_find(places, part, NULL)) {
        char *slash = strrchr(part, '/');
        if (!slash) {
            return false;
        }
        *slash = '\0';
    }
    return true;
}

static Fate decide(Selection *selection, const char *path) {
    SCOPED_ARENA(scratch);
    const char *whole = text_printf(&scratch, "%s/%s", selection->top, path);
    struct stat status;
    if (lies_within(&selection->left_out, path) || lstat(whole, &status) < 0) {
        return FATE_UNWANTED;
    }
    if (S_ISDIR(status.st_mode)) {
        return FATE_REPOSITORY;
    }
    if (lies_within(&selection->generated, path)) {
        return FATE_COMPILED;
    }
    if (selection->untracked[FATE_TAKEN].count == MOST_FILES) {
        return FATE_TOO_MANY;
    }
    if (belongs_to_notebook(selection->top, path)) {
        return FATE_UNWANTED;
    }
    if (selection->without_compiled && vcs_file_is_compiled(whole)) {
        return FATE_COMPILED;
    }
    if (may_hold_secrets(path)) {
        return FATE_PRIVATE;
    }
    if (!S_ISLNK(status.st_mode) && (!S_ISREG(status.st_mode) || access(whole, R_OK) < 0)) {
        return FATE_UNREADABLE;
    }
    if (status.st_size > MOST_FILE_BYTES) {
        return FATE_TOO_LARGE;
    }
    if (selection->taken_bytes + (double)status.st_size > MOST_TOTAL_BYTES) {
        return FATE_TOO_MANY;
    }
    selection->taken_bytes += (double)status.st_size;
    return FATE_TAKEN;
}

Selection selection_start(Arena *arena, const char *top, const SnapshotRules *rules) {
    Selection selection = {.arena = arena, .top = top, .without_compiled = rules->without_compiled};
    EACH (path, &rules->left_out) {
        map_put(arena, &selection.left_out, path_join(arena, ".", *path), 0);
    }
    const char *own_folders[] = {path_cache_folder(arena), path_state_folder(arena)};
    for (size_t i = 0; i < COUNT_OF(own_folders); i++) {
        const char *real = own_folders[i] ? path_real(arena, own_folders[i]) : NULL;
        if (real && path_inside(top, real)) {
            map_put(arena, &selection.left_out, path_inside(top, real), 0);
        }
    }
    return selection;
}

typedef struct {
    const char *path;
    size_t crowd; /* the untracked files in its top-level folder */
} Candidate;

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    return a->crowd != b->crowd ? (a->crowd < b->crowd ? -1 : 1) : strcmp(a->path, b->path);
}

static const char *leading_folder(Arena *arena, const char *path) {
    const char *slash = strchr(path, '/');
    return text_copy_part(arena, path, slash ? (size_t)(slash - path) : strlen(path));
}

/* Files in small company come first, so that the limits fall on a build folder or a virtualenv
 * and not on a new source file. */
static Candidate *rank(Arena *arena, const StringList *paths) {
    Map crowds = {0};
    EACH (path, paths) {
        const char *folder = leading_folder(arena, *path);
        size_t count = 0;
        map_put(arena, &crowds, folder, map_find(&crowds, folder, &count) ? count + 1 : 1);
    }
    Candidate *candidates = NEW_ARRAY(arena, Candidate, paths->count + 1);
    for (size_t i = 0; i < paths->count; i++) {
        candidates[i].path = paths->items[i];
        map_find(&crowds, leading_folder(arena, paths->items[i]), &candidates[i].crowd);
    }
    qsort(candidates, paths->count, sizeof *candidates, compare_candidates);
    return candidates;
}

/* A placeholder such as .gitkeep does not count. */
static bool holds_tracked_files(const Repo *repo, const char *folder) {
    SCOPED_ARENA(scratch);
    StringList paths;
    GitCall list = {WORDS("ls-files", "-z", "--", text_printf(&scratch, ":(literal)%s", folder))};
    if (text_equal(folder, ".") ||
        repo_git_records(repo, &scratch, list, &paths, IGNORED_ERROR) < 0) {
        return true;
    }
    EACH (path, &paths) {
        if (path_name(*path)[0] != '.') {
            return true;
        }
    }
    return false;
}

/* Such a folder names the work tree by its absolute path, so a copy of it would build that code.
 * Where it also holds source, only the tool's own files can go. */
static void note_build_folders(Selection *selection, const Repo *repo, const TreeSurvey *survey) {
    Arena *arena = selection->arena;
    const char *prefix = path_inside(selection->top, repo->work_tree);
    EACH (path, &survey->untracked) {
        if (!text_is_one_of(path_name(*path),
                            WORDS("CMakeCache.txt", "CACHEDIR.TAG", "build.ninja", "pyvenv.cfg"))) {
            continue;
        }
        const char *folder = path_parent(arena, *path);
        const char *from_top = path_join(arena, prefix, folder);
        if (!holds_tracked_files(repo, folder)) {
            map_put(arena, &selection->generated, from_top, 0);
        } else if (text_equal(path_name(*path), "CMakeCache.txt")) {
            map_put(arena, &selection->generated, path_join(arena, prefix, *path), 0);
            map_put(arena, &selection->generated, path_join(arena, from_top, "CMakeFiles"), 0);
        }
    }
}

StringList selection_choose(Selection *selection, const Repo *repo, const TreeSurvey *survey) {
    const char *work_tree = repo->work_tree;
    if (selection->without_compiled) {
        note_build_folders(selection, repo, survey);
    }
    Arena *arena = selection->arena;
    StringList chosen = {0};
    EACH (path, &survey->edited) {
        if (!is_notebook(path_join(arena, work_tree, *path))) {
            LIST_ADD(arena, &chosen, *path);
        }
    }
    const char *prefix = path_inside(selection->top, work_tree);
    const Candidate *candidates = rank(arena, &survey->untracked);
    for (size_t i = 0; i < survey->untracked.count; i++) {
        const char *from_top = path_join(arena, prefix, candidates[i].path);
        Fate fate = decide(selection, from_top);
        LIST_ADD(arena, &selection->untracked[fate], from_top);
        if (fate == FATE_TAKEN) {
            LIST_ADD(arena, &chosen, candidates[i].path);
        }
    }
    return chosen;
}

const char *selection_remark(const Selection *selection, Arena *arena) {
    StringList parts = {0};
    for (Fate fate = 0; fate < FATE_UNWANTED; fate++) {
        const StringList *paths = &selection->untracked[fate];
        if (paths->count > 0) {
            const char *names = strings_summarise(arena, paths, NAMED_IN_REMARK);
            LIST_ADD(arena, &parts, text_printf(arena, "%s: %s", fate_phrases[fate], names));
        }
    }
    return parts.count > 0 ? strings_join(arena, &parts, "; ") : NULL;
}
