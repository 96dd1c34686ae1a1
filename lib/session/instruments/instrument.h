/* What an instrument's file fills in, and what it may use. An instrument watches one execution of
 * one case, in a side that is ready, and gives a Profile. The table is in
 * session/instruments/table.h. */
#ifndef SESSION_INSTRUMENTS_INSTRUMENT_H
#define SESSION_INSTRUMENTS_INSTRUMENT_H

#include "import/source.h"
#include "model/profile.h"
#include "workspace/side.h"

typedef struct Instrument Instrument;

/* An instrument in use. Each execution gets its own copy of what `try_out` left. */
typedef struct {
    Arena *arena;
    const Instrument *instrument;
    const char *program;    /* the instrument's, as found in PATH */
    const char *call_graph; /* what --call-graph gave, or NULL */
    bool wants_lines;       /* even where they take time to find */
    const void *findings;   /* of `try_out`, for the instrument's own use */

    Side *side;
    const PlannedCase *item;
    const Executor *executor; /* for the regions that the execution reported */
    double busy_ns;           /* the CPU time that the command is known to take, or NaN */
    const char *folder;     /* empty at first, the same path in the side, and removed at the end */
    StringList wrapper;     /* these two are for `start` to fill: words before the command, */
    StringList environment; /* and NAME=VALUE for the command but not for its hooks */
    WarningList warnings;
} Probe;

struct Instrument {
    const char *name;    /* after --with */
    const char *program; /* to find in PATH; NULL when it needs none */
    const char *package; /* Debian's, that has the program */
    /* Such as "-pg", when the code must be built for it. A `read` that finds no data then fails
     * with probe_fail_unbuilt. */
    const char *build_flag;
    /* May be NULL. Fails where the program is there but does not work; the hint has the fix. */
    int (*try_out)(Probe *probe, Error *error);
    /* Before the execution. */
    int (*start)(Probe *probe, Error *error);
    /* After one that succeeded. The frame fills in the case, and makes the names of files relative.
     */
    int (*read)(Probe *probe, Profile **profile, Error *error);
    /* May be NULL. After one that failed: amends the error with what the instrument knows. */
    void (*explain)(const Probe *probe, Error *error);
};

/* Appends to the wrapper: probe_wrap(probe, WORDS(probe->program, "-c", "--")). */
void probe_wrap(Probe *probe, const char *const *words);
/* The wrapper's first words for a tool of Valgrind's, which then follows child processes. */
void probe_wrap_in_valgrind(Probe *probe, const char *tool);
/* OPTION=FOLDER/NAME.%p, with which Valgrind writes a file for each process. */
const char *probe_valgrind_output(const Probe *probe, const char *option, const char *name);

/* The files in the folder whose names start with `prefix` and that are not empty; sorted. */
int probe_list(const Probe *probe, const char *prefix, StringList *paths, Error *error);
/* Runs a helper, such as `perf script`, where it sees the side's files as the command did: in its
 * mounts and its folder. `argv[0]` is a path. `*output` is what it printed, for the caller to
 * close. Unless it exits with 0, this fails with its last words. */
int probe_run(const Probe *probe, const char *const *argv, Source **output, Error *error);
/* The program that the case executes, looking past a shell, as the side sees it; or NULL. */
const char *probe_executable(const Probe *probe);
/* Where we find a file that the side sees at this path, which may be relative to its folder. */
const char *probe_locate(const Probe *probe, const char *path);

/* Says that no data appeared, and that the build needs the instrument's flag. */
int probe_fail_unbuilt(const Probe *probe, Error *error);
/* A profile of nothing, for a `read` that fills one by hand. */
Profile *probe_new_profile(const Probe *probe, const char *format, const char *metric);
/* The start of what a program said, as one line. */
const char *first_words(Arena *arena, const char *said);

#endif
