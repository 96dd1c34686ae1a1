#include "session/instruments/instrument.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/random.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

void probe_wrap(Probe *probe, const char *const *words) {
    strings_add_words(probe->arena, &probe->wrapper, words);
}

void probe_wrap_in_valgrind(Probe *probe, const char *tool) {
    probe_wrap(probe, WORDS(probe->program, text_printf(probe->arena, "--tool=%s", tool),
                            "--vgdb=no", "--trace-children=yes"));
}

const char *probe_valgrind_output(const Probe *probe, const char *option, const char *name) {
    StringList around_percents = text_split(probe->arena, probe->folder, '%');
    return text_printf(probe->arena, "%s=%s/%s.%%p", option,
                       strings_join(probe->arena, &around_percents, "%%"), name);
}

int probe_list(const Probe *probe, const char *prefix, StringList *paths, Error *error) {
    StringList names = {0};
    TRY(folder_list(probe->arena, probe->folder, &names, error));
    EACH (name, &names) {
        const char *path = path_join(probe->arena, probe->folder, *name);
        struct stat status;
        if (text_starts_with(*name, prefix) && stat(path, &status) == 0 && status.st_size > 0) {
            LIST_ADD(probe->arena, paths, path);
        }
    }
    return 0;
}

static Launch command_of(const Probe *probe) {
    return placement_turn(probe->arena, &probe->side->placement, probe->item).command;
}

int probe_run(const Probe *probe, const char *const *argv, Source **output, Error *error) {
    Arena *arena = probe->arena;
    Launch command = command_of(probe);
    Launch launch = {.program = argv[0],
                     .folder = command.folder,
                     .view = command.view,
                     .environment = process_environment(arena, &(StringList){0}),
                     .stdout_path =
                         text_printf(arena, "%s/%s's output", probe->folder, path_name(argv[0])),
                     .ticker = probe->executor->ticker};
    strings_add_words(arena, &launch.arguments, argv);
    CLEANUP(launcher_stop) Launcher *launcher = NULL;
    Execution execution;
    TRY(launcher_start(&launcher, error));
    TRY(launcher_run(launcher, &launch, &execution, error));
    if (execution.interrupted || execution.reading.sample.failed) {
        return FAIL(error, ERROR_SYSTEM, "%s failed: %s", path_name(launch.program),
                    first_words(arena, launcher_last_words(launcher, arena)));
    }
    int result = source_open(launch.stdout_path, output, error);
    unlink(launch.stdout_path);
    return result;
}

const char *probe_executable(const Probe *probe) {
    Plan plan = probe->side->plan;
    Placement placement = probe->side->placement;
    plan.cases.items += probe->item - plan.cases.items; /* since it looks at the first case */
    plan.cases.count = 1;
    placement.plan = &plan;
    return placement_executable(probe->arena, &placement);
}

const char *probe_locate(const Probe *probe, const char *path) {
    Launch command = command_of(probe);
    return launch_locate(probe->arena, &command, path);
}

int probe_fail_unbuilt(const Probe *probe, Error *error) {
    const Instrument *instrument = probe->instrument;
    error_set(error, ERROR_USAGE,
              "the command left no data for %s: it was not compiled and linked with %s, or it did "
              "not end by exit()",
              instrument->name, instrument->build_flag);
    return FAIL_HINT(error,
                     "give a build for this profile only, such as --build 'make CFLAGS=\"%s -g "
                     "%s\" LDFLAGS=%s'",
                     text_equal(instrument->name, "gcov") ? "-O0" : "-O2", instrument->build_flag,
                     instrument->build_flag);
}

Profile *probe_new_profile(const Probe *probe, const char *format, const char *metric) {
    Profile *profile = NEW(probe->arena, Profile);
    *profile = (Profile){.uid = random_uid(probe->arena),
                         .format = format,
                         .metric = metric,
                         .total = NAN,
                         .samples = NAN,
                         .taken_at = timestamp_now(probe->arena)};
    return profile;
}

const char *first_words(Arena *arena, const char *said) {
    char *words = text_trim(arena, text_printf(arena, "%.300s", said));
    for (char *end = strchr(words, '\n'); end; end = strchr(end, '\n')) {
        *end = ' ';
    }
    return words;
}
