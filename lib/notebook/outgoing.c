#include "notebook/outgoing.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "notebook/secret_files.h"
#include "vcs/patch.h"

enum {
    MOST_FILES_NAMED = 20
};

static const char unreadable_name[] = "(text that is not a git patch)";

/* The id of the object that the index holds for a path today, or NULL. Where git cannot tell,
 * nothing counts as tracked. */
static const char *tracked_blob(Outgoing *outgoing, const char *path) {
    Project *project = outgoing->project;
    if (!outgoing->knows_index && project->repo) {
        vcs_list_tracked(project->repo, project->arena, &outgoing->entries, IGNORED_ERROR);
        for (size_t i = 0; i < outgoing->entries.count; i++) {
            map_put(project->arena, &outgoing->index, strchr(outgoing->entries.items[i], ' ') + 1,
                    i);
        }
    }
    outgoing->knows_index = true;
    size_t place = 0;
    return map_find(&outgoing->index, path, &place) ? outgoing->entries.items[place] : NULL;
}

/* Release 1 did not record which files were untracked. Any new one may have been, as may one that
 * has been taken out of the index and is still there. */
static bool may_have_been_untracked(Outgoing *outgoing, const PatchPart *part) {
    SCOPED_ARENA(scratch);
    return part->is_new || (!part->is_deleted && !tracked_blob(outgoing, part->path) &&
                            file_exists(path_join(&scratch, outgoing->project->root, part->path)));
}

static bool must_stay(Outgoing *outgoing, const PatchPart *part, bool was_read) {
    const char *blob = tracked_blob(outgoing, part->path);
    if (blob && part->blob && text_starts_with(blob, part->blob)) {
        return false;
    }
    SCOPED_BUFFER(contents);
    if (!patch_part_contents(part, &contents)) {
        return true;
    }
    if (part->is_new && part->blob && contents.length == 0) {
        return false; /* an empty file tells no more than its name */
    }
    /* `git add` does not answer for a secret that was taken out of the file first. */
    return !(was_read || blob) || file_looks_secret(part->path, buffer_text(&contents));
}

static StringList words_in(Arena *arena, const char *text) {
    StringList words = {0};
    if (text) {
        words_split(arena, text, &words, IGNORED_ERROR);
    }
    return words;
}

void outgoing_judge(Outgoing *outgoing, Arena *arena, const SnapshotFacts *facts, const char *patch,
                    size_t length, StringList *staying) {
    SCOPED_ARENA(scratch);
    StringList listed = words_in(&scratch, facts->code.untracked);
    Map untracked = map_of(&scratch, &listed);
    Map read = map_of(&scratch, &facts->files_read);
    PatchParts parts = patch_split(&scratch, patch, outgoing->with_untracked ? 0 : length);
    EACH (part, &parts) {
        if (part->kind != PART_FILE) {
            continue;
        }
        bool is_untracked = facts->code.untracked ? map_find(&untracked, part->path, NULL)
                                                  : may_have_been_untracked(outgoing, part);
        if (is_untracked && must_stay(outgoing, part, map_find(&read, part->path, NULL))) {
            LIST_ADD(arena, staying, text_copy(arena, part->path));
        }
    }
}

/* Masking it would leave a patch that does not apply. */
static bool holds_env_secret(const Secrets *secrets, const PatchPart *part) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(contents);
    return secrets->forms.count > 0 && patch_part_contents(part, &contents) &&
           secrets_mask_text(&scratch, secrets, contents.data) != contents.data;
}

bool outgoing_tracks(Outgoing *outgoing, const char *path) {
    return tracked_blob(outgoing, path) != NULL;
}

/* It was committed, perhaps by mistake, and has since been taken out of git or had its secret
 * removed. */
static bool was_taken_back(Outgoing *outgoing, const PatchPart *part) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(contents);
    const char *blob = tracked_blob(outgoing, part->path);
    if (part->is_deleted || (blob && part->blob && text_starts_with(blob, part->blob))) {
        return false;
    }
    if (!blob && (map_find(&outgoing->named, part->path, NULL) ||
                  file_exists(path_join(&scratch, outgoing->project->root, part->path)))) {
        return true;
    }
    return !patch_part_contents(part, &contents) ||
           file_looks_secret(part->path, buffer_text(&contents));
}

const char *outgoing_find_private(Outgoing *outgoing, Arena *arena, const char *patch,
                                  size_t length) {
    PatchParts parts = patch_split(arena, patch, length);
    EACH (part, &parts) {
        if (part->kind == PART_UNREADABLE) {
            return unreadable_name;
        }
        if (part->kind == PART_FILE && (holds_env_secret(&outgoing->project->secrets, part) ||
                                        was_taken_back(outgoing, part))) {
            return part->path;
        }
    }
    return NULL;
}

/* The name to give for a part that stays, or NULL for one that goes. */
static const char *name_if_staying(const Outgoing *outgoing, const Map *staying,
                                   const PatchPart *part) {
    if (outgoing->with_untracked || part->kind == PART_REMARK) {
        return NULL;
    }
    if (part->kind == PART_UNREADABLE) {
        return unreadable_name;
    }
    bool stays = map_find(staying, part->path, NULL) || map_find(staying, part->old_path, NULL) ||
                 holds_env_secret(&outgoing->project->secrets, part);
    return stays ? part->path : NULL;
}

static const char *on_one_line(Arena *arena, const char *path) {
    StringList lines = text_split(arena, path, '\n');
    return strings_join(arena, &lines, "\\n");
}

void patch_find_withheld(Arena *arena, const char *patch, StringList *paths) {
    for (const char *name = NULL; patch && (name = text_after(patch, WITHHELD_MARK));) {
        size_t length = strcspn(name, "\n");
        LIST_ADD(arena, paths, text_copy_part(arena, name, length));
        patch = name + length + (name[length] == '\n');
    }
}

void patch_name_withheld(StringList *paths, Buffer *patch) {
    strings_sort(paths);
    EACH (path, paths) {
        if (path == paths->items || !text_equal(*path, path[-1])) {
            buffer_printf(patch, WITHHELD_MARK "%s\n", *path);
        }
    }
}

void outgoing_patch(Outgoing *outgoing, const StringList *staying, const char *patch, size_t length,
                    Buffer *kept) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(rest);
    Map paths = map_of(&scratch, staying);
    StringList names = {0};
    patch_find_withheld(&scratch, patch, &names);
    PatchParts parts = patch_split(&scratch, patch, length);
    EACH (part, &parts) {
        const char *name = name_if_staying(outgoing, &paths, part);
        if (name) {
            LIST_ADD(&scratch, &names, on_one_line(&scratch, name));
        } else if (!text_starts_with(part->start, WITHHELD_MARK)) {
            buffer_add(&rest, part->start, part->length);
        }
    }
    patch_name_withheld(&names, kept);
    Arena *arena = outgoing->project->arena;
    EACH (name, &names) {
        if (!map_find(&outgoing->named, *name, NULL)) {
            map_put(arena, &outgoing->named, *name, 0);
            LIST_ADD(arena, &outgoing->withheld, text_copy(arena, *name));
        }
    }
    buffer_add(kept, buffer_text(&rest), rest.length);
}

/* Several runs may share a snapshot. What one of them read or tracked may go. */
void outgoing_note_run(Outgoing *outgoing, const Record *run) {
    Arena *arena = outgoing->project->arena;
    const char *snapshot = record_value(run, "snapshot").text;
    const char *commit = record_value(run, "git_commit").text;
    if (!snapshot || text_equal(snapshot, commit)) {
        return;
    }
    size_t place = outgoing->snapshots.count;
    if (!map_find(&outgoing->places, snapshot, &place)) {
        map_put(arena, &outgoing->places, snapshot, place);
        LIST_ADD(arena, &outgoing->snapshots, (SnapshotFacts){{text_copy(arena, commit)}});
    }
    SnapshotFacts *facts = &outgoing->snapshots.items[place];
    const char *untracked = record_value(run, "files_untracked").text;
    if (untracked &&
        (!facts->code.untracked || strlen(untracked) < strlen(facts->code.untracked))) {
        facts->code.untracked = text_copy(arena, untracked);
    }
    SCOPED_ARENA(scratch);
    Map known = map_of(&scratch, &facts->files_read);
    StringList read = words_in(&scratch, record_value(run, "files_read").text);
    EACH (path, &read) {
        if (!map_find(&known, *path, NULL)) {
            LIST_ADD(arena, &facts->files_read, text_copy(arena, *path));
        }
    }
}

static bool find_patch(void *context, const char *commit, const char *snapshot, Buffer *patch) {
    const RecordSink *next = &((Outgoing *)context)->next;
    return next->find_patch && next->find_patch(next->context, commit, snapshot, patch);
}

static int take_patch(Outgoing *outgoing, const Record *record, Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(whole);
    SCOPED_BUFFER(kept);
    Value snapshot = record_value(record, "snapshot");
    Value patch = record_value(record, "patch");
    size_t place = 0;
    SnapshotFacts facts = map_find(&outgoing->places, snapshot.text, &place)
                              ? outgoing->snapshots.items[place]
                              : (SnapshotFacts){0};
    /* Our own export may have been merged back, and the repository still has all of it. */
    Repo *repo = outgoing->project->repo;
    if (text_starts_with(patch.text, WITHHELD_MARK) && repo &&
        vcs_diff(repo, facts.code.commit, snapshot.text, &whole, IGNORED_ERROR) == 0) {
        patch = (Value){VALUE_TEXT, .text = buffer_text(&whole), .length = whole.length};
    }
    StringList staying = {0};
    outgoing_judge(outgoing, &scratch, &facts, patch.text, patch.length, &staying);
    outgoing_patch(outgoing, &staying, patch.text, patch.length, &kept);
    Entry entries[] = {{"snapshot", snapshot},
                       {"patch", {VALUE_TEXT, .text = buffer_text(&kept), .length = kept.length}}};
    return outgoing->next.take(outgoing->next.context,
                               &(Record){record->type, {entries, COUNT_OF(entries)}}, error);
}

static Value masked_value(Project *project, Arena *arena, const Record *record,
                          const Entry *entry) {
    Definition definition;
    if (text_equal(entry->name, "definition")) {
        if (!record_definition(arena, entry->value, &definition)) {
            return value_text("");
        }
        secrets_add(project->arena, &project->secrets, &definition);
        Definition masked = secrets_mask_definition(arena, &project->secrets, &definition);
        return definition_equal(&masked, &definition) ? entry->value
                                                      : record_definition_value(arena, &masked);
    }
    /* Merges match benchmarks by name. */
    if (text_equal(entry->name, "benchmark") || text_equal(record->type, "benchmark")) {
        return entry->value;
    }
    return value_text(secrets_mask_text(arena, &project->secrets, entry->value.text));
}

static int take(void *context, const Record *record, Error *error) {
    Outgoing *outgoing = context;
    if (text_equal(record->type, "patch")) {
        return take_patch(outgoing, record, error);
    }
    if (text_equal(record->type, "run")) {
        outgoing_note_run(outgoing, record);
    }
    SCOPED_ARENA(scratch);
    Record masked = *record;
    EACH (entry, &record->entries) {
        if (entry->value.kind != VALUE_TEXT) {
            continue;
        }
        if (masked.entries.items == record->entries.items) {
            masked.entries.items =
                memcpy(NEW_ARRAY(&scratch, Entry, record->entries.count), record->entries.items,
                       record->entries.count * sizeof *entry);
        }
        masked.entries.items[entry - record->entries.items].value =
            masked_value(outgoing->project, &scratch, record, entry);
    }
    return outgoing->next.take(outgoing->next.context, &masked, error);
}

RecordSink outgoing_sink(Outgoing *outgoing, RecordSink next) {
    outgoing->next = next;
    return (RecordSink){take, find_patch, outgoing};
}

void outgoing_warn(const Outgoing *outgoing) {
    if (outgoing->withheld.count == 0) {
        return;
    }
    Project *project = outgoing->project;
    const char *names = strings_summarise(project->arena, &outgoing->withheld, MOST_FILES_NAMED);
    if (outgoing->with_untracked) {
        project_warn(project, "files-withheld", "withheld by the clone that they came from: %s",
                     names);
    } else {
        project_warn(
            project, "files-withheld",
            "withheld, since they are untracked and not known to be read, or may hold a "
            "secret: %s. To send a file, `git add` it; `export`, `report` and `push` send all with "
            "--with-untracked",
            names);
    }
}

void outgoing_warn_of_missing_patches(const Outgoing *outgoing, size_t count) {
    if (count > 0) {
        project_warn(outgoing->project, "patch-missing",
                     "%zu snapshot%s went without a patch: not in this repository, or over 16 MiB",
                     count, text_plural(count));
    }
}
