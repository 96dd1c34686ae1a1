#include "workspace/extras.h"

#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_COPIED_INPUT_BYTES = 16 << 20, /* a smaller one is copied, so that a build may write it */
    MOST_SHARED_FILES = 200,            /* each is a mount; beyond that, whole folders are */
};

typedef LIST(ListedFile) ListedFiles;

static int largest_first(const void *left, const void *right) {
    const ListedFile *a = left;
    const ListedFile *b = right;
    return a->bytes != b->bytes ? (a->bytes < b->bytes ? 1 : -1) : strcmp(a->path, b->path);
}

static void sort_by_size(ListedFiles *files) {
    if (files->count > 0) {
        qsort(files->items, files->count, sizeof *files->items, largest_first);
    }
}

bool extras_is_installed(const Extras *extras, const char *path) {
    return path_inside_any(&extras->environments, path) || text_starts_with(path, "node_modules") ||
           strstr(path, "/node_modules") || strstr(path, "/site-packages");
}

/* The place in the listing of the folder around each file; its own at the top. */
static size_t *find_parents(Arena *arena, const Listing *all) {
    size_t *parents = NEW_ARRAY(arena, size_t, all->files.count + 1);
    for (size_t i = 0; i < all->files.count; i++) {
        const char *path = all->files.items[i].path;
        const char *slash = strrchr(path, '/');
        parents[i] = i;
        if (slash) {
            map_find(&all->index, text_copy_part(arena, path, (size_t)(slash - path)), &parents[i]);
        }
    }
    return parents;
}

typedef struct {
    Extras *extras;
    Listing all; /* a folder's bytes are those of the extras in it that are still to be copied */
    size_t *parents;
    bool *is_extra;
    bool *is_dropped;
    double bytes;
} ExtrasChoice;

static size_t place_of(const ExtrasChoice *choice, const ListedFile *file) {
    return (size_t)(listing_find(&choice->all, file->path) - choice->all.files.items);
}

/* False when it already was, with a folder above it. */
static bool stop_copying(ExtrasChoice *choice, size_t place) {
    ListedFile *files = choice->all.files.items;
    for (size_t at = place;; at = choice->parents[at]) {
        if (choice->is_dropped[at] || map_find(&choice->extras->shared, files[at].path, NULL)) {
            return false;
        }
        if (at == choice->parents[at]) {
            break;
        }
    }
    choice->bytes -= files[place].bytes;
    for (size_t at = place; at != choice->parents[at];) {
        at = choice->parents[at];
        files[at].bytes -= files[place].bytes;
    }
    return true;
}

static void share(Arena *arena, ExtrasChoice *choice, const ListedFile *file) {
    if (stop_copying(choice, place_of(choice, file))) {
        map_put(arena, &choice->extras->shared, file->path, 0);
    }
}

static void drop(ExtrasChoice *choice, const ListedFile *file) {
    size_t place = place_of(choice, file);
    choice->is_dropped[place] |= stop_copying(choice, place);
}

static bool is_tracked(const ExtrasChoice *choice, const char *path) {
    return checkout_find(choice->extras->today, path) != NULL;
}

/* A build could not write what is shared, so what it can make again is left out instead. */
static void make_fit(Arena *arena, ExtrasChoice *choice, const ExtrasRules *rules) {
    SCOPED_ARENA(scratch);
    ListedFiles files = {0};
    ListedFiles folders = {0};
    EACH (file, &choice->all.files) {
        if (is_tracked(choice, file->path)) {
            continue;
        }
        if (!S_ISDIR(file->mode)) {
            LIST_ADD(&scratch, &files, *file);
        } else if (!extras_is_installed(choice->extras, file->path) &&
                   listing_find(&choice->all, path_join(&scratch, file->path, "CACHEDIR.TAG"))) {
            drop(choice, file);
        }
    }
    sort_by_size(&files);
    for (size_t i = 0; i < files.count && i < MOST_SHARED_FILES && choice->bytes > rules->room;
         i++) {
        const ListedFile *file = &files.items[i];
        if (rules->builds && !extras_is_installed(choice->extras, file->path) &&
            vcs_file_is_compiled(path_join(&scratch, choice->extras->root, file->path))) {
            drop(choice, file);
        } else {
            share(arena, choice, file);
        }
    }
    EACH (file, &choice->all.files) {
        if (S_ISDIR(file->mode) && !is_tracked(choice, file->path)) {
            LIST_ADD(&scratch, &folders, *file);
        }
    }
    sort_by_size(&folders);
    for (size_t i = 0; i < folders.count && choice->bytes > rules->room; i++) {
        share(arena, choice, &folders.items[i]);
    }
}

static Listing list_work_tree(Arena *arena, Extras *extras) {
    Map skipped = checkout_git_folders(arena, extras->today);
    const char *cache = path_cache_folder(arena);
    const char *real = cache ? path_real(arena, cache) : NULL;
    const char *below = real ? path_inside(extras->root, real) : NULL;
    if (below) {
        map_put(arena, &skipped, below, 0);
        LIST_ADD(arena, &extras->passages, below);
    }
    Listing all = listing_take(arena, extras->root, &skipped, LIST_AS_IT_IS);
    EACH (file, &extras->today->files) {
        if (!listing_find(&all, file->path)) {
            map_put(arena, &extras->absent, file->path, 0);
        }
    }
    EACH (file, &all.files) {
        const char *name = path_name(file->path);
        if (name != file->path &&
            (text_equal(name, "pyvenv.cfg") || text_equal(name, "conda-meta"))) {
            LIST_ADD(arena, &extras->environments, path_parent(arena, file->path));
        }
        extras->has_bytecode |= text_equal(name, "__pycache__");
    }
    return all;
}

Extras extras_list(Arena *arena, const char *root, const Checkout *today,
                   const ExtrasRules *rules) {
    SCOPED_ARENA(scratch);
    Extras extras = {root, today};
    ExtrasChoice choice = {&extras, list_work_tree(arena, &extras)};
    ListedFile *files = choice.all.files.items;
    size_t count = choice.all.files.count;
    choice.parents = find_parents(&scratch, &choice.all);
    choice.is_extra = NEW_ARRAY(&scratch, bool, count + 1);
    choice.is_dropped = NEW_ARRAY(&scratch, bool, count + 1);
    for (size_t i = count; i-- > 0;) {
        size_t parent = choice.parents[i];
        choice.is_extra[i] |= !is_tracked(&choice, files[i].path);
        if (choice.is_extra[i]) {
            choice.is_extra[parent] = true;
            *(parent == i ? &choice.bytes : &files[parent].bytes) += files[i].bytes;
        }
    }
    EACH (path, &rules->inputs) {
        const ListedFile *input = listing_find(&choice.all, *path);
        if (input && !is_tracked(&choice, *path) && input->bytes > MOST_COPIED_INPUT_BYTES) {
            share(arena, &choice, input);
        }
    }
    if (choice.bytes > rules->room) {
        make_fit(arena, &choice, rules);
    }
    for (size_t i = 0; i < count; i++) {
        size_t parent = choice.parents[i];
        choice.is_dropped[i] |= parent != i && (choice.is_dropped[parent] ||
                                                map_find(&extras.shared, files[parent].path, NULL));
        if (choice.is_extra[i] && !choice.is_dropped[i]) {
            listing_add(arena, &extras.files, files[i]);
        }
    }
    return extras;
}
