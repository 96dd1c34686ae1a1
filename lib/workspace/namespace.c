#include "workspace/namespace.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *from;
    const char *onto;
    bool read_only;
} Bind;

typedef LIST(Bind) BindList;

/* From the child that makes the namespace. */
typedef struct {
    int cause; /* 0 when all is mounted */
    bool needed_users;
} MountReport;

static int write_setting(const char *path, const char *text) {
    SCOPED_FD int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd < 0 ? -1 : fd_write_all(fd, text, strlen(text));
}

/* The user keeps their own ids, and so loses every capability again at the first exec. */
static int become_owner(void) {
    SCOPED_ARENA(scratch);
    const char *users = text_printf(&scratch, "%u %u 1", geteuid(), geteuid());
    const char *groups = text_printf(&scratch, "%u %u 1", getegid(), getegid());
    TRY(unshare(CLONE_NEWUSER | CLONE_NEWNS));
    TRY(write_setting("/proc/self/setgroups", "deny"));
    TRY(write_setting("/proc/self/uid_map", users));
    return write_setting("/proc/self/gid_map", groups);
}

static int bind_one(const Bind *bind) {
    TRY(mount(bind->from, bind->onto, NULL, MS_BIND, NULL));
    if (!bind->read_only) {
        return 0;
    }
    /* A user namespace may not drop these flags, and statvfs numbers them as mount does. */
    struct statvfs volume;
    TRY(statvfs(bind->onto, &volume));
    unsigned long locked = volume.f_flag & (ST_NOSUID | ST_NODEV | ST_NOEXEC);
    return mount(NULL, bind->onto, NULL, MS_REMOUNT | MS_BIND | MS_RDONLY | locked, NULL);
}

/* Each source is opened before the first mount, which may hide it. */
static int mount_all(const BindList *binds, bool *needed_users) {
    SCOPED_ARENA(scratch);
    *needed_users = unshare(CLONE_NEWNS) < 0;
    if (*needed_users) {
        TRY(become_owner());
    }
    TRY(mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL));
    EACH (bind, binds) {
        int source = open(bind->from, O_PATH);
        TRY(source);
        bind->from = text_printf(&scratch, "/proc/self/fd/%d", source);
    }
    EACH (bind, binds) {
        TRY(bind_one(bind));
    }
    return 0;
}

static int open_part(pid_t child, const char *name) {
    SCOPED_ARENA(scratch);
    return open(text_printf(&scratch, "/proc/%d/ns/%s", (int)child, name), O_RDONLY | O_CLOEXEC);
}

/* A child makes the namespace, and waits until we hold it. -1 leaves the cause in errno. */
static int create(const BindList *binds, Namespace *namespace) {
    *namespace = (Namespace){-1, -1};
    int ends[2];
    TRY(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
    MountReport report;
    memset(&report, 0, sizeof report);
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        report.cause = mount_all(binds, &report.needed_users) < 0 ? errno : 0;
        fd_write_all(ends[1], &report, sizeof report);
        fd_read(ends[1], &report, 1);
        _exit(0);
    }
    close(ends[1]);
    if (fd_read(ends[0], &report, sizeof report) != sizeof report) {
        report.cause = EPERM; /* a filter on system calls may kill rather than refuse */
    }
    if (report.cause == 0 &&
        ((namespace->mounts = open_part(child, "mnt")) < 0 ||
         (report.needed_users && (namespace->users = open_part(child, "user")) < 0))) {
        report.cause = errno;
        namespace_close(namespace);
    }
    close(ends[0]);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    errno = report.cause;
    return report.cause == 0 ? 0 : -1;
}

static void add_own(Arena *arena, BindList *binds, const char *root, const StringList *paths,
                    bool read_only) {
    EACH (below, paths) {
        const char *path = path_join(arena, root, *below);
        LIST_ADD(arena, binds, (Bind){path, path, read_only});
    }
}

int namespace_open(const View *view, const StringList *passages, Namespace *namespace,
                   Error *error) {
    SCOPED_ARENA(scratch);
    BindList binds = {0};
    LIST_ADD(&scratch, &binds, (Bind){view->copy, view->root});
    add_own(&scratch, &binds, view->root, passages, false);
    add_own(&scratch, &binds, view->root, &view->shared, true);
    LIST_ADD(&scratch, &binds, (Bind){view->root, view->origin, true});
    if (create(&binds, namespace) < 0) {
        return FAIL_ERRNO(error, "cannot mount a copy over %s", view->root);
    }
    return 0;
}

void namespace_close(Namespace *namespace) {
    fd_close(&namespace->mounts);
    fd_close(&namespace->users);
}

static const char *remedy(void) {
    SCOPED_ARENA(scratch);
    const char *restricted = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
    if (text_equal(file_read_text(&scratch, restricted), "1")) {
        return "run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0";
    }
    if (file_exists("/.dockerenv") || file_exists("/run/.containerenv")) {
        return "start the container with --security-opt seccomp=unconfined --security-opt "
               "apparmor=unconfined";
    }
    return "allow user namespaces: see the sysctls user.max_user_namespaces and "
           "kernel.unprivileged_userns_clone";
}

int namespace_try(bool *needs_users, Error *error) {
    if (text_equal(getenv("BENCHBOOK_NAMESPACE"), "off")) {
        error_set(error, ERROR_SYSTEM, "BENCHBOOK_NAMESPACE is off");
        return FAIL_HINT(error, "unset BENCHBOOK_NAMESPACE");
    }
    Bind bind = {"/dev/null", "/dev/null"};
    CLEANUP(namespace_close) Namespace namespace;
    if (create(&(BindList){.items = &bind, .count = 1}, &namespace) < 0) {
        error_set_errno(error, "the system forbids mount namespaces");
        return FAIL_HINT(error, "%s", remedy());
    }
    *needs_users = namespace.users >= 0;
    return 0;
}
