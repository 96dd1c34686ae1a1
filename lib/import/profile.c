#include "import/profile.h"

#include "import/profiles/formats.h"

#include <string.h>

/* Folded stacks are the easiest to mistake, so they come last. */
static const ProfileFormat *const formats[] = {
    &callgrind_format, &gprof_format, &perf_report_format, &perf_script_format, &folded_format,
};

static const ProfileFormat *format_of(const StringList *head) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i]->recognises(head)) {
            return formats[i];
        }
    }
    return NULL;
}

const char *profile_format_name(const Source *source) {
    SCOPED_ARENA(scratch);
    const char *start = source_peek(source);
    StringList head =
        text_split(&scratch, text_copy_part(&scratch, start, strnlen(start, 1 << 16)), '\n');
    const ProfileFormat *format = format_of(&head);
    return format ? format->name : NULL;
}

static int refuse_unknown(const Source *source, Error *error) {
    const char *start = source_peek(source);
    const char *name = source_name(source);
    if (source_is_binary(source) && text_starts_with(start, "PERFILE")) {
        error_set_at(error, name, 0, "this is perf's binary recording");
        return FAIL_HINT(error, "turn it into text: perf script | benchbook profile --from -");
    }
    if (source_is_binary(source) && text_starts_with(start, "gmon")) {
        error_set_at(error, name, 0, "this is gprof's binary recording");
        return FAIL_HINT(error, "turn it into text: gprof PROGRAM | benchbook profile --from -");
    }
    if (strstr(start, "0:Source:") || strstr(start, "\"gcc_version\"")) {
        error_set_at(error, name, 0, "gcov counts executions, which say nothing of time");
    } else if (source_is_binary(source)) {
        error_set_at(error, name, 0, "not a profile: it holds a NUL byte, so it is not text");
    } else if (start[strspn(start, " \t\n")] == '\0') {
        error_set_at(error, name, 0, "the file is empty");
    } else {
        error_set_at(error, name, 0, "not a profile in a known format");
    }
    return FAIL_HINT(error, "give a gprof report, a callgrind file, folded stacks, or the output "
                            "of `perf script` or `perf report --stdio`");
}

int profile_read(Arena *arena, Source *source, Profile **profile, WarningList *warnings,
                 Error *error) {
    SCOPED_ARENA(scratch);
    StringList head = text_split(&scratch, source_peek(source), '\n');
    const ProfileFormat *format = source_is_binary(source) ? NULL : format_of(&head);
    if (!format) {
        return refuse_unknown(source, error);
    }
    Tally tally = tally_start(&scratch, source);
    TRY(format->read(&tally, &head, error));
    return tally_finish(&tally, arena, format->name, profile, warnings, error);
}

int profile_read_callgrind_files(Arena *arena, const StringList *paths, Profile **profile,
                                 WarningList *warnings, Error *error) {
    SCOPED_ARENA(scratch);
    Tally tally = tally_start(&scratch, NULL);
    EACH (path, paths) {
        SCOPED_SOURCE(source);
        TRY(source_open(*path, &source, error));
        tally.source = source;
        tally.name = *path;
        TRY(callgrind_format.read(&tally, NULL, error));
        tally.source = NULL;
    }
    return tally_finish(&tally, arena, callgrind_format.name, profile, warnings, error);
}
