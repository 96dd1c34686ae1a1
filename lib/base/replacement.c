#include "base/replacement.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40
};

static const char *volatile unfinished_draft;

static void remove_draft_and_die(int signal_number) {
    if (unfinished_draft) {
        unlink(unfinished_draft);
    }
    raise(signal_number);
}

/* So that Ctrl-C during a long export leaves nothing behind. */
static void guard_draft(const char *draft) {
    static const int signals[] = {SIGHUP, SIGINT, SIGTERM};
    unfinished_draft = draft;
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = remove_draft_and_die;
            action.sa_flags = (int)SA_RESETHAND;
            sigaction(signals[i], &action, NULL);
        }
    }
}

static const char *beside(Arena *arena, const char *path, const char *name) {
    return text_printf(arena, "%.*s%s", (int)(path_name(path) - path), path, name);
}

/* Unlike realpath, this also follows a link to a file that is yet to be made. */
static const char *follow_links(Arena *arena, const char *path) {
    char room[PATH_MAX];
    ssize_t length = 0;
    for (int i = 0; i < MOST_LINKS && (length = readlink(path, room, sizeof room)) > 0; i++) {
        const char *next = text_copy_part(arena, room, (size_t)length);
        path = *next == '/' ? next : beside(arena, path, next);
    }
    return path;
}

/* A file that can take the place of `old` (NULL: of none) with nothing lost. Or -1. */
static int open_draft(FileReplacement *replacement, const struct stat *old) {
    Arena *arena = &replacement->arena;
    const char *target = replacement->target;
    if (old && (old->st_nlink != 1 || getxattr(target, "system.posix_acl_access", NULL, 0) > 0)) {
        return -1;
    }
    const char *draft =
        beside(arena, target, text_printf(arena, ".benchbook-%.8s", random_uid(arena)));
    guard_draft(draft);
    int fd = open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
    if (fd >= 0 && !old) {
        file_give_to_folder_owner(draft);
    } else if (fd >= 0 && (fchown(fd, old->st_uid, old->st_gid) < 0 ||
                           fchmod(fd, old->st_mode & ACCESSPERMS) < 0)) {
        fd_close(&fd);
        unlink(draft);
    }
    replacement->draft = fd >= 0 ? draft : NULL;
    return fd;
}

int replacement_open(FileReplacement *replacement, const char *path, Error *error) {
    *replacement = (FileReplacement){.path = path};
    replacement->target = follow_links(&replacement->arena, path);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int fd = open_draft(replacement, exists ? &old : NULL);
    if (fd < 0 && exists) {
        TRY(fd = file_open_temporary(error));
    }
    replacement->stream = fd < 0 ? NULL : fdopen(fd, "w");
    return replacement->stream ? 0 : FAIL_ERRNO(error, "cannot write %s", path);
}

/* All the room is claimed before an old byte changes, and signals wait until the end. */
static int overwrite(const char *path, int contents) {
    SCOPED_FD int fd = open(path, O_RDWR | O_CLOEXEC);
    struct stat old;
    struct stat new;
    if (fd < 0 || fstat(fd, &old) < 0 || fstat(contents, &new) < 0 ||
        lseek(contents, 0, SEEK_SET) < 0) {
        return -1;
    }
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    int cause = new.st_size > 0 ? posix_fallocate(fd, 0, new.st_size) : 0;
    if (cause == 0 && fd_copy(contents, fd) < 0) {
        cause = errno;
    }
    if (ftruncate(fd, cause ? old.st_size : new.st_size) < 0 || fsync(fd) < 0) {
        cause = cause ? cause : errno;
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    errno = cause;
    return cause ? -1 : 0;
}

static int put_in_place(FileReplacement *replacement) {
    int fd = fileno(replacement->stream);
    TRY(stream_flush(replacement->stream));
    if (replacement->draft) {
        TRY(fsync(fd)); /* a network file system reports a full disk only now */
        if (rename(replacement->draft, replacement->target) == 0) {
            replacement->draft = NULL;
            return 0;
        }
    }
    /* A file that is mounted on its own, as in a container, cannot be renamed over either. */
    return replacement->draft && errno != EBUSY ? -1 : overwrite(replacement->path, fd);
}

int replacement_commit(FileReplacement *replacement, Error *error) {
    return put_in_place(replacement) < 0 ? FAIL_ERRNO(error, "cannot write %s", replacement->path)
                                         : 0;
}

void replacement_release(FileReplacement *replacement) {
    stream_close(&replacement->stream);
    if (replacement->draft) {
        unlink(replacement->draft);
    }
    unfinished_draft = NULL;
    arena_release(&replacement->arena);
}
