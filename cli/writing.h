/* What the commands that write words into the notebook have in common. */
#ifndef CLI_WRITING_H
#define CLI_WRITING_H

#include "cli/context.h"
#include "model/experiment.h"

/* Refuses blank text. `what` is "note", "hypothesis" and so on. */
int writing_check_text(const char *what, const char *text, Error *error);
/* The open experiment of the benchmark named with -b. Without -b: of the default benchmark, else
 * the newest of any. NULL when there is none. */
int writing_open_experiment(Context *context, Experiment **experiment, Error *error);
/* "r7", "e3", or missing. */
Cell writing_note_subject(Arena *arena, const Note *note);

#endif
