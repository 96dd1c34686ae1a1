#include "workspace/suspects.h"

#include "base/path.h"
#include "base/text.h"
#include "workspace/contents.h"
#include "workspace/trace.h"

static unsigned uses_of(const Copy *copy, const char *path) {
    const KeptFile *kept = build_record_find(&copy->record, path);
    return kept ? kept->is.uses : 0;
}

static bool has_unread_edit(const Copy *copy, const StringList *differing) {
    EACH (path, differing) {
        if (!(uses_of(copy, *path) & USE_READ)) {
            return true;
        }
    }
    return false;
}

/* As by `[ -d build ]`. */
static bool lies_in_probed_folder(const Copy *copy, const char *path) {
    SCOPED_ARENA(scratch);
    while (!text_equal(path = path_parent(&scratch, path), ".") &&
           !checkout_find(&copy->snapshot, path)) {
        if (uses_of(copy, path)) {
            return true;
        }
    }
    return false;
}

static bool holds_read_file(const Copy *copy, const char *folder) {
    EACH (kept, &copy->record.files) {
        if (((*kept)->is.uses & USE_READ) && path_inside(folder, (*kept)->path)) {
            return true;
        }
    }
    return false;
}

static bool is_suspect(const Copy *copy, const SuspectSearch *search, const ListedFile *file) {
    SCOPED_ARENA(scratch);
    const KeptFile *kept = build_record_find(&copy->record, file->path);
    if (!kept || !kept->is.stamp ||
        (kept->is.marks & (KEPT_TRACKED | KEPT_PRODUCT | KEPT_SHARED | KEPT_TESTED)) ||
        extras_is_installed(copy->extras, file->path)) {
        return false;
    }
    bool is_probed = search->is_blind || kept->is.uses;
    if (search->wrote_nothing && !(kept->is.uses & USE_READ)) {
        return (is_probed || lies_in_probed_folder(copy, file->path)) &&
               !(S_ISDIR(file->mode) && holds_read_file(copy, file->path));
    }
    if (search->builds_differ && is_probed && S_ISREG(file->mode)) {
        return true;
    }
    const char *place = path_join(&scratch, copy->slot.tree, file->path);
    return is_probed && (vcs_file_is_compiled(place) || contents_are_source(place));
}

StringList suspects_find(const Copy *copy, const SuspectSearch *search) {
    StringList suspects = {0};
    bool is_due = !search->is_blind && has_unread_edit(copy, &search->differing);
    if (!search->wrote_nothing && !search->is_thorough && !search->builds_differ && !is_due) {
        return suspects;
    }
    EACH (file, &copy->extras->files.files) {
        if (is_suspect(copy, search, file)) {
            LIST_ADD(copy->arena, &suspects, file->path);
        }
    }
    return suspects;
}
