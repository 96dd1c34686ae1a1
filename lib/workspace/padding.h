/* Object files that only take up room among a program's code. */
#ifndef WORKSPACE_PADDING_H
#define WORKSPACE_PADDING_H

#include "workspace/elf_section.h"

#include <stdbool.h>

enum {
    PAD_STEP = 16, /* the size of every pad is a multiple of this */
    CACHE_LINE = 64,
};

typedef enum {
    PAD_LEADING, /* before all code, even that which the linker sorts to the front */
    PAD_INNER,   /* between the objects that it stands between, from the start of a cache line */
} PadKind;

/* Writes one that can be linked into `program`. */
int pad_write(const char *path, PadKind kind, size_t bytes, const ElfFile *program, Error *error);
/* Whether a leading pad really lies before the code of this file. */
bool pad_leads(const char *path);

#endif
