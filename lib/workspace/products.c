#include "workspace/products.h"

#include "base/path.h"
#include "base/text.h"
#include "workspace/contents.h"
#include "workspace/outside.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_DIGESTED_BYTES = 16 << 20
};

/* Survives a rewrite with the same contents, as by the user's own build; 0 when it is absent. */
static uint64_t source_digest(const Copy *copy, const char *path) {
    SCOPED_ARENA(scratch);
    const ListedFile *file = listing_find(&copy->extras->files, path);
    if (!file) {
        return 0;
    }
    const char *whole = text_printf(&scratch, "%s/%s", copy->extras->root, path);
    char target[PATH_MAX] = "";
    uint64_t digest = file->stamp;
    if (S_ISLNK(file->mode) && readlink(whole, target, sizeof target - 1) > 0) {
        digest = stamp_of_text(target);
    } else if (S_ISREG(file->mode) && file->bytes <= MOST_DIGESTED_BYTES) {
        digest = contents_digest(whole);
    }
    return listing_look("", whole).stamp == file->stamp ? digest : file->stamp;
}

/* Whether the build's result hangs on what the work tree has there. A product may still hold
 * settings, as a CMake cache does. */
static bool follows_work_tree(const Copy *copy, const KeptFile *kept) {
    const KeptFacts *is = &kept->is;
    if (is->marks &
        (KEPT_TRACKED | KEPT_FOLDER | KEPT_SHARED | KEPT_BINARY | KEPT_LEFTOVER | KEPT_DERIVED)) {
        return false;
    }
    const ListedFile *file = listing_find(&copy->extras->files, kept->path);
    bool is_link = file && S_ISLNK(file->mode) && !(is->marks & KEPT_PRODUCT);
    return is_link ? is->uses != 0 : (is->uses & USE_READ) && !(is->uses & USE_APPENDED);
}

static uint64_t extra_stamp(const Copy *copy, const char *path) {
    const ListedFile *file = listing_find(&copy->extras->files, path);
    return file ? file->stamp : 0;
}

static BuildNeed need_of_product(const Copy *copy, KeptFile *kept) {
    const ListedFile *present = listing_find(&copy->present, kept->path);
    if ((present ? present->stamp : 0) != kept->is.stamp) {
        return NEED_FULL_BUILD;
    }
    const CheckoutFile *tracked = checkout_find(&copy->snapshot, kept->path);
    if (tracked || (kept->is.marks & KEPT_TRACKED)) {
        return copy_source(copy, kept->path) == kept->is.source ? NEED_NO_BUILD : NEED_FULL_BUILD;
    }
    uint64_t stamp = extra_stamp(copy, kept->path);
    if (stamp != kept->is.source && follows_work_tree(copy, kept) &&
        source_digest(copy, kept->path) != kept->is.source_digest) {
        return NEED_FULL_BUILD;
    }
    kept->is.source = stamp;
    return NEED_NO_BUILD;
}

/* For a file that has come or gone, and that no build asked for by name. */
static BuildNeed need_of_neighbour(const Copy *copy, const char *path) {
    SCOPED_ARENA(scratch);
    const KeptFile *folder = build_record_find(&copy->record, path_parent(&scratch, path));
    bool is_listed = folder && (folder->is.uses & (USE_LISTED | USE_READ));
    return is_listed ? NEED_INCREMENT : NEED_NO_BUILD;
}

static BuildNeed need_of(const Copy *copy, KeptFile *kept) {
    if (kept->path[0] == '/') {
        return outside_has_changed(copy, kept) ? NEED_FULL_BUILD : NEED_NO_BUILD;
    }
    if (kept->is.marks & KEPT_PRODUCT) {
        return need_of_product(copy, kept);
    }
    uint64_t source = copy_source(copy, kept->path);
    if (source == kept->is.source) {
        return NEED_NO_BUILD;
    }
    bool was_tracked = kept->is.marks & KEPT_TRACKED;
    bool is_tracked = checkout_find(&copy->snapshot, kept->path) != NULL;
    if (!source || !kept->is.source || was_tracked != is_tracked) {
        return kept->is.uses ? NEED_FULL_BUILD : need_of_neighbour(copy, kept->path);
    }
    if (is_tracked) {
        return NEED_INCREMENT;
    }
    bool matters =
        follows_work_tree(copy, kept) && source_digest(copy, kept->path) != kept->is.source_digest;
    return matters ? NEED_FULL_BUILD : NEED_NO_BUILD;
}

static BuildNeed greater(BuildNeed left, BuildNeed right) {
    return left > right ? left : right;
}

BuildNeed products_need(Copy *copy, uint64_t environment) {
    const BuildState *state = &copy->record.state;
    if (!state->is_reusable || state->environment != environment) {
        return NEED_FULL_BUILD;
    }
    bool asked_git = build_record_find(&copy->record, ".git") != NULL;
    bool is_same =
        state->is_built && state->code == stamp_of_text(copy->snapshot.code.tree) &&
        (!asked_git || state->history == stamp_of_text(checkout_history(&copy->snapshot).hex));
    BuildNeed need = is_same ? NEED_NO_BUILD : NEED_INCREMENT;
    for (size_t i = 0; i < copy->record.files.count && need != NEED_FULL_BUILD; i++) {
        need = greater(need, need_of(copy, copy->record.files.items[i]));
    }
    EACH (file, &copy->extras->files.files) {
        if (need == NEED_NO_BUILD && !build_record_find(&copy->record, file->path) &&
            copy_source(copy, file->path)) {
            need = need_of_neighbour(copy, file->path);
        }
    }
    return need;
}

static bool lies_in_git_folder(const char *path) {
    return text_starts_with(path, ".git/") || strstr(path, "/.git/");
}

static void note_uses(Copy *copy, const Trace *trace, double started) {
    SCOPED_ARENA(scratch);
    EACH (file, &trace->files) {
        const char *path = file->path;
        const char *place = trace_locate(&scratch, &copy->view, path);
        if (path[0] == '/') {
            outside_note(copy, path, file->uses, started);
        } else if (!path_inside(copy->view.copy, place)) {
            outside_note(copy, place, file->uses, started); /* it is shared */
        } else if (lies_in_git_folder(path) && !build_record_find(&copy->record, path)) {
            if (file->uses & USE_READ) {
                build_record_file(&copy->record, ".git")->is.uses = USE_READ;
            }
        } else if (!text_equal(path_name(path), ".git") &&
                   (!(file->uses & USE_WRITTEN) || listing_find(&copy->present, path))) {
            build_record_file(&copy->record, path)->is.uses |= file->uses;
        }
    }
}

/* A database that the build only brings up to date is data, which every side needs. */
static void note_product(Copy *copy, KeptFile *kept, const ListedFile *file) {
    SCOPED_ARENA(scratch);
    KeptFacts *is = &kept->is;
    const char *place = text_printf(&scratch, "%s/%s", copy->slot.tree, kept->path);
    bool is_binary = S_ISREG(file->mode) && contents_are_binary(place);
    bool is_compiled = vcs_file_is_compiled(place);
    if (is->stamp && !(is->marks & KEPT_PRODUCT) && !(is->uses & USE_READ_FIRST)) {
        is->marks |= KEPT_DERIVED;
    }
    is->marks &= KEPT_TRACKED | KEPT_LEFTOVER | KEPT_UNBUILT | KEPT_DERIVED;
    is->marks |= KEPT_PRODUCT | (S_ISDIR(file->mode) ? KEPT_FOLDER : 0) |
                 (is_binary || is_compiled ? KEPT_BINARY : 0);
    if (!(is->marks & KEPT_TRACKED)) {
        is->source = extra_stamp(copy, kept->path);
        if (is_compiled || (is_binary && !(is->uses & USE_READ_FIRST)) ||
            map_find(&copy->withheld, kept->path, NULL)) {
            is->marks |= KEPT_LEFTOVER;
        }
    }
    uint64_t digest = !is_binary && (is->uses & USE_READ) ? contents_digest(place) : 0;
    is->marks |= !digest || digest != is->digest ? KEPT_UNBUILT : 0;
    is->digest = digest;
}

size_t products_note(Copy *copy, const Trace *trace, double started) {
    BuildRecord *record = &copy->record;
    copy_look(copy);
    note_uses(copy, trace, started);
    size_t written = 0;
    EACH (file, &copy->present.files) {
        KeptFile *kept = build_record_file(record, file->path);
        if (!kept->is.stamp || kept->is.version != file->version) {
            note_product(copy, kept, file);
            written += !S_ISDIR(file->mode);
        }
        kept->is.stamp = file->stamp;
        kept->is.version = file->version;
        kept->is.bytes = file->bytes;
    }
    EACH (each, &record->files) {
        KeptFile *kept = *each;
        if (kept->path[0] == '/') {
            continue;
        }
        if (kept->is.stamp && !listing_find(&copy->present, kept->path)) {
            kept->is = (KeptFacts){kept->is.source, .marks = kept->is.marks & KEPT_TRACKED};
            kept->is.marks |= kept->is.source ? KEPT_PRODUCT : 0;
            kept->steps = (StepNumbers){0};
        }
        if (!kept->is.source_digest && follows_work_tree(copy, kept)) {
            kept->is.source_digest = source_digest(copy, kept->path);
        }
    }
    return written;
}

void products_add(Arena *arena, const BuildRecord *record, bool all, Map *paths) {
    EACH (kept, &record->files) {
        if ((*kept)->is.marks & KEPT_LEFTOVER || (all && kept_is_product(*kept))) {
            map_put(arena, paths, (*kept)->path, 0);
        }
    }
}
