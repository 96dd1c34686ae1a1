/* The commits of a remote's chains. Each is a batch: its tree holds what one push added, and its
 * first parent is the batch before it. */
#ifndef VCS_BATCHES_H
#define VCS_BATCHES_H

#include "base/map.h"
#include "vcs/remote.h"

/* A file or folder that a batch adds or changes. */
typedef struct {
    const char *name;
    const char *id;
    size_t size; /* of a file, once a reader has started */
} BatchEntry;

typedef struct {
    const char *commit;
    const char *parent; /* NULL for the first */
    LIST(BatchEntry) entries;
} SharedBatch;

typedef LIST(SharedBatch) BatchList;

/* All that lead to `tip`, oldest first, without their entries. */
int batches_list(Repo *repo, Arena *arena, const char *tip, BatchList *batches, Error *error);
int batches_find_entries(Repo *repo, Arena *arena, BatchList *batches, Error *error);

/* Reads the files of many batches with few calls of git, and holds few in memory. */
typedef struct {
    Repo *repo;
    Arena *arena;
    const BatchList *batches;
    Buffer held;
    Map places; /* in `held`, by id */
} BatchReader;

int batch_reader_start(BatchReader *reader, Repo *repo, Arena *arena, BatchList *batches,
                       Error *error);
/* The entry's `size` bytes, lent until the next call. It is fastest in the order of the list. */
int batch_reader_get(BatchReader *reader, const SharedBatch *batch, const BatchEntry *entry,
                     const char **bytes, Error *error);
void batch_reader_end(BatchReader *reader);

/* An addition of one batch, with these files. */
int batch_of_files(Repo *repo, Arena *arena, const StringList *paths, Addition *addition,
                   Error *error);
/* Adds to `commits` a batch with that tree, on top of the last of them or else of `tip`. `more` are
 * its further parents. */
int batch_write(Repo *repo, Arena *arena, const char *tip, const char *tree, const StringList *more,
                const char *subject, StringList *commits, Error *error);

#endif
