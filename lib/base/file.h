/* Files, folders and descriptors. Errors are ERROR_SYSTEM and name the path. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/buffer.h"
#include "base/list.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/types.h>

/* read and write that go on after a signal; -1 leaves the cause in errno. */
ssize_t fd_read(int fd, void *bytes, size_t size);
int fd_write_all(int fd, const void *bytes, size_t length);
/* From the present place of `from` to its end. */
int fd_copy(int from, int to);
void fd_close(int *fd);
/* Fails if any write to the stream has, with the cause in errno. */
int stream_flush(FILE *stream);
void stream_close(FILE **stream);
#define SCOPED_FD CLEANUP(fd_close)
#define SCOPED_STREAM CLEANUP(stream_close)

bool file_exists(const char *path);
bool file_is_folder(const char *path);
/* Seconds since 1970; NaN when it is not there. */
double file_modified_at(const char *path);
/* Appends the file to `contents`; one of more than `limit` bytes is refused. */
int file_read(const char *path, size_t limit, Buffer *contents, Error *error);
/* A small file such as those under /proc, trimmed; NULL when it cannot be read. */
char *file_read_text(Arena *arena, const char *path);
/* Replaces a file of our own in one step, so a reader never sees a part of it. For the user's
 * files there is base/replacement.h. */
int file_write(const char *path, const void *bytes, size_t length, mode_t mode, Error *error);
/* `to` must not exist yet. */
int file_copy(const char *from, const char *to, mode_t mode, Error *error);
/* An open file with no name, which vanishes with its descriptor; -1 on failure. */
int file_open_temporary(Error *error);

/* What root has made in another user's folder, as under sudo, must stay theirs to change.
 * file_write and folder_create do this themselves. */
void file_give_to_folder_owner(const char *path);
/* That, and in a folder that a group shares (setgid and writable) it lets the group write too. */
void file_share_as_folder(const char *path);

/* Makes the folder and any missing parent. */
int folder_create(const char *path, Error *error);
/* A new folder for this user alone, with links resolved; the caller removes it. */
int folder_create_temporary(Arena *arena, const char **path, Error *error);
/* The names in a folder, sorted. */
int folder_list(Arena *arena, const char *path, StringList *names, Error *error);

typedef enum {
    WALK_FAILED = -1,
    WALK_ON,
    WALK_SKIP, /* do not enter this folder */
    WALK_STOP,
} WalkStep;

typedef struct {
    const char *path;     /* lent for the call */
    const char *relative; /* from the walk's root */
    struct stat status;   /* of a link itself */
} WalkEntry;

typedef WalkStep (*WalkVisitor)(void *context, const WalkEntry *entry, Error *error);

/* Visits all below `root` in sorted order, a folder before its contents, following no link. */
int folder_walk(const char *root, WalkVisitor visit, void *context, Error *error);
/* Removes a file or a whole tree, read-only folders included. Absence is success. */
int folder_remove(const char *path, Error *error);

#endif
