/* Static libraries, in the format that ar has on Linux. */
#ifndef WORKSPACE_ARCHIVE_H
#define WORKSPACE_ARCHIVE_H

#include "base/buffer.h"

typedef struct {
    const char *bytes;
    size_t length;
} ArchiveMember;

/* The first member of this name; `bytes` is NULL when there is none. */
ArchiveMember archive_find(const Buffer *archive, const char *name);

#endif
