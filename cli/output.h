/* Where a command's result goes. A file named with -o is touched only by output_finish, so a
 * command that fails leaves it as it was. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/replacement.h"
#include "base/text.h"
#include <stdio.h>

typedef struct {
    Arena *arena;
    const char *path;     /* NULL for standard output */
    FILE *stream;         /* NULL until opened */
    FileReplacement file; /* of a regular file, which then owns the stream */
} Output;

/* Refuses a path that cannot be written, or that is the notebook. NULL and "-" are standard output.
 */
int output_prepare(Output *output, Arena *arena, const char *path, const char *notebook,
                   Error *error);
int output_open(Output *output, Error *error);
/* A reader that has gone away is no error. */
int output_finish(Output *output, Error *error);
/* Drops whatever was not finished. */
void output_release(Output *output);

#endif
