/* Input files and folders: their names, sizes and SHA-256. */
#ifndef MEASURE_INPUTS_H
#define MEASURE_INPUTS_H

#include "base/error.h"
#include "model/provenance.h"

/* Reads "[NAME=]PATH" texts, with paths as seen from `folder`, into names and paths. Without NAME
 * an input is named by its file, or by its whole path where two files share a name. */
int inputs_parse(Arena *arena, const StringList *texts, const char *folder, FileList *inputs,
                 Error *error);
/* The NAME of "[NAME=]PATH", or NULL, and its path. A file that has "=" in its name is a path. */
const char *input_split(Arena *arena, const char *text, const char *folder, const char **path);
/* Fills in sha256 and bytes for the path as seen from `folder`. A folder's hash covers the names
 * and contents of all files below it. What is large is not read again while it is unchanged. */
int input_hash(Arena *arena, FileRecord *input, const char *folder, Error *error);

#endif
