/* What a file is, by its bytes. One that cannot be read is none of these. */
#ifndef WORKSPACE_CONTENTS_H
#define WORKSPACE_CONTENTS_H

#include <stdbool.h>
#include <stdint.h>

/* By git's rule: a NUL among the first 8,000 bytes. */
bool contents_are_binary(const char *path);
/* An executable or a shared library, and no object file. */
bool contents_are_loadable(const char *path);
/* Compiled, executable, or a script that names its interpreter. */
bool contents_are_code(const char *path);
/* Text that is written as source for a compiler is: it has directives, or ends in a statement or a
 * block. */
bool contents_are_source(const char *path);
/* Text that names its interpreter, or has a line that starts as only a program's do. */
bool contents_are_script(const char *path);
/* Equal for equal bytes; 0 when there is no such file. */
uint64_t contents_digest(const char *path);

#endif
