#include "measure/view.h"

#include "base/path.h"
#include "base/text.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40 /* the kernel's limit too */
};

const char *view_top(const View *view) {
    return view_is_moved(view) ? view->copy : view->root;
}

bool view_is_moved(const View *view) {
    return view->copy && !view->namespace;
}

const char *view_locate(Arena *arena, const View *view, const char *path) {
    if (!view->namespace) {
        return path;
    }
    const char *below = path_inside(view->origin, path);
    if (below) {
        return text_printf(arena, "%s/%s", view->root, below);
    }
    if (!(below = path_inside(view->root, path)) || path_inside_any(&view->shared, below)) {
        return path;
    }
    return text_printf(arena, "%s/%s", view->copy, below);
}

static const char *follow(Arena *arena, const View *view, const char *folder, const char *path,
                          StringList *links, int *followed) {
    const char *reached = path[0] == '/' ? "/" : folder;
    StringList names = text_split(arena, path, '/');
    EACH (name, &names) {
        if (!**name || text_equal(*name, ".")) {
            continue;
        }
        if (text_equal(*name, "..")) {
            reached = path_parent(arena, reached);
            continue;
        }
        const char *next = text_printf(arena, "%s/%s", reached[1] ? reached : "", *name);
        char target[PATH_MAX];
        ssize_t length = readlink(view_locate(arena, view, next), target, sizeof target);
        if (length <= 0 || ++*followed > MOST_LINKS) {
            reached = next;
            continue;
        }
        if (links) {
            LIST_ADD(arena, links, next);
        }
        reached = follow(arena, view, reached, text_copy_part(arena, target, (size_t)length), links,
                         followed);
    }
    return reached;
}

const char *view_resolve_in(Arena *arena, const View *view, const char *folder, const char *name,
                            StringList *links) {
    int followed = 0;
    return follow(arena, view, folder, name, links, &followed);
}

const char *view_resolve(Arena *arena, const View *view, const char *path, StringList *links) {
    return view_resolve_in(arena, view, "/", path, links);
}

const char *view_find(Arena *arena, const View *view, const char *path) {
    return view->namespace ? view_locate(arena, view, view_resolve(arena, view, path, NULL)) : path;
}

/* A file with no name but through /proc is not left behind even by kill -9. From a user namespace
 * our descriptors are out of reach, so there it lies beside the copy. */
int view_open_channel(Arena *arena, const View *view, const char *name, const char **path,
                      Error *error) {
    int fd = -1;
    if (view && view->namespace && view->namespace->users >= 0) {
        *path = path_join(arena, path_parent(arena, view->copy), name);
        unlink(*path);
        fd = open(*path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    } else {
        fd = memfd_create(name, MFD_CLOEXEC);
        *path = text_printf(arena, "/proc/%d/fd/%d", (int)getpid(), fd);
    }
    return fd < 0 ? FAIL_ERRNO(error, "cannot make a file for the %s", name) : fd;
}
