#include "vcs/batches.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/objects.h"

#include <stdlib.h>
#include <string.h>

enum {
    USUALLY_HELD = 16 << 20,
    LARGEST_FILE = 256 << 20,
};

int batches_list(Repo *repo, Arena *arena, const char *tip, BatchList *batches, Error *error) {
    *batches = (BatchList){0};
    StringList commits = {0};
    GitCall call = {WORDS("rev-list", "--first-parent", "--reverse", tip, "--")};
    if (tip) {
        TRY(repo_git_lines(repo, arena, call, NULL, &commits, error));
    }
    EACH (commit, &commits) {
        LIST_ADD(arena, batches,
                 (SharedBatch){*commit, commit == commits.items ? NULL : commit[-1]});
    }
    return 0;
}

int batches_find_entries(Repo *repo, Arena *arena, BatchList *batches, Error *error) {
    if (batches->count == 0) {
        return 0;
    }
    SCOPED_BUFFER(pairs);
    EACH (batch, batches) {
        buffer_printf(&pairs, "%s%s%s\n", batch->commit, batch->parent ? " " : "",
                      batch->parent ? batch->parent : "");
    }
    /* A commit's id, then for each change ":MODE MODE ID ID KIND" and a name. */
    StringList fields;
    GitCall call = {WORDS("diff-tree", "--stdin", "-z", "--root", "--raw", "--no-abbrev",
                          "--no-renames", "--diff-filter=d"),
                    .raw_input = &pairs};
    TRY(repo_git_records(repo, arena, call, &fields, error));
    SharedBatch *batch = batches->items;
    for (size_t i = 0; i < fields.count; i++) {
        StringList words = text_split(arena, fields.items[i], ' ');
        if (words.count == 5 && i + 1 < fields.count) {
            LIST_ADD(arena, &batch->entries, (BatchEntry){fields.items[++i], words.items[3]});
            continue;
        }
        while (batch < LIST_LAST(batches) && !text_equal(batch->commit, words.items[0])) {
            batch++;
        }
    }
    return 0;
}

int batch_reader_start(BatchReader *reader, Repo *repo, Arena *arena, BatchList *batches,
                       Error *error) {
    *reader = (BatchReader){repo, arena, batches};
    StringList ids = {0};
    EACH (batch, batches) {
        EACH (entry, &batch->entries) {
            LIST_ADD(arena, &ids, entry->id);
        }
    }
    StringList answers = {0};
    GitCall call = {WORDS("cat-file", "--batch-check=%(objecttype) %(objectsize)")};
    if (ids.count > 0) {
        TRY(repo_git_lines(repo, arena, call, &ids, &answers, error));
    }
    size_t next = 0;
    EACH (batch, batches) {
        EACH (entry, &batch->entries) {
            const char *size =
                next < answers.count ? text_after(answers.items[next++], "blob ") : NULL;
            entry->size = size ? strtoull(size, NULL, 10) : SIZE_MAX;
        }
    }
    return 0;
}

/* Reads this file and those that follow it, as far as they fit. */
static int read_ahead(BatchReader *reader, const SharedBatch *batch, const BatchEntry *first,
                      Error *error) {
    SCOPED_BUFFER(ids);
    reader->places = (Map){0};
    size_t end = 0;
    for (size_t i = (size_t)(first - batch->entries.items); batch <= LIST_LAST(reader->batches);
         batch++, i = 0) {
        for (; i < batch->entries.count && end < USUALLY_HELD; i++) {
            const BatchEntry *entry = &batch->entries.items[i];
            if (entry->size <= LARGEST_FILE) {
                buffer_printf(&ids, "%s\n", entry->id);
                /* git puts a line with the id before it, and a line end after it. */
                end += strlen(entry->id) + 1;
                map_put(reader->arena, &reader->places, entry->id, end);
                end += entry->size + 1;
            }
        }
    }
    buffer_truncate(&reader->held, 0);
    GitCall call = {WORDS("cat-file", "--batch=%(objectname)"), .output = &reader->held,
                    .raw_input = &ids};
    int result = repo_git(reader->repo, call, error);
    if (result < 0 || reader->held.length != end) {
        reader->places = (Map){0};
        return result < 0 ? -1 : FAIL(error, ERROR_SYSTEM, "git cannot read %s", first->name);
    }
    return 0;
}

int batch_reader_get(BatchReader *reader, const SharedBatch *batch, const BatchEntry *entry,
                     const char **bytes, Error *error) {
    if (entry->size > LARGEST_FILE) {
        return FAIL(error, ERROR_SYSTEM, "%s is not a file of up to 256 MiB", entry->name);
    }
    size_t place = 0;
    if (!map_find(&reader->places, entry->id, &place)) {
        TRY(read_ahead(reader, batch, entry, error));
        map_find(&reader->places, entry->id, &place);
    }
    *bytes = reader->held.data + place;
    return 0;
}

void batch_reader_end(BatchReader *reader) {
    buffer_release(&reader->held);
}

int batch_write(Repo *repo, Arena *arena, const char *tip, const char *tree, const StringList *more,
                const char *subject, StringList *commits, Error *error) {
    /* With a fixed date, as snapshots have, git would walk the whole chain at every push. */
    OwnCommit commit = {tree, .time = text_printf(arena, "%.0f", clock_wall_seconds() - 0.5),
                        .subject = subject};
    const char *last = commits->count > 0 ? *LIST_LAST(commits) : tip;
    if (last) {
        LIST_ADD(arena, &commit.parents, last);
    }
    LIST_ADD_ALL(arena, &commit.parents, more);
    const char *id = NULL;
    TRY(repo_write_commit(repo, arena, &commit, &id, error));
    LIST_ADD(arena, commits, id);
    return 0;
}

typedef struct {
    Repo *repo;
    Arena *arena;
    const char *tree;
} Files;

static int write_files(void *context, const char *tip, StringList *commits, Error *error) {
    const Files *files = context;
    return batch_write(files->repo, files->arena, tip, files->tree, &(StringList){0},
                       "benchbook: records", commits, error);
}

int batch_of_files(Repo *repo, Arena *arena, const StringList *paths, Addition *addition,
                   Error *error) {
    StringList blobs;
    TRY(repo_write_files(repo, arena, paths, "blob", &blobs, error));
    StringList entries = {0};
    for (size_t i = 0; i < blobs.count; i++) {
        LIST_ADD(
            arena, &entries,
            text_printf(arena, "100644 blob %s\t%s", blobs.items[i], path_name(paths->items[i])));
    }
    Files *files = NEW(arena, Files);
    *files = (Files){repo, arena};
    *addition = (Addition){write_files, files};
    return repo_write_tree(repo, arena, &entries, &files->tree, error);
}
