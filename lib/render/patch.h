/* What each line of a unified diff is, for colouring it. */
#ifndef RENDER_PATCH_H
#define RENDER_PATCH_H

#include "render/cell.h"

/* Starts zeroed. */
typedef struct {
    bool in_hunk;
} PatchReader;

bool patch_recognise(const char *text);
/* Added lines are good, removed ones bad, hunk headers faint and file headers strong. */
Tone patch_line_tone(PatchReader *reader, const char *line);

#endif
