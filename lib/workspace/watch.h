/* Which files get opened, by anyone, in some folders. It is how a control learns that a command
 * reaches into the user's own tree. Where the system refuses, nothing is seen. */
#ifndef WORKSPACE_WATCH_H
#define WORKSPACE_WATCH_H

#include "base/list.h"

#include <stdbool.h>

typedef struct {
    Arena *arena;
    int fd;
    StringList folders; /* by watch descriptor */
    bool partial;       /* some folder or event was missed */
} Watch;

Watch watch_start(Arena *arena);
void watch_folder(Watch *watch, const char *folder);
/* The folder and those below it, as far as a limit allows. */
void watch_tree(Watch *watch, const char *root);
/* The files opened since the last call. */
StringList watch_opened(Watch *watch);
void watch_stop(Watch *watch);

#endif
