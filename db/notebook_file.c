#include "db/notebook_file.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    PRESENCE = 0, /* the lock byte that no run has */
    HEADER_SIZE = 100,
    SCHEMA_COOKIE_OFFSET = 40,
    APPLICATION_ID_OFFSET = 68,
};

/* Just past the bytes that SQLite locks. */
static const off_t first_lock_byte = 0x40001000;

static struct flock lock_of(int64_t id, short type) {
    return (struct flock){.l_type = type,
                          .l_whence = SEEK_SET,
                          .l_start = first_lock_byte + (id & 0xffffffffff),
                          .l_len = 1};
}

static int set_lock(const Notebook *notebook, int command, int64_t id, short type) {
    struct flock lock = lock_of(id, type);
    return fcntl(notebook->fd, command, &lock);
}

void notebook_hold_run(Notebook *notebook, int64_t id) {
    set_lock(notebook, F_OFD_SETLK, id, F_RDLCK);
    LIST_ADD(&notebook->arena, &notebook->recording, id);
}

void notebook_release_run(Notebook *notebook, int64_t id) {
    set_lock(notebook, F_OFD_SETLK, id, F_UNLCK);
    EACH (held, &notebook->recording) {
        *held = *held == id ? 0 : *held;
    }
}

bool notebook_run_held_by_other(const Notebook *notebook, int64_t id) {
    struct flock lock = lock_of(id, F_WRLCK);
    return fcntl(notebook->fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool notebook_run_is_live(const Notebook *notebook, int64_t id) {
    EACH (held, &notebook->recording) {
        if (*held == id) {
            return true;
        }
    }
    return notebook_run_held_by_other(notebook, id);
}

static uint32_t big_endian(const unsigned char *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

bool has_sqlite_header(const void *bytes, size_t length) {
    static const char magic[] = "SQLite format 3";
    return length >= sizeof magic && memcmp(bytes, magic, sizeof magic) == 0;
}

/* Judged before SQLite sees the file, which might otherwise replay another program's journal. A
 * header of zeros is a first transaction that is under way or was cut short. */
static bool header_may_be_ours(int fd) {
    static const unsigned char zeros[HEADER_SIZE];
    unsigned char header[HEADER_SIZE] = {0};
    if (pread(fd, header, sizeof header, 0) < 0 || memcmp(header, zeros, sizeof header) == 0) {
        return true;
    }
    uint32_t application = big_endian(header + APPLICATION_ID_OFFSET);
    bool is_blank = application == 0 && big_endian(header + SCHEMA_COOKIE_OFFSET) == 0;
    return has_sqlite_header(header, sizeof header) && (application == APPLICATION_ID || is_blank);
}

int notebook_refuse_foreign(const Notebook *notebook, Error *error) {
    error_set(error, ERROR_SYSTEM, "%s is not a benchbook notebook", notebook->path);
    return FAIL_HINT(error, "it was left as it is; move it away, or name another with --notebook");
}

static int create_file(Notebook *notebook, Error *error) {
    const char *folder = path_parent(&notebook->arena, notebook->path);
    if (!file_is_folder(folder)) {
        TRY(folder_create(folder, error));
        file_share_as_folder(folder);
        notebook->made_folder = true;
    }
    notebook->fd = open(notebook->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    notebook->made_file = notebook->fd >= 0;
    if (!notebook->made_file) {
        return FAIL_ERRNO(error, "cannot create %s", notebook->path);
    }
    file_share_as_folder(notebook->path);
    return 0;
}

static void take_back_empty_file(Notebook *notebook) {
    struct stat status;
    if (notebook->made_file && fstat(notebook->fd, &status) == 0 && status.st_size == 0) {
        unlink(notebook->path);
        if (notebook->made_folder) {
            rmdir(path_parent(&notebook->arena, notebook->path));
        }
    }
}

/* SQLite would take the want of locks for another program's lock, and wait. */
static int show_presence(Notebook *notebook, Error *error) {
    if (set_lock(notebook, F_OFD_SETLKW, PRESENCE, F_RDLCK) == 0 ||
        (errno != ENOLCK && errno != ENOSYS && errno != EOPNOTSUPP)) {
        return 0;
    }
    error_set_errno(error, "the file system of the notebook %s gives no locks", notebook->path);
    take_back_empty_file(notebook);
    fd_close(&notebook->fd);
    return FAIL_HINT(error,
                     "keep it on a local disk with --notebook FILE or BENCHBOOK_NOTEBOOK, or "
                     "mount with locking (NFS: lockd; Lustre: -o flock)");
}

bool notebook_file_has_moved(const Notebook *notebook) {
    struct stat ours;
    struct stat there;
    if (fstat(notebook->fd, &ours) < 0) {
        return false;
    }
    return stat(notebook->path, &there) < 0 ? errno == ENOENT : ours.st_ino != there.st_ino;
}

int notebook_file_open(Notebook *notebook, bool create, Error *error) {
    while (notebook->fd < 0) {
        notebook->fd = open(notebook->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        if (notebook->fd < 0 && errno != ENOENT) {
            return FAIL_ERRNO(error, "cannot open the notebook %s", notebook->path);
        }
        if (notebook->fd < 0 && !create) {
            return 0;
        }
        if (notebook->fd < 0 && create_file(notebook, error) < 0) {
            return FAIL_HINT(error, "name a notebook that you can write with --notebook FILE");
        }
        struct stat status;
        if (fstat(notebook->fd, &status) < 0 || !S_ISREG(status.st_mode) ||
            !header_may_be_ours(notebook->fd)) {
            fd_close(&notebook->fd);
            return notebook_refuse_foreign(notebook, error);
        }
        TRY(show_presence(notebook, error));
        if (!file_exists(notebook->path)) {
            fd_close(&notebook->fd); /* its maker has just taken it back */
        }
    }
    return 0;
}

void notebook_file_close(Notebook *notebook) {
    if (notebook->made_file && set_lock(notebook, F_OFD_SETLK, PRESENCE, F_WRLCK) == 0) {
        take_back_empty_file(notebook);
    }
    fd_close(&notebook->fd);
}
