#include "cli/output.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static bool same_file(const struct stat *left, const struct stat *right) {
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

static bool is_open_as(int fd, const struct stat *status) {
    struct stat open_file;
    return fstat(fd, &open_file) == 0 && same_file(status, &open_file);
}

static const char *folder_of(Arena *arena, const char *path) {
    const char *name = path_name(path);
    return name == path ? "." : text_copy_part(arena, path, (size_t)(name - path));
}

static bool is_notebook(Arena *arena, const char *path, const char *notebook) {
    struct stat ours;
    struct stat theirs;
    if (stat(path, &ours) == 0 && stat(notebook, &theirs) == 0) {
        return same_file(&ours, &theirs);
    }
    /* The command may be about to create it. */
    return text_equal(path_name(path), path_name(notebook)) &&
           stat(folder_of(arena, path), &ours) == 0 &&
           stat(folder_of(arena, notebook), &theirs) == 0 && same_file(&ours, &theirs);
}

static int cannot_write(const char *path, Error *error) {
    error_set_errno(error, "cannot write %s", path);
    return FAIL_HINT(error, "name another file with -o");
}

int output_prepare(Output *output, Arena *arena, const char *path, const char *notebook,
                   Error *error) {
    *output = (Output){.arena = arena};
    if (!path || text_equal(path, "-")) {
        return 0;
    }
    if (!*path) {
        error_set(error, ERROR_USAGE, "-o needs the name of a file");
        return FAIL_HINT(error, "leave it out to write to standard output");
    }
    if (is_notebook(arena, path, notebook)) {
        error_set(error, ERROR_USAGE, "%s is the notebook itself", path);
        return FAIL_HINT(error, "name another file with -o");
    }
    struct stat status;
    if (stat(path, &status) < 0) {
        if (errno != ENOENT || access(folder_of(arena, path), W_OK | X_OK) < 0) {
            return cannot_write(path, error);
        }
        if (!text_ends_with(path, "/")) {
            output->path = path;
            return 0;
        }
        status.st_mode = S_IFDIR;
    } else if (is_open_as(STDOUT_FILENO, &status)) {
        return 0; /* opening /dev/stdout again would lose the place that ">>" gave it */
    }
    errno = EISDIR;
    if (S_ISDIR(status.st_mode) || access(path, W_OK) < 0) {
        return cannot_write(path, error);
    }
    output->path = path;
    return 0;
}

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

/* A draft beside the file, where renaming it loses nothing: no link, and no other owner. Or -1. */
static int open_draft(Output *output) {
    struct stat status;
    bool exists = lstat(output->path, &status) == 0;
    output->target = exists ? path_real(output->arena, output->path) : output->path;
    if (exists && (!output->target || stat(output->target, &status) < 0 || status.st_nlink != 1 ||
                   status.st_uid != geteuid() || status.st_gid != getegid())) {
        return -1;
    }
    const char *draft =
        text_printf(output->arena, "%s/.benchbook-%.8s", folder_of(output->arena, output->target),
                    random_uid(output->arena));
    guard_draft(draft);
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    if (fd >= 0) {
        output->draft = draft;
        if (exists) {
            fchmod(fd, status.st_mode & ACCESSPERMS);
        }
    }
    return fd;
}

int output_open(Output *output, Error *error) {
    if (output->stream || !output->path) {
        output->stream = output->stream ? output->stream : stdout;
        return 0;
    }
    struct stat status;
    int fd;
    if (stat(output->path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || is_open_as(STDERR_FILENO, &status))) {
        fd = open(output->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    } else {
        fd = open_draft(output);
        output->spooled = fd < 0;
        if (output->spooled) {
            TRY(fd = file_open_temporary(error));
        }
    }
    output->stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!output->stream) {
        cannot_write(output->path, error);
        fd_close(&fd);
        return -1;
    }
    return 0;
}

static int copy_spool(int spool, const char *path) {
    if (lseek(spool, 0, SEEK_SET) < 0) {
        return -1;
    }
    SCOPED_FD int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return fd < 0 ? -1 : fd_copy(spool, fd);
}

/* After a failed write stdio keeps the fact but not the cause, so that is asked for again. */
static int flush(FILE *stream) {
    if (fflush(stream) == 0 && !ferror(stream)) {
        return 0;
    }
    if (write(fileno(stream), "\n", 1) >= 0) {
        errno = EIO;
    }
    return -1;
}

int output_finish(Output *output, Error *error) {
    const char *name = output->path ? output->path : "to standard output";
    if (flush(output->stream) < 0) {
        return errno == EPIPE ? 0 : FAIL_ERRNO(error, "cannot write %s", name);
    }
    if (!output->path) {
        return 0;
    }
    if (output->spooled && copy_spool(fileno(output->stream), output->path) < 0) {
        return FAIL_ERRNO(error, "cannot write %s", name);
    }
    int closed = fclose(output->stream);
    output->stream = NULL;
    if (closed != 0 || (output->draft && rename(output->draft, output->target) < 0)) {
        return FAIL_ERRNO(error, "cannot write %s", name);
    }
    output->draft = NULL;
    return 0;
}

void output_release(Output *output) {
    if (output->path) {
        stream_close(&output->stream);
    }
    if (output->draft) {
        unlink(output->draft);
    }
    unfinished_draft = NULL;
}
