#include "cli/output.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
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

int output_open(Output *output, Error *error) {
    if (output->stream || !output->path) {
        output->stream = output->stream ? output->stream : stdout;
        return 0;
    }
    struct stat status;
    if (stat(output->path, &status) < 0 ||
        (S_ISREG(status.st_mode) && !is_open_as(STDERR_FILENO, &status))) {
        TRY(replacement_open(&output->file, output->path, error));
        output->stream = output->file.stream;
        return 0;
    }
    int fd = open(output->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    output->stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!output->stream) {
        cannot_write(output->path, error);
        fd_close(&fd);
        return -1;
    }
    return 0;
}

int output_finish(Output *output, Error *error) {
    if (output->file.stream) {
        return replacement_commit(&output->file, error);
    }
    if (stream_flush(output->stream) < 0 && errno != EPIPE) {
        return FAIL_ERRNO(error, "cannot write %s",
                          output->path ? output->path : "to standard output");
    }
    return 0;
}

void output_release(Output *output) {
    if (output->path && !output->file.stream) {
        stream_close(&output->stream);
    }
    replacement_release(&output->file);
}
