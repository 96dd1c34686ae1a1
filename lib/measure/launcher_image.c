#include "measure/launcher_image.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <unistd.h>

__asm__(".pushsection .rodata\n"
        "launcher_bytes:\n"
        ".incbin \"" LAUNCHER_FILE "\"\n"
        "launcher_bytes_end:\n"
        ".popsection\n");

__attribute__((visibility("hidden"))) extern const char launcher_bytes[], launcher_bytes_end[];

static size_t image_size(void) {
    return (size_t)((uintptr_t)launcher_bytes_end - (uintptr_t)launcher_bytes);
}

/* Signals that we ignore would otherwise stay ignored in every measured command. */
static int spawn(const char *path, int socket, pid_t *pid) {
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    char name[] = "benchbook-launcher";
    char *arguments[] = {name, NULL};
    int cause = posix_spawn(pid, path, &actions, &attributes, arguments, arguments + 1);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = cause;
    return cause == 0 ? 0 : -1;
}

static int spawn_from_memory(Arena *arena, int socket, pid_t *pid) {
    SCOPED_FD int fd = memfd_create("benchbook-launcher", MFD_CLOEXEC);
    if (fd < 0 || fd_write_all(fd, launcher_bytes, image_size()) < 0) {
        return -1;
    }
    return spawn(text_printf(arena, "/proc/self/fd/%d", fd), socket, pid);
}

int launcher_image_spawn(int socket, pid_t *pid, Error *error) {
    SCOPED_ARENA(scratch);
    if (spawn_from_memory(&scratch, socket, pid) == 0) {
        return 0;
    }
    /* Hardened systems forbid executing memory, and some roots have no /proc. */
    const char *path = text_printf(&scratch, "%s/benchbook-launcher-%s", path_temporary_folder(),
                                   random_uid(&scratch));
    int result = file_write(path, launcher_bytes, image_size(), 0700, error);
    if (result == 0 && spawn(path, socket, pid) < 0) {
        result = FAIL_ERRNO(error, "cannot execute %s", path);
    }
    unlink(path);
    if (result < 0) {
        error_add_context(error, "cannot start the launcher");
        error_set_hint(error, "set TMPDIR to a folder where programs may be written and executed");
    }
    return result;
}
