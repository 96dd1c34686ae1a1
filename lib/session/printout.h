/* What one untimed execution gave: its standard output, and the results that --writes names. */
#ifndef SESSION_PRINTOUT_H
#define SESSION_PRINTOUT_H

#include "measure/transcript.h"
#include "session/sampling.h"

/* Zeroed, it is empty. */
typedef struct {
    Transcript transcript; /* of the standard output */
    Digest printed;        /* likewise */
    FileList results;      /* the files that this execution wrote, with their names and hashes */
    Digest digest;         /* of it all */
} Printout;

/* Executes the case, and reads all as if it had run in the user's own tree. */
int printout_take(Rounds *rounds, Side *side, size_t case_index, Window window, Printout *printout,
                  Error *error);
void printout_release(Printout *printout);
bool printouts_equal(const Printout *left, const Printout *right);
/* The line or the file where two part; for a line, they were taken with its window. */
const char *printouts_describe_parting(Arena *arena, const Printout *before, const Printout *after);

#endif
