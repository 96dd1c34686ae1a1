/* A command's standard output, digested in constant memory. Two digests tell in which block the
 * outputs part; executing again with a window on that block shows the very line. */
#ifndef MEASURE_TRANSCRIPT_H
#define MEASURE_TRANSCRIPT_H

#include "base/buffer.h"
#include "base/hash.h"
#include "measure/launcher.h"

enum {
    MOST_CHECKPOINTS = 2048,
    MOST_REPLACEMENTS = 3,
};

typedef struct {
    const char *from;
    const char *to;
    Buffer held; /* what may be the start of `from` */
} Replacement;

typedef struct {
    uint64_t start;
    uint64_t end;
} Window;

typedef struct {
    Replacement replacements[MOST_REPLACEMENTS];
    size_t replacement_count;
    Hash hash;
    uint64_t length;
    uint64_t block_size; /* doubles whenever the checkpoints are used up */
    uint64_t checkpoints[MOST_CHECKPOINTS];
    size_t checkpoint_count;
    Window window;
    uint64_t lines_before_window;
    Buffer seen; /* the bytes within the window */
} Transcript;

/* `transcript` must be zeroed or have been started before. */
void transcript_start(Transcript *transcript, Window window);
/* The output is read as if it had `to` wherever it has `from`. */
void transcript_replace(Transcript *transcript, const char *from, const char *to);
OutputSink transcript_sink(Transcript *transcript);
Digest transcript_finish(Transcript *transcript);
void transcript_release(Transcript *transcript);

/* The window within which two outputs first differ. */
Window transcript_parting_window(const Transcript *left, const Transcript *right);
/* "line 3 was "a" and is now "b"", for two outputs taken with that window. */
const char *transcript_describe_parting(Arena *arena, const Transcript *before,
                                        const Transcript *after);

#endif
