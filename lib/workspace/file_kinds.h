/* Whether a file is code or data, as far as its name and mode tell. */
#ifndef WORKSPACE_FILE_KINDS_H
#define WORKSPACE_FILE_KINDS_H

#include <stdbool.h>

/* Source that takes effect only once it is compiled. */
bool file_needs_compiling(const char *path);
/* That, or a script. */
bool file_is_source(const char *path);
/* Source, an executable, or what a compiler makes. */
bool file_is_code(const char *path);
/* A program such as python3.11, which runs the user's code rather than being it. */
bool file_is_interpreter(const char *path);
/* A virtualenv, a conda environment or node_modules. */
bool folder_holds_dependencies(const char *path);

#endif
