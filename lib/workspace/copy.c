#include "workspace/copy.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "workspace/dating.h"
#include "workspace/namespace.h"
#include "workspace/transfer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    FOLDER_SOURCE = 1, /* as a folder's stamp */
    SHARED_FILE_SOURCE = 2,
    SHARED_FOLDER_SOURCE = 4,
};

void copy_look(Copy *copy) {
    Map skipped = checkout_git_folders(copy->arena, &copy->snapshot);
    copy->present = listing_take(copy->arena, copy->slot.tree, &skipped, LIST_OPENING);
}

void copy_enter(Copy *copy, bool mounted, bool afresh) {
    Arena *arena = copy->arena;
    copy->view = (View){copy->extras->root, copy->slot.tree, mounted ? &copy->namespace : NULL,
                        mounted ? path_join(arena, copy->slot.folder, "origin") : NULL};
    copy->record = afresh ? (BuildRecord){arena} : build_record_read(arena, copy->slot.folder);
    copy_look(copy);
}

static const CheckoutFile *tracked_file(const Copy *copy, const char *path) {
    const CheckoutFile *file = checkout_find(&copy->snapshot, path);
    return file && !map_find(&copy->extras->absent, path, NULL) ? file : NULL;
}

uint64_t copy_source(const Copy *copy, const char *path) {
    const CheckoutFile *tracked = tracked_file(copy, path);
    if (tracked) {
        return tracked->id ? stamp_of_text(tracked->id) : FOLDER_SOURCE;
    }
    const ListedFile *extra = listing_find(&copy->extras->files, path);
    if (!extra || map_find(&copy->withheld, path, NULL)) {
        return 0;
    }
    if (map_find(&copy->extras->shared, path, NULL)) {
        return S_ISDIR(extra->mode) ? SHARED_FOLDER_SOURCE : SHARED_FILE_SOURCE;
    }
    return extra->stamp;
}

/* Afterwards a stamp in the record means that the file can stay. */
static void revise_record(Copy *copy, CopyUpdate how) {
    EACH (each, &copy->record.files) {
        KeptFile *kept = *each;
        KeptFacts *is = &kept->is;
        bool is_outside = kept->path[0] == '/';
        if (how == START_OVER) {
            kept->steps = (StepNumbers){0};
            is->source_digest = is->uses = 0;
            is->marks &= ~(unsigned)KEPT_UNBUILT;
        }
        if (is_outside || (is->marks & KEPT_PRODUCT)) {
            *is = how == START_OVER ? (KeptFacts){0} : *is;
            continue;
        }
        const ListedFile *present = listing_find(&copy->present, kept->path);
        uint64_t source = copy_source(copy, kept->path);
        if (source != is->source) {
            bool is_edit = tracked_file(copy, kept->path) || !is->source;
            *is = (KeptFacts){.source_digest = is->source_digest,
                              .marks = is_edit && source ? KEPT_UNBUILT : 0,
                              .uses = is->uses};
        } else if (!present || present->stamp != is->stamp) {
            is->stamp = 0;
        }
    }
}

static int remove_strays(const Copy *copy, Error *error) {
    SCOPED_FD int top = open(copy->slot.tree, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = copy->present.files.count; i-- > 0;) {
        const ListedFile *file = &copy->present.files.items[i];
        const KeptFile *kept = build_record_find(&copy->record, file->path);
        if ((!kept || !kept->is.stamp) &&
            unlinkat(top, file->path, S_ISDIR(file->mode) ? AT_REMOVEDIR : 0) < 0 &&
            errno != ENOTEMPTY && errno != ENOENT) {
            return FAIL_ERRNO(error, "cannot remove %s/%s", copy->slot.tree, file->path);
        }
    }
    return 0;
}

/* NULL when the path needs no writing. */
static KeptFile *to_write(Copy *copy, const char *path) {
    KeptFile *kept = build_record_find(&copy->record, path);
    if (kept && (kept->is.stamp || (kept->is.marks & KEPT_PRODUCT))) {
        return NULL;
    }
    uint64_t source = copy_source(copy, path);
    if (!source) {
        return NULL;
    }
    if (!kept) {
        kept = build_record_file(&copy->record, path);
        kept->is.marks = KEPT_UNBUILT;
    }
    kept->is.source = source;
    return kept;
}

static void note_written(const Copy *copy, KeptFile *kept) {
    ListedFile file = listing_look(copy->slot.tree, kept->path);
    kept->is.stamp = file.stamp;
    kept->is.version = file.version;
    kept->is.bytes = file.bytes;
    kept->is.marks |= S_ISDIR(file.mode) ? KEPT_FOLDER : 0;
}

static int write_snapshot(Copy *copy, CopyUpdate how, Error *error) {
    SCOPED_ARENA(scratch);
    CheckoutOrder order = {copy->slot.tree, copy->view.origin, .absent = &copy->extras->absent};
    EACH (file, &copy->snapshot.files) {
        KeptFile *kept = tracked_file(copy, file->path) ? to_write(copy, file->path) : NULL;
        if (kept && file->id) {
            map_put(&scratch, &order.paths, file->path, 0);
        } else if (kept) {
            TRY(folder_create(text_printf(&scratch, "%s/%s", order.top, file->path), error));
        }
    }
    TRY(checkout_write(&copy->snapshot, &order, error));
    struct timespec now = dating_now(&copy->snapshot, copy->extras);
    copy->record.state.dated_at = how == START_OVER ? now : copy->record.state.dated_at;
    EACH (file, &copy->snapshot.files) {
        KeptFile *kept = build_record_find(&copy->record, file->path);
        if (!tracked_file(copy, file->path) || (kept->is.marks & KEPT_PRODUCT)) {
            continue;
        }
        kept->is.marks |= KEPT_TRACKED;
        if (!kept->is.stamp) {
            TRY(transfer_turn_link(&copy->view, file->path, error));
        }
        /* A failed build may have left half a product that is newer than its source. */
        if (how == START_OVER || !kept->is.stamp || (kept->is.marks & KEPT_UNBUILT)) {
            dating_set(copy->slot.tree, file, now);
            note_written(copy, kept);
        }
    }
    return 0;
}

/* Nothing is written through a link, or where this side has a file in place of the folder. */
static bool has_folder_for(const Copy *copy, const char *path) {
    SCOPED_ARENA(scratch);
    const char *slash = strrchr(path, '/');
    if (!slash) {
        return true;
    }
    const KeptFile *folder =
        build_record_find(&copy->record, text_copy_part(&scratch, path, (size_t)(slash - path)));
    return folder && folder->is.stamp && (folder->is.marks & KEPT_FOLDER);
}

static int write_extras(Copy *copy, Error *error) {
    const Extras *extras = copy->extras;
    copy->view.shared = (StringList){0};
    EACH (file, &extras->files.files) {
        KeptFile *kept = to_write(copy, file->path);
        bool is_shared = map_find(&extras->shared, file->path, NULL);
        if (kept && has_folder_for(copy, file->path)) {
            if (is_shared) {
                TRY(transfer_stand_in(&copy->view, file->path, S_ISDIR(file->mode), error));
                kept->is.marks |= KEPT_SHARED;
            } else {
                struct timespec modified =
                    dating_of_extra(extras, file, copy->record.state.dated_at);
                TRY(transfer_file(&copy->view, file, modified, error));
            }
            note_written(copy, kept);
        }
        kept = is_shared ? build_record_find(&copy->record, file->path) : NULL;
        if (kept && (kept->is.marks & KEPT_SHARED)) {
            LIST_ADD(copy->arena, &copy->view.shared, file->path);
        }
    }
    return 0;
}

int copy_update(Copy *copy, CopyUpdate how, Error *error) {
    BuildState *state = &copy->record.state;
    if (how == START_OVER) {
        state->is_reusable = state->is_built = false;
        copy->record.programs = (StringList){0};
    }
    revise_record(copy, how);
    TRY(remove_strays(copy, error));
    TRY(write_snapshot(copy, how, error));
    return write_extras(copy, error);
}

void copy_save(const Copy *copy) {
    double bytes = 0;
    EACH (kept, &copy->record.files) {
        bytes += (*kept)->is.stamp ? (*kept)->is.bytes : 0;
    }
    SCOPED_ARENA(scratch);
    Listing links = listing_take(&scratch, path_join(&scratch, copy->slot.folder, "links"),
                                 &(Map){0}, LIST_AS_IT_IS);
    EACH (file, &links.files) {
        bytes += file->bytes;
    }
    build_record_write(&copy->record, copy->slot.folder);
    slot_summarise(&copy->slot, copy->snapshot.code.tree, bytes);
}

void copy_release(Copy *copy) {
    namespace_close(&copy->namespace);
    checkout_close(&copy->snapshot);
    slot_release(&copy->slot);
}
