#include "import/profiles/memcheck_report.h"

#include "import/profiles/formats.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    LONGEST_IDENTITY = 400
};

const char *scan_grouped(const char *text, double *count) {
    const char *start = skip_blanks(text);
    *count = 0;
    for (text = start; isdigit((unsigned char)*text) && text - start < 30; text++) {
        *count = *count * 10 + (*text - '0');
        text += text[1] == ',' && isdigit((unsigned char)text[2]);
    }
    return text > start ? text : NULL;
}

static bool starts_with_any(const char *text, const char *const *prefixes) {
    while (*prefixes && !text_starts_with(text, *prefixes)) {
        prefixes++;
    }
    return *prefixes != NULL;
}

static const char *kind_of_error(const char *heading) {
    static const char *const kinds[][2] = {
        {"Invalid read", "invalid read"},
        {"Invalid write", "invalid write"},
        {"Invalid free", "invalid free"},
        {"Mismatched ", "mismatched free"},
        {"Conditional jump", "branch on an uninitialised value"},
        {"Use of uninitialised", "use of an uninitialised value"},
        {"Syscall param", "bad memory given to a system call"},
        {"Source and destination overlap", "overlapping copy"},
        {"Jump to the invalid", "jump to an invalid address"},
        {"Argument ", "negative size of an allocation"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (text_starts_with(heading, kinds[i][0])) {
            return kinds[i][1];
        }
    }
    return "memory error";
}

/* "116 (16 direct, 100 indirect) bytes in 1 blocks are definitely lost in loss record 3 of 3".
 * What is indirectly lost is already in such a record. */
static MemcheckReport start_loss_record(const char *heading) {
    MemcheckReport report = {.identity = ""};
    const char *blocks = strstr(heading, " bytes in ");
    if (blocks && scan_grouped(heading, &report.finding.bytes) &&
        scan_grouped(blocks + strlen(" bytes in "), &report.finding.count)) {
        report.kind = strstr(blocks, "definitely lost") ? REPORT_LEAK
                      : strstr(blocks, "possibly lost") ? REPORT_POSSIBLE_LEAK
                                                        : REPORT_OTHER;
        report.finding.kind = report.kind == REPORT_LEAK ? "leak" : "possible leak";
    }
    return report;
}

MemcheckReport report_start(const char *heading) {
    if (strstr(heading, " in loss record ")) {
        return start_loss_record(heading);
    }
    if (starts_with_any(heading, WORDS("Process terminating", "Warning", "WARNING", "Open ",
                                       "valgrind:", "Block 0x"))) {
        return (MemcheckReport){.identity = ""};
    }
    const char *kind = kind_of_error(heading);
    return (MemcheckReport){REPORT_ERROR, {kind, .count = 1, .bytes = NAN}, .identity = kind};
}

/* `place` is a source file or "in LIBRARY". With --fullpath-after=, a system library's sources have
 * relative paths and the program's absolute ones. */
static Owner owner_of(const char *function, const char *place) {
    if (strstr(place, "vg_replace_") || strstr(place, "vgpreload_") ||
        starts_with_any(place,
                        WORDS("in /usr/lib", "in /lib", "/usr/include/", "/usr/lib", "/rustc/"))) {
        return OWNER_SYSTEM;
    }
    if (*place == '/') {
        return OWNER_PROGRAM;
    }
    bool is_reserved = starts_with_any(function, WORDS("_", "std::", "???", "(below main)")) ||
                       text_is_one_of(function, WORDS("strdup", "strndup"));
    return is_reserved ? OWNER_SYSTEM : OWNER_UNSURE;
}

void report_add_frame(Arena *arena, MemcheckReport *report, char *frame) {
    char *function = strstr(frame, ": ");
    if (!function || report->kind == REPORT_OTHER) {
        return;
    }
    if (report->kind == REPORT_ERROR && strlen(report->identity) < LONGEST_IDENTITY) {
        report->identity =
            text_printf(arena, "%s %.*s", report->identity, (int)(function - frame), frame);
    }
    function += strlen(": ");
    char *place = NULL;
    for (char *at = function; text_ends_with(function, ")") && (at = strstr(at, " (")); at++) {
        place = at;
    }
    int64_t line = 0;
    if (place) {
        *place = '\0';
        place += strlen(" (");
        place[strlen(place) - 1] = '\0';
        cut_line_number(place, &line);
    }
    Owner owner = owner_of(function, place ? place : "");
    if (owner > report->owner) {
        report->owner = owner;
        report->finding.function = text_equal(function, "???") ? NULL : text_copy(arena, function);
        report->finding.file = line > 0 ? text_copy(arena, place) : NULL;
        report->finding.line = line;
    }
}
