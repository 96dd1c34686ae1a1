#include "workspace/transfer.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "workspace/contents.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fs.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum {
    MOST_TURNED_BYTES = 64 << 20
};

static bool continues_name(char character) {
    return isalnum((unsigned char)character) || (character && strchr("_-.+~", character)) ||
           (unsigned char)character > 0x7f;
}

/* Not the end of a longer path. It may follow an option, as in -I/path. */
static bool starts_path(const char *text, const char *at) {
    const char *word = at;
    while (word > text && continues_name(word[-1])) {
        word--;
    }
    return word == at || (*word == '-' && (word == text || word[-1] != '/'));
}

/* False when the text does not name the work tree. */
static bool turn_text(const View *view, const char *text, Buffer *turned) {
    size_t length = strlen(view->root);
    const char *rest = text;
    for (const char *at = text; (at = strstr(at, view->root)); at += length) {
        if (starts_path(text, at) && !continues_name(at[length])) {
            buffer_add(turned, rest, (size_t)(at - rest));
            buffer_add_text(turned, view->copy);
            rest = at + length;
        }
    }
    if (rest != text) {
        buffer_add_text(turned, rest);
    }
    return rest != text;
}

/* Shares blocks where the file system can, and keeps holes. */
static int copy_bytes(int from, int to) {
    if (ioctl(to, FICLONE, from) == 0) {
        return 0;
    }
    off_t size = lseek(from, 0, SEEK_END);
    off_t at = 0;
    while (at < size && (at = lseek(from, at, SEEK_DATA)) >= 0) {
        off_t end = lseek(from, at, SEEK_HOLE);
        TRY(lseek(to, at, SEEK_SET));
        ssize_t sent = sendfile(to, from, &at, (size_t)(end - at));
        if (sent <= 0) {
            return (int)sent;
        }
    }
    return at == size ? 0 : errno == ENXIO ? ftruncate(to, size) : -1;
}

static int copy_regular(const View *view, const ListedFile *file, const char *from,
                        const char *to) {
    SCOPED_FD int source = open(from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (source < 0) {
        return errno == ENOENT || errno == EACCES ? 0 : -1;
    }
    SCOPED_FD int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    TRY(copy);
    TRY(fchmod(copy, file->mode & ACCESSPERMS));
    SCOPED_BUFFER(text);
    SCOPED_BUFFER(turned);
    if (view_is_moved(view) && file->bytes <= MOST_TURNED_BYTES && !contents_are_binary(from) &&
        file_read(from, MOST_TURNED_BYTES, &text, IGNORED_ERROR) == 0 &&
        strlen(buffer_text(&text)) == text.length && turn_text(view, buffer_text(&text), &turned)) {
        return fd_write_all(copy, turned.data, turned.length);
    }
    return copy_bytes(source, copy);
}

/* What the link at `path` must hold to mean in the copy what `target` means in the work tree. */
static const char *turn_target(Arena *arena, const View *view, const char *path,
                               const char *target) {
    if (!view_is_moved(view)) {
        return target;
    }
    const char *folder = path_parent(arena, path);
    if (target[0] != '/' && !path_inside("..", path_join(arena, folder, target))) {
        return target;
    }
    const char *whole = path_join(arena, path_join(arena, view->root, folder), target);
    const char *below = path_inside(view->root, whole);
    below = below ? below : path_inside(view->root, view_resolve(arena, view, whole, NULL));
    return below ? path_join(arena, view->copy, below) : whole;
}

static const char *read_link(Arena *arena, const char *path) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length > 0 ? text_copy_part(arena, target, (size_t)length) : NULL;
}

int transfer_file(const View *view, const ListedFile *file, struct timespec modified,
                  Error *error) {
    SCOPED_ARENA(scratch);
    const char *from = text_printf(&scratch, "%s/%s", view->root, file->path);
    const char *to = text_printf(&scratch, "%s/%s", view->copy, file->path);
    const char *target = S_ISLNK(file->mode) ? read_link(&scratch, from) : NULL;
    int result = 0;
    if (S_ISDIR(file->mode)) {
        result = mkdir(to, (file->mode & ACCESSPERMS) | S_IRWXU) < 0 && errno != EEXIST ? -1 : 0;
    } else if (target) {
        result = symlink(turn_target(&scratch, view, file->path, target), to);
    } else if (S_ISREG(file->mode)) {
        result = copy_regular(view, file, from, to);
    } else if (S_ISFIFO(file->mode)) {
        result = mkfifo(to, file->mode & ACCESSPERMS);
    }
    if (result < 0) {
        error_set_errno(error, "cannot copy %s to %s", from, view->copy);
        return FAIL_HINT(error, "if room is short, set a smaller BENCHBOOK_CACHE_LIMIT: the "
                                "largest files are then shared, not copied");
    }
    utimensat(AT_FDCWD, to, (struct timespec[]){modified, modified}, AT_SYMLINK_NOFOLLOW);
    return 0;
}

int transfer_stand_in(const View *view, const char *path, bool is_folder, Error *error) {
    SCOPED_ARENA(scratch);
    const char *place = text_printf(&scratch, "%s/%s", view->copy, path);
    TRY(folder_remove(place, error));
    TRY(folder_create(path_parent(&scratch, place), error));
    if (!view_is_moved(view)) {
        return is_folder ? folder_create(place, error) : file_write(place, "", 0, 0400, error);
    }
    if (symlink(text_printf(&scratch, "%s/%s", view->root, path), place) < 0) {
        return FAIL_ERRNO(error, "cannot link %s", place);
    }
    return 0;
}

int transfer_turn_link(const View *view, const char *path, Error *error) {
    SCOPED_ARENA(scratch);
    const char *place = text_printf(&scratch, "%s/%s", view->copy, path);
    const char *target = view_is_moved(view) ? read_link(&scratch, place) : NULL;
    const char *turned = target ? turn_target(&scratch, view, path, target) : NULL;
    if (turned && !text_equal(target, turned) &&
        (unlink(place) < 0 || symlink(turned, place) < 0)) {
        return FAIL_ERRNO(error, "cannot link %s", place);
    }
    return 0;
}
