/* A patch in git's format, taken apart file by file. It may be anybody's text. */
#ifndef VCS_PATCH_H
#define VCS_PATCH_H

#include "base/buffer.h"
#include "base/text.h"

typedef enum {
    PART_FILE,
    PART_REMARK,     /* a line that only names a submodule, or starts with "#" */
    PART_UNREADABLE, /* such as what an external diff program wrote */
} PatchPartKind;

typedef struct {
    PatchPartKind kind;
    const char *start; /* in the patch */
    size_t length;
    /* The rest is of a file. */
    const char *old_path; /* equal to `path`, but for a rename or a copy */
    const char *path;
    const char *blob; /* the start of its new object's id, or NULL */
    bool is_new;      /* at this path */
    bool is_deleted;
} PatchPart;

typedef LIST(PatchPart) PatchParts;

/* Every byte is in one part. */
PatchParts patch_split(Arena *arena, const char *patch, size_t length);
/* The lines of a file that a part shows, old and new, or its new bytes; with no NUL among them.
 * False when it holds them in a form that cannot be read by itself. */
bool patch_part_contents(const PatchPart *part, Buffer *contents);

#endif
