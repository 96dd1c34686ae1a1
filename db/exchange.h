/* A notebook as a stream of records, and the merging of such a stream into another.
 * - A record is one row, without what is local to its notebook. References are uids.
 * - The parts of a record (a run's cases and samples, say) follow it directly.
 * - Merging is repeatable, and several streams give the same records in any order. */
#ifndef DB_EXCHANGE_H
#define DB_EXCHANGE_H

#include "base/buffer.h"
#include "db/sharing.h"
#include "db/transaction.h"
#include "db/value.h"
#include "model/run.h"
#include "model/session.h"

typedef struct {
    const char *name;
    Value value;
} Entry;

typedef struct {
    const char *type;    /* "run", "sample", ... */
    LIST(Entry) entries; /* one that is absent is NULL */
} Record;

/* VALUE_NULL when it has no such entry. */
Value record_value(const Record *record, const char *name);
/* Between a definition and the value of an entry "definition". False when it holds none. */
bool record_definition(Arena *arena, Value value, Definition *definition);
Value record_definition_value(Arena *arena, const Definition *definition);

typedef struct {
    /* The record is lent for the call. */
    int (*take)(void *context, const Record *record, Error *error);
    /* May be NULL. Asked for each uncommitted snapshot whose patch the notebook does not hold. */
    bool (*find_patch)(void *context, const char *commit, const char *snapshot, Buffer *patch);
    void *context;
} RecordSink;

/* One consistent view of everything, or of one benchmark and the runs that it refers to. Writers
 * wait meanwhile. */
int db_export(Notebook *notebook, const char *benchmark, const RecordSink *sink, Error *error);
/* The records that db_list_unshared gave, with their parts. It sends no patches. */
int db_export_listed(Notebook *notebook, const SharedList *listed, const RecordSink *sink,
                     Error *error);
/* The runs of these snapshots, without their parts. */
int db_export_runs_of(Notebook *notebook, const StringList *snapshots, const RecordSink *sink,
                      Error *error);
/* Everything in another notebook, which is left as it is. */
int db_export_file(const char *path, const RecordSink *sink, Error *error);
/* A session that is only in memory, with a run for each side. Their other references are looked
 * up in `notebook`, and left out if it is NULL or cannot be read. */
int db_export_unstored(Notebook *notebook, SessionRecord session, const RunList *runs,
                       const RecordSink *sink, Error *error);

typedef struct {
    size_t runs; /* these five are new to the notebook; no count includes sessions */
    size_t samples;
    size_t experiments;
    size_t notes;
    size_t others;
    size_t known;      /* records that it had already */
    size_t updated;    /* those of them that had changed */
    size_t lost_links; /* references to records that are in neither the stream nor the notebook */
    int64_t first_run; /* the new runs have consecutive ids */
    IdList opened;     /* new open experiments, which the next run will test */
} MergeSummary;

typedef struct Merger Merger;

/* All that is merged is one transaction, which only db_merge_finish commits. */
int db_merge_start(Notebook *notebook, Merger **merger, Error *error);
int db_merge_record(Merger *merger, const Record *record, Error *error);
/* Merges all the records that `feed` gives to db_merge_record, or none of them. After a failure
 * the merge can go on. */
int db_merge_whole(Merger *merger, int (*feed)(void *context, Error *error), void *context,
                   Error *error);
/* Sets aside the open experiments that have come, but for those of this author. */
int db_merge_set_others_aside(Merger *merger, const char *author, Error *error);
int db_merge_finish(Merger *merger, Arena *arena, MergeSummary *summary, Error *error);
void db_merge_close(Merger **merger);

#endif
