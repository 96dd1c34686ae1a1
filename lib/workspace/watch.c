#include "workspace/watch.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>
#include <sys/inotify.h>

/* Watches are a small allowance that the user's editor draws on too. */
enum {
    MOST_FOLDERS = 1500
};

Watch watch_start(Arena *arena) {
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return (Watch){.arena = arena, .fd = fd, .partial = fd < 0};
}

void watch_folder(Watch *watch, const char *folder) {
    int descriptor = watch->folders.count < MOST_FOLDERS
                         ? inotify_add_watch(watch->fd, folder, IN_OPEN | IN_ONLYDIR)
                         : -1;
    if (descriptor < 0) {
        watch->partial |= file_is_folder(folder);
        return;
    }
    while (watch->folders.count <= (size_t)descriptor) {
        LIST_ADD(watch->arena, &watch->folders, NULL);
    }
    watch->folders.items[descriptor] = text_copy(watch->arena, folder);
}

static WalkStep visit(void *context, const WalkEntry *entry, Error *error) {
    (void)error;
    Watch *watch = context;
    if (!S_ISDIR(entry->status.st_mode) || text_equal(path_name(entry->path), ".git")) {
        return WALK_SKIP;
    }
    if (watch->folders.count >= MOST_FOLDERS) {
        watch->partial = true;
        return WALK_STOP;
    }
    watch_folder(watch, entry->path);
    return WALK_ON;
}

void watch_tree(Watch *watch, const char *root) {
    Error ignored;
    watch_folder(watch, root);
    watch->partial |= folder_walk(root, visit, watch, &ignored) < 0;
}

StringList watch_opened(Watch *watch) {
    StringList files = {0};
    Map seen = {0};
    char events[1 << 16];
    for (ssize_t length = 0; (length = fd_read(watch->fd, events, sizeof events)) > 0;) {
        struct inotify_event event;
        for (const char *at = events; at < events + length; at += sizeof event + event.len) {
            memcpy(&event, at, sizeof event);
            watch->partial |= (event.mask & IN_Q_OVERFLOW) != 0;
            if (event.len == 0 || (event.mask & IN_ISDIR) ||
                (size_t)event.wd >= watch->folders.count) {
                continue;
            }
            const char *path = text_printf(watch->arena, "%s/%s", watch->folders.items[event.wd],
                                           at + sizeof event);
            if (!map_find(&seen, path, NULL)) {
                map_put(watch->arena, &seen, path, 0);
                LIST_ADD(watch->arena, &files, path);
            }
        }
    }
    return files;
}

void watch_stop(Watch *watch) {
    if (watch->arena) {
        fd_close(&watch->fd);
        watch->arena = NULL;
    }
}
