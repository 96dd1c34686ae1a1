/* Preloaded into benchbook, makes its Nth change to a file go wrong. FAULT_AT is N, from 1, and
 * FAULT is "kill" (SIGKILL there) or "full" (ENOSPC for the notebook from there on). At a normal
 * exit, the number of changes goes to the file FAULT_COUNT. Children are not affected. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static long changes;
static long fault_at;
static int kills;
static pid_t owner;

__attribute__((constructor)) static void start(void) {
    const char *at = getenv("FAULT_AT");
    const char *fault = getenv("FAULT");
    fault_at = at ? strtol(at, NULL, 10) : 0;
    kills = fault && strcmp(fault, "kill") == 0;
    owner = getpid();
    unsetenv("LD_PRELOAD");
}

__attribute__((destructor)) static void finish(void) {
    const char *path = getenv("FAULT_COUNT");
    FILE *out = path && getpid() == owner ? fopen(path, "w") : NULL;
    if (out) {
        fprintf(out, "%ld", changes);
        fclose(out);
    }
}

static int is_faulty(void) {
    int faulty = getpid() == owner && ++changes >= fault_at && fault_at > 0;
    if (faulty && kills) {
        raise(SIGKILL);
    }
    return faulty;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved */

/* In benchbook, only SQLite writes at an offset. */
ssize_t pwrite64(int fd, const void *bytes, size_t length, off64_t offset) {
    if (is_faulty()) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_pwrite64, fd, bytes, length, offset);
}

ssize_t write(int fd, const void *bytes, size_t length) {
    is_faulty();
    return syscall(SYS_write, fd, bytes, length);
}

int unlink(const char *path) {
    is_faulty();
    return unlinkat(AT_FDCWD, path, 0);
}

/* The machine stays up, so nothing needs to reach the disk. */
int fdatasync(int fd) {
    (void)fd;
    is_faulty();
    return 0;
}

int fsync(int fd) {
    return fdatasync(fd);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
