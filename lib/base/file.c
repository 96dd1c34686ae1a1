#include "base/file.h"

#include "base/clock.h"
#include "base/format.h"
#include "base/path.h"
#include "base/random.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

ssize_t fd_read(int fd, void *bytes, size_t size) {
    ssize_t length = 0;
    do {
        length = read(fd, bytes, size);
    } while (length < 0 && errno == EINTR);
    return length;
}

int fd_write_all(int fd, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t written = write(fd, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR) {
            return -1;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

int fd_copy(int from, int to) {
    char chunk[1 << 16];
    ssize_t length = 0;
    while ((length = fd_read(from, chunk, sizeof chunk)) > 0) {
        TRY(fd_write_all(to, chunk, (size_t)length));
    }
    return length < 0 ? -1 : 0;
}

void fd_close(int *fd) {
    if (*fd >= 0) {
        close(*fd);
        *fd = -1;
    }
}

/* After a failed write stdio keeps the fact but not the cause, so that is asked for again. */
int stream_flush(FILE *stream) {
    if (fflush(stream) == 0 && !ferror(stream)) {
        return 0;
    }
    if (write(fileno(stream), "\n", 1) >= 0) {
        errno = EIO;
    }
    return -1;
}

void stream_close(FILE **stream) {
    if (*stream) {
        fclose(*stream);
        *stream = NULL;
    }
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path) {
    struct stat status;
    errno = ENOTDIR; /* unless stat has another reason */
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

double file_modified_at(const char *path) {
    struct stat status;
    return stat(path, &status) < 0 ? NAN : timespec_seconds(status.st_mtim);
}

int file_read(const char *path, size_t limit, Buffer *contents, Error *error) {
    SCOPED_FD int fd = open(path, O_RDONLY | O_CLOEXEC);
    char chunk[1 << 16];
    size_t total = 0;
    ssize_t length = -1;
    while (fd >= 0 && (length = fd_read(fd, chunk, sizeof chunk)) > 0) {
        total += (size_t)length;
        if (total > limit) {
            return FAIL(error, ERROR_SYSTEM, "%s is larger than the limit of %s", path,
                        format_size((double)limit).text);
        }
        buffer_add(contents, chunk, (size_t)length);
    }
    return length < 0 ? FAIL_ERRNO(error, "cannot read %s", path) : 0;
}

char *file_read_text(Arena *arena, const char *path) {
    SCOPED_BUFFER(contents);
    if (file_read(path, (size_t)4 << 20, &contents, IGNORED_ERROR) < 0) {
        return NULL;
    }
    return text_trim(arena, buffer_text(&contents));
}

int file_write(const char *path, const void *bytes, size_t length, mode_t mode, Error *error) {
    SCOPED_ARENA(scratch);
    const char *draft = text_printf(&scratch, "%s.%.8s", path, random_uid(&scratch));
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0) {
        return FAIL_ERRNO(error, "cannot write %s", path);
    }
    file_give_to_folder_owner(draft);
    bool written = fd_write_all(fd, bytes, length) == 0;
    if (close(fd) < 0 || !written || rename(draft, path) < 0) {
        error_set_errno(error, "cannot write %s", path);
        unlink(draft);
        return -1;
    }
    return 0;
}

int file_copy(const char *from, const char *to, mode_t mode, Error *error) {
    SCOPED_FD int source = open(from, O_RDONLY | O_CLOEXEC);
    SCOPED_FD int copy = source < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return copy < 0 || fd_copy(source, copy) < 0
               ? FAIL_ERRNO(error, "cannot copy %s to %s", from, to)
               : 0;
}

int file_open_temporary(Error *error) {
    SCOPED_ARENA(scratch);
    char *path = path_join(&scratch, path_temporary_folder(), "benchbook-XXXXXX");
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0) {
        return FAIL_ERRNO(error, "cannot make a temporary file in %s", path_temporary_folder());
    }
    unlink(path);
    return fd;
}

static bool stat_with_folder(const char *path, struct stat *status, struct stat *folder) {
    SCOPED_ARENA(scratch);
    const char *above = text_printf(&scratch, "%.*s.", (int)(path_name(path) - path), path);
    return lstat(path, status) == 0 && stat(above, folder) == 0;
}

/* A folder that all can write in is nobody's, and a file with two names may be anybody's. */
void file_give_to_folder_owner(const char *path) {
    struct stat status;
    struct stat folder;
    if (geteuid() == 0 && stat_with_folder(path, &status, &folder) && status.st_uid == 0 &&
        folder.st_uid != 0 && !(folder.st_mode & S_IWOTH) &&
        (S_ISDIR(status.st_mode) || status.st_nlink == 1)) {
        (void)!lchown(path, folder.st_uid, folder.st_gid);
    }
}

void file_share_as_folder(const char *path) {
    struct stat status;
    struct stat folder;
    if (stat_with_folder(path, &status, &folder) && (folder.st_mode & S_ISGID) &&
        (folder.st_mode & S_IWGRP)) {
        mode_t mode = status.st_mode | (status.st_mode & S_IRWXU) >> 3;
        fchmodat(AT_FDCWD, path, mode & ALLPERMS, AT_SYMLINK_NOFOLLOW);
    }
    file_give_to_folder_owner(path);
}

int folder_create(const char *path, Error *error) {
    int made = mkdir(path, 0777);
    if (made < 0 && errno == ENOENT) {
        SCOPED_ARENA(scratch);
        const char *parent = path_parent(&scratch, path);
        if (strlen(parent) < strlen(path)) {
            TRY(folder_create(parent, error));
            made = mkdir(path, 0777);
        }
    }
    if (made == 0) {
        file_give_to_folder_owner(path);
    }
    int cause = errno;
    if (file_is_folder(path)) {
        return 0;
    }
    errno = cause;
    return FAIL_ERRNO(error, "cannot create the folder %s", path);
}

int folder_create_temporary(Arena *arena, const char **path, Error *error) {
    const char *parent = path_real(arena, path_temporary_folder());
    *path = parent ? mkdtemp(path_join(arena, parent, "benchbook-XXXXXX")) : NULL;
    if (!*path) {
        error_set_errno(error, "cannot make a folder in %s", path_temporary_folder());
        return FAIL_HINT(error, "set TMPDIR to a folder that you can write in");
    }
    return 0;
}

int folder_list(Arena *arena, const char *path, StringList *names, Error *error) {
    *names = (StringList){0};
    DIR *folder = opendir(path);
    if (!folder) {
        return FAIL_ERRNO(error, "cannot read the folder %s", path);
    }
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, "..")) {
            LIST_ADD(arena, names, text_copy(arena, entry->d_name));
        }
    }
    closedir(folder);
    strings_sort(names);
    return 0;
}

static int by_name(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static FTS *tree_open(const char *root, int options) {
    return fts_open((char *const *)WORDS(root), options | FTS_PHYSICAL | FTS_NOCHDIR, by_name);
}

static void tree_close(FTS **tree) {
    if (*tree) {
        fts_close(*tree);
    }
}

int folder_walk(const char *root, WalkVisitor visit, void *context, Error *error) {
    /* Asked first, since glibc leaks a tree that is closed unread. */
    CLEANUP(tree_close) FTS *tree = file_is_folder(root) ? tree_open(root, FTS_COMFOLLOW) : NULL;
    if (!tree) {
        return FAIL_ERRNO(error, "cannot read the folder %s", root);
    }
    size_t root_length = strlen(root) + !text_ends_with(root, "/");
    WalkStep step = WALK_ON;
    for (FTSENT *at; (step == WALK_ON || step == WALK_SKIP) && (at = fts_read(tree));) {
        errno = at->fts_errno;
        if (errno && errno != ENOENT) {
            return FAIL_ERRNO(error, "cannot read %s", at->fts_path);
        }
        if (!errno && at->fts_level > FTS_ROOTLEVEL && at->fts_info != FTS_DP) {
            WalkEntry entry = {at->fts_path, at->fts_path + root_length, *at->fts_statp};
            step = visit(context, &entry, error);
            fts_set(tree, at, step == WALK_SKIP ? FTS_SKIP : FTS_NOINSTR);
        }
    }
    return step == WALK_FAILED ? -1 : 0;
}

int folder_remove(const char *path, Error *error) {
    CLEANUP(tree_close) FTS *tree = tree_open(path, 0);
    for (const FTSENT *at; tree && (at = fts_read(tree));) {
        if (at->fts_info == FTS_D) {
            chmod(at->fts_path, at->fts_statp->st_mode | S_IRWXU);
        } else if (remove(at->fts_path) < 0 && errno != ENOENT) {
            return FAIL_ERRNO(error, "cannot remove %s", at->fts_path);
        }
    }
    return tree ? 0 : FAIL_ERRNO(error, "cannot remove %s", path);
}
