/* What a build or an execution did with files, read from strace's output. A file of the side is
 * named from the top of the side, and any other by its absolute path; links are resolved. */
#ifndef WORKSPACE_TRACE_H
#define WORKSPACE_TRACE_H

#include "base/map.h"
#include "measure/view.h"

typedef enum {
    USE_PROBED = 1 << 0, /* asked about, whether it was there or not */
    USE_READ = 1 << 1,
    USE_LISTED = 1 << 2, /* a folder */
    USE_RUN = 1 << 3,
    USE_WRITTEN = 1 << 4,
    USE_APPENDED = 1 << 5,
    USE_READ_FIRST = 1 << 6,   /* what it held before was wanted */
    USE_REPLACED = 1 << 7,     /* opened to be written from its start */
    USE_DENIED = 1 << 8,       /* a write failed, because it is mounted read-only */
    USE_PREREQUISITE = 1 << 9, /* make or Ninja asked for its date */
    USE_RENAMED = 1 << 10,     /* into place */
} FileUse;

typedef struct {
    const char *path;
    unsigned uses;
    size_t finished_after; /* how many reads, if it was last written by a rename; else 0 */
} TracedFile;

/* With all its threads. A process comes after its parent; the first is its own. */
typedef struct {
    size_t parent;
    const char *program; /* its name */
    const char *folder;
    bool wrote;
} TracedProcess;

typedef struct {
    size_t file;
    size_t process;
    bool after_write; /* it had been written in this trace */
} TracedRead;

/* Zero all but the first two members. */
typedef struct {
    Arena *arena;
    const View *view;
    LIST(TracedFile) files;
    Map index;
    LIST(TracedProcess) processes;
    LIST(TracedRead) reads; /* of the side's files, in order */
    StringList programs;    /* that were run, by the paths that they were called by */
    size_t calls;
    bool connected; /* to a server, which may have done work that is not seen */
} Trace;

/* Why a traced command may not have behaved as it does alone. */
typedef enum {
    HINDRANCE_NONE,
    HINDRANCE_NO_START,
    HINDRANCE_TRACING,   /* it wanted to trace something itself */
    HINDRANCE_PRIVILEGE, /* it ran a program such as sudo */
} Hindrance;

/* Adds the output of one strace, whose command started in `folder`. */
Hindrance trace_read(Trace *trace, int output, const char *folder);
/* Adds a use of an absolute path that strace could not see. */
void trace_note(Trace *trace, const char *path, unsigned uses);
/* 0 for a file that was not touched. */
unsigned trace_uses(const Trace *trace, const char *path);
/* Where we find a traced file. */
const char *trace_locate(Arena *arena, const View *view, const char *path);
/* Whether running it would give us privileges that we lack. */
bool program_is_privileged(const char *path);

#endif
