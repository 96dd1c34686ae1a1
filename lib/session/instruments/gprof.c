/* With GMON_OUT_PREFIX each process writes a file of its own to our folder, so an old gmon.out is
 * neither read nor replaced. A file does not name its program, and with the wrong one gprof gives
 * wrong names without a word. But it does say where that program's code ends: at `etext`. */
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "import/profile.h"
#include "session/instruments/instrument.h"
#include "workspace/elf_section.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/gmon_out.h>
#include <unistd.h>

enum {
    MOST_FILES_SEARCHED = 200 * 1000,
    CODE_END_ROUNDING = 4,
};

typedef struct {
    const char *path; /* where we find it */
    uintptr_t code_end;
    StringList recordings;
} Program;

typedef struct {
    Probe *probe;
    LIST(Program) all; /* that were built with -pg */
    bool has_own;      /* the first is the one that the command names */
    size_t files_searched;
} Programs;

static int start(Probe *probe, Error *error) {
    (void)error;
    LIST_ADD(probe->arena, &probe->environment,
             text_printf(probe->arena, "GMON_OUT_PREFIX=%s/gmon", probe->folder));
    return 0;
}

/* 0 for a file that cannot be read. */
static uintptr_t recorded_code_end(const char *path) {
    SCOPED_FD int fd = open(path, O_RDONLY | O_CLOEXEC);
    uintptr_t end = 0;
    off_t place = sizeof(struct gmon_hdr) + 1 + offsetof(struct gmon_hist_hdr, high_pc);
    return pread(fd, &end, sizeof end, place) == sizeof end ? end : 0;
}

static int consider(Programs *programs, const char *path, Error *error) {
    SCOPED_ARENA(scratch);
    const char *names = elf_section_text(&scratch, path, ".strtab");
    if (!names || !strstr(names, "_mcleanup")) {
        return 0;
    }
    SCOPED_BUFFER(symbols);
    buffer_add_char(&symbols, '\n');
    int status;
    TRY(process_run(&(Process){WORDS("nm", "-P", "--", path), .output = &symbols}, &status, error));
    const char *symbol = strstr(buffer_text(&symbols), "\netext ");
    if (symbol && strlen(symbol) > strlen("\netext T ")) {
        Arena *arena = programs->probe->arena;
        LIST_ADD(
            arena, &programs->all,
            (Program){text_copy(arena, path), strtoull(symbol + strlen("\netext T "), NULL, 16)});
    }
    return 0;
}

static WalkStep consider_entry(void *context, const WalkEntry *entry, Error *error) {
    Programs *programs = context;
    if (++programs->files_searched > MOST_FILES_SEARCHED) {
        return WALK_STOP;
    }
    if (S_ISDIR(entry->status.st_mode)) {
        return *path_name(entry->path) == '.' && !text_equal(path_name(entry->path), ".libs")
                   ? WALK_SKIP
                   : WALK_ON;
    }
    bool is_program = S_ISREG(entry->status.st_mode) && (entry->status.st_mode & S_IXUSR);
    return is_program && consider(programs, entry->path, error) < 0 ? WALK_FAILED : WALK_ON;
}

static bool made(const Program *program, uintptr_t code_end) {
    return code_end - program->code_end < CODE_END_ROUNDING;
}

static int search_side(Programs *programs, Error *error) {
    const View *view = programs->probe->side->placement.view;
    const char *top = view && view->copy ? view->copy : programs->probe->side->plan.root;
    return folder_walk(top, consider_entry, programs, error);
}

static int assign(Programs *programs, const char *recording, Error *error) {
    Arena *arena = programs->probe->arena;
    uintptr_t code_end = recorded_code_end(recording);
    Program *found =
        programs->has_own && made(programs->all.items, code_end) ? programs->all.items : NULL;
    if (!found && programs->files_searched == 0) {
        TRY(search_side(programs, error));
    }
    StringList names = {0};
    for (size_t i = 0; (!found || names.count > 0) && i < programs->all.count; i++) {
        if (made(&programs->all.items[i], code_end)) {
            found = &programs->all.items[i];
            LIST_ADD(arena, &names, path_name(found->path));
        }
    }
    if (names.count > 1) {
        error_set(error, ERROR_USAGE, "gprof's data could be that of any of %s",
                  strings_summarise(arena, &names, 5));
        return FAIL_HINT(error, "make the program itself the benchmark's command, or give a "
                                "--build that makes only it");
    }
    if (!found) {
        error_set(error, ERROR_USAGE,
                  "the program that wrote gprof's data is stripped, or is neither the command nor "
                  "in its repository");
        return FAIL_HINT(
            error, "keep its symbols (no -s and no strip), and make it the benchmark's command");
    }
    LIST_ADD(arena, &found->recordings, recording);
    return 0;
}

static int report(Probe *probe, const Program *program, Profile **profile, Error *error) {
    Arena *arena = probe->arena;
    StringList argv = {0};
    strings_add_words(arena, &argv, WORDS(probe->program, "--brief", "--", program->path));
    LIST_ADD_ALL(arena, &argv, &program->recordings);
    LIST_ADD(arena, &argv, NULL);
    StringList in_english = {0};
    LIST_ADD(arena, &in_english, "LC_ALL=C");
    SCOPED_BUFFER(text);
    SCOPED_BUFFER(errors);
    int status;
    TRY(process_run(
        &(Process){argv.items, .environment = in_english, .output = &text, .errors = &errors},
        &status, error));
    if (status != 0) {
        return FAIL(error, ERROR_SYSTEM, "gprof failed: %s",
                    first_words(arena, buffer_text(&errors)));
    }
    SCOPED_SOURCE(source);
    TRY(source_open_memory("gprof", buffer_text(&text), text.length, &source, error));
    TRY(profile_read(arena, source, profile, &probe->warnings, error));
    bool has_calls = false;
    EACH (function, &(*profile)->functions) {
        has_calls |= function->calls > 0;
    }
    if (!has_calls) {
        warnings_add(arena, &probe->warnings, "profile-incomplete",
                     "gprof counted no calls in %s: it was linked with -pg but not compiled with "
                     "it, or its functions were inlined",
                     path_name(program->path));
    }
    return 0;
}

static int read_recordings(Probe *probe, Profile **profile, Error *error) {
    StringList recordings = {0};
    TRY(probe_list(probe, "gmon.", &recordings, error));
    if (recordings.count == 0) {
        return probe_fail_unbuilt(probe, error);
    }
    Programs programs = {probe};
    const char *own = probe_executable(probe);
    if (own) {
        TRY(consider(&programs, probe_locate(probe, own), error));
        programs.has_own = programs.all.count > 0;
    }
    EACH (recording, &recordings) {
        TRY(assign(&programs, *recording, error));
    }
    ProfileList parts = {0};
    EACH (program, &programs.all) {
        if (program->recordings.count > 0) {
            TRY(report(probe, program, profile, error));
            LIST_ADD(probe->arena, &parts, *profile);
        }
    }
    return parts.count > 1 ? profiles_add_up(probe->arena, &parts, profile, error) : 0;
}

const Instrument gprof_instrument = {"gprof", "gprof",        "binutils",
                                     "-pg",   .start = start, .read = read_recordings};
