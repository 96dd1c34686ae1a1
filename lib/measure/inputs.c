#include "measure/inputs.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* Below this, reading costs no more than remembering. */
static const double remembered_from_bytes = 1 << 20;

const char *input_split(Arena *arena, const char *text, const char *folder, const char **path) {
    size_t length = strcspn(text, "=/");
    bool named = length > 0 && text[length] == '=' && !file_exists(path_join(arena, folder, text));
    *path = named ? text + length + 1 : text;
    return named ? text_copy_part(arena, text, length) : NULL;
}

int inputs_parse(Arena *arena, const StringList *texts, const char *folder, FileList *inputs,
                 Error *error) {
    *inputs = (FileList){0};
    Map uses = {0};
    EACH (text, texts) {
        FileRecord input = {.bytes = NAN};
        input.name = input_split(arena, *text, folder, &input.path);
        if (text_is_empty(input.path)) {
            error_set(error, ERROR_USAGE, "the input '%s' has no path", *text);
            return FAIL_HINT(error, "write PATH or NAME=PATH");
        }
        const char *file = path_name(path_join(arena, folder, input.path));
        map_put(arena, &uses, file, map_find(&uses, file, NULL) ? 2 : 1);
        LIST_ADD(arena, inputs, input);
    }
    Map names = {0};
    EACH (input, inputs) {
        const char *file = path_name(path_join(arena, folder, input->path));
        size_t count = 0;
        map_find(&uses, file, &count);
        input->name = input->name ? input->name : count == 1 && *file ? file : input->path;
        if (map_find(&names, input->name, NULL)) {
            error_set(error, ERROR_USAGE, "two inputs are called '%s'", input->name);
            return FAIL_HINT(error, "give each once, or name them as NAME=PATH");
        }
        map_put(arena, &names, input->name, 0);
    }
    return 0;
}

/* What the file system says of an input. While that stays the same, so do the contents. */
typedef struct {
    Hash facts;
    double bytes;
    double changed_at; /* the newest change, in seconds since 1970 */
} Stamp;

static void stamp_add(Stamp *stamp, const char *name, const struct stat *status) {
    int64_t facts[] = {(int64_t)status->st_dev, (int64_t)status->st_ino, status->st_size,
                       status->st_mtim.tv_sec,  status->st_mtim.tv_nsec, status->st_ctim.tv_sec,
                       status->st_ctim.tv_nsec};
    hash_add_field(&stamp->facts, name);
    hash_add(&stamp->facts, facts, sizeof facts);
    stamp->bytes += (double)status->st_size;
    stamp->changed_at = fmax(stamp->changed_at, timespec_seconds(status->st_ctim));
}

typedef struct {
    Stamp *stamp; /* one of these two */
    Hash *contents;
    double bytes;
} FolderPass;

/* git's and our own records change by themselves, and are no part of the data. */
static WalkStep visit(void *context, const WalkEntry *entry, Error *error) {
    static const char *const records[] = {".git", ".benchbook", NULL};
    FolderPass *pass = context;
    struct stat status;
    if (text_is_one_of(path_name(entry->path), records)) {
        return WALK_SKIP;
    }
    if (stat(entry->path, &status) < 0 || !S_ISREG(status.st_mode)) {
        return WALK_ON;
    }
    if (pass->stamp) {
        stamp_add(pass->stamp, entry->relative, &status);
        return WALK_ON;
    }
    Hash file = hash_start();
    if (hash_add_file(&file, entry->path, &pass->bytes, error) < 0) {
        return WALK_FAILED;
    }
    hash_add_field(pass->contents, entry->relative);
    hash_add_field(pass->contents, hash_digest(&file).hex);
    return WALK_ON;
}

static int take_stamp(const char *path, Stamp *stamp, Error *error) {
    *stamp = (Stamp){.facts = hash_start()};
    struct stat status;
    if (stat(path, &status) < 0) {
        error_set_errno(error, "cannot read the input %s", path);
        return FAIL_HINT(error, "check the path: an input must be there before the build, and "
                                "--input replaces the remembered ones");
    }
    if (S_ISDIR(status.st_mode)) {
        return folder_walk(path, visit, &(FolderPass){.stamp = stamp}, error);
    }
    if (!S_ISREG(status.st_mode)) {
        error_set(error, ERROR_USAGE, "the input %s is neither a file nor a folder", path);
        return FAIL_HINT(error, "each execution reads it again, so save it to a file first");
    }
    stamp_add(stamp, "", &status);
    return 0;
}

static int read_contents(const char *path, Digest *digest, double *bytes, Error *error) {
    Hash hash = hash_start();
    FolderPass pass = {.contents = &hash};
    if (file_is_folder(path)) {
        TRY(folder_walk(path, visit, &pass, error));
    } else {
        TRY(hash_add_file(&hash, path, &pass.bytes, error));
    }
    *digest = hash_digest(&hash);
    *bytes = pass.bytes;
    return 0;
}

/* One small file for each path, holding its stamp and its hash. */
static const char *memo_path(Arena *arena, const char *path) {
    Hash name = hash_start();
    hash_add_field(&name, path);
    const char *cache = path_cache_folder(arena);
    return cache ? text_printf(arena, "%s/hashes/%.32s", cache, hash_digest(&name).hex) : NULL;
}

/* A write in the same tick of the file system's clock would leave the stamp as it is. Whole
 * seconds suggest a file system that keeps nothing finer. */
static bool has_settled(const Stamp *stamp) {
    double tick = stamp->changed_at == floor(stamp->changed_at) ? 2 : 0.02;
    return clock_wall_seconds() > stamp->changed_at + tick;
}

int input_hash(Arena *arena, FileRecord *input, const char *folder, Error *error) {
    const char *path = path_join(arena, folder, input->path);
    Stamp stamp;
    TRY(take_stamp(path, &stamp, error));
    Digest facts = hash_digest(&stamp.facts);
    const char *memo = stamp.bytes >= remembered_from_bytes ? memo_path(arena, path) : NULL;
    const char *stored = memo ? file_read_text(arena, memo) : NULL;
    const char *known = stored ? text_after(stored, facts.hex) : NULL;
    if (known && strlen(known) == strlen(facts.hex)) {
        input->sha256 = known;
        input->bytes = stamp.bytes;
        return 0;
    }
    bool settled = has_settled(&stamp);
    Digest digest;
    TRY(read_contents(path, &digest, &input->bytes, error));
    input->sha256 = text_copy(arena, digest.hex);
    if (memo && settled && folder_create(path_parent(arena, memo), IGNORED_ERROR) == 0) {
        const char *line = text_printf(arena, "%s%s", facts.hex, digest.hex);
        file_write(memo, line, strlen(line), 0600, IGNORED_ERROR);
    }
    return 0;
}
