/* With GCOV_PREFIX the counts go to our folder, each file under its own absolute path. So they
 * start from nothing, and the .gcda files of the user's own runs are neither read nor changed. */
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "import/profile.h"
#include "session/instruments/instrument.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Probe *probe;
    StringList paths;
} CountFiles;

static const char *counts_folder(const Probe *probe) {
    return path_join(probe->arena, probe->folder, "counts");
}

static int start(Probe *probe, Error *error) {
    Arena *arena = probe->arena;
    LIST_ADD(arena, &probe->environment,
             text_printf(arena, "GCOV_PREFIX=%s", counts_folder(probe)));
    LIST_ADD(arena, &probe->environment, "GCOV_PREFIX_STRIP=0");
    return folder_create(counts_folder(probe), error);
}

/* gcov wants the compiler's notes beside the counts. */
static WalkStep add_notes(void *context, const WalkEntry *entry, Error *error) {
    CountFiles *files = context;
    Arena *arena = files->probe->arena;
    if (!S_ISREG(entry->status.st_mode) || !text_ends_with(entry->path, ".gcda")) {
        return WALK_ON;
    }
    const char *notes =
        text_printf(arena, "/%.*sno", (int)strlen(entry->relative) - 2, entry->relative);
    const char *found = probe_locate(files->probe, notes);
    if (!file_exists(found)) {
        error_set(error, ERROR_USAGE, "gcov needs %s, which the compiler wrote and is gone", notes);
        error_set_hint(error, "give a build for this profile only that keeps it, with --build CMD");
        return WALK_FAILED;
    }
    LIST_ADD(arena, &files->paths, text_copy(arena, entry->path));
    const char *copy = text_printf(arena, "%s%s", counts_folder(files->probe), notes);
    return file_copy(found, copy, 0600, error) < 0 ? WALK_FAILED : WALK_ON;
}

/* After a magic number comes the compiler's version, backwards: "*22B" is GCC 12.2. */
static int compiler_version(const char *counts) {
    char head[8] = "";
    SCOPED_FD int fd = open(counts, O_RDONLY | O_CLOEXEC);
    return fd_read(fd, head, sizeof head) == sizeof head ? (head[7] - 'A') * 10 + head[6] - '0' : 0;
}

/* A gcov of another version than the compiler's complains, and then succeeds with no counts. */
static bool can_read(Arena *arena, const StringList *tool, const char *counts) {
    StringList argv = {tool->items, tool->count};
    LIST_ADD(arena, &argv, counts);
    LIST_ADD(arena, &argv, NULL);
    StringList in_english = {0};
    LIST_ADD(arena, &in_english, "LC_ALL=C");
    SCOPED_BUFFER(errors);
    int status = 0;
    Process process = {argv.items, .environment = in_english, .errors = &errors};
    return process_run(&process, &status, IGNORED_ERROR) == 0 && status == 0 &&
           !strstr(buffer_text(&errors), "version");
}

static int choose_tool(const Probe *probe, const char *counts, StringList *tool, Error *error) {
    Arena *arena = probe->arena;
    const char *const *tools[] = {
        WORDS("gcov", "--json-format"),
        WORDS(text_printf(arena, "gcov-%d", compiler_version(counts)), "--json-format"),
        WORDS("llvm-cov", "gcov", "--branch-counts", "--demangled-names"),
    };
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        *tool = (StringList){0};
        const char *program = path_find_program(arena, tools[i][0], getenv("PATH"), "/");
        LIST_ADD(arena, tool, program);
        strings_add_words(arena, tool, tools[i] + 1);
        strings_add_words(arena, tool, WORDS("--branch-probabilities", "--stdout"));
        if (program && can_read(arena, tool, counts)) {
            return 0;
        }
    }
    error_set(error, ERROR_SYSTEM, "no gcov in PATH can read the counts that this build wrote");
    return FAIL_HINT(error, "it takes the compiler's own, from GCC 9 on; for Clang on Debian: sudo "
                            "apt install llvm");
}

static int read_counts(Probe *probe, Profile **profile, Error *error) {
    CountFiles files = {probe};
    TRY(folder_walk(counts_folder(probe), add_notes, &files, error));
    if (files.paths.count == 0) {
        return probe_fail_unbuilt(probe, error);
    }
    StringList argv;
    TRY(choose_tool(probe, files.paths.items[0], &argv, error));
    LIST_ADD_ALL(probe->arena, &argv, &files.paths);
    LIST_ADD(probe->arena, &argv, NULL);
    SCOPED_SOURCE(output);
    TRY(probe_run(probe, argv.items, &output, error));
    return profile_read_output(probe->arena, "gcov", output, profile, &probe->warnings, error);
}

const Instrument gcov_instrument = {"gcov",       "gcov",         "gcc",
                                    "--coverage", .start = start, .read = read_counts};
