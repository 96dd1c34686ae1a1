#include "workspace/listing.h"

#include "base/buffer.h"
#include "base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static uint64_t mix(uint64_t stamp, uint64_t value) {
    stamp = (stamp ^ value) * 0x9e3779b97f4a7c15U;
    return stamp ^ (stamp >> 29);
}

static uint64_t mix_time(uint64_t stamp, struct timespec time) {
    return mix(mix(stamp, (uint64_t)time.tv_sec), (uint64_t)time.tv_nsec);
}

uint64_t stamp_of_text(const char *text) {
    uint64_t stamp = 1;
    for (; *text; text++) {
        stamp = mix(stamp, (unsigned char)*text);
    }
    return stamp | 1;
}

/* A folder's times follow its contents, which speak for themselves. */
static ListedFile describe(const char *path, const struct stat *status) {
    ListedFile file = {path, status->st_mode, 0, status->st_mtim, 1, 1};
    if (!S_ISDIR(status->st_mode)) {
        file.bytes = (double)status->st_size;
        file.version =
            mix_time(mix(mix(1, status->st_ino), (uint64_t)status->st_size), status->st_mtim);
        file.stamp = mix_time(mix(file.version, status->st_mode), status->st_ctim) | 1;
    }
    return file;
}

void listing_add(Arena *arena, Listing *listing, ListedFile file) {
    map_put(arena, &listing->index, file.path, listing->files.count);
    LIST_ADD(arena, &listing->files, file);
}

const ListedFile *listing_find(const Listing *listing, const char *path) {
    size_t index = 0;
    return map_find(&listing->index, path, &index) ? &listing->files.items[index] : NULL;
}

ListedFile listing_look(const char *top, const char *path) {
    SCOPED_ARENA(scratch);
    struct stat status;
    if (lstat(path[0] == '/' ? path : text_printf(&scratch, "%s/%s", top, path), &status) < 0) {
        return (ListedFile){.path = path};
    }
    return describe(path, &status);
}

typedef struct {
    Arena *arena;
    const Map *skipped;
    ListingMode mode;
    Buffer path;
    Listing listing;
} ListingWalk;

/* Not folder_walk: every session lists each tree, and a stat by descriptor costs half as much. */
static void list_folder(ListingWalk *walk, int parent, const char *name) {
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder) {
        return;
    }
    size_t length = walk->path.length;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        struct stat status;
        buffer_truncate(&walk->path, length);
        buffer_add_text(&walk->path, entry->d_name);
        if (text_equal(entry->d_name, ".") || text_equal(entry->d_name, "..") ||
            map_find(walk->skipped, walk->path.data, NULL) ||
            fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) < 0) {
            continue;
        }
        listing_add(walk->arena, &walk->listing,
                    describe(buffer_copy(walk->arena, &walk->path), &status));
        if (!S_ISDIR(status.st_mode)) {
            continue;
        }
        if (walk->mode == LIST_OPENING && (status.st_mode & S_IRWXU) != S_IRWXU) {
            fchmodat(fd, entry->d_name, (status.st_mode & ALLPERMS) | S_IRWXU, 0);
        }
        buffer_add_char(&walk->path, '/');
        list_folder(walk, fd, entry->d_name);
    }
    closedir(folder);
}

Listing listing_take(Arena *arena, const char *top, const Map *skipped, ListingMode mode) {
    ListingWalk walk = {arena, skipped, mode};
    list_folder(&walk, AT_FDCWD, top);
    buffer_release(&walk.path);
    return walk.listing;
}
