/* A type of record as the current schema has it: what a record holds, and how it becomes a
 * row. For db/ alone. */
#ifndef DB_RECORD_SHAPE_H
#define DB_RECORD_SHAPE_H

#include "db/exchange.h"
#include "db/record_types.h"
#include "db/statement.h"

typedef struct {
    const char *name;
    const char *entry_name; /* NULL for the owner's column */
    const char *target;     /* the table that it refers to, or NULL */
    ValueKind kind;         /* of its entry */
    bool is_required;
    Value value;        /* in the record last read */
    char timestamp[32]; /* holds the text of such a value once it has been put in UTC */
} ShapeColumn;

typedef struct {
    const RecordType *type;
    LIST(ShapeColumn) columns; /* a part's owner comes first */
    const char *names;         /* of those columns, with commas between */
    const char *insert;        /* takes the columns in order */
    const char *overwrite;     /* the same, for a part that may be there already */
} RecordShape;

typedef LIST(RecordShape) ShapeList;

/* One for each of record_types. They come from an empty notebook, since a file may be older, or
 * have columns that someone added. */
int shapes_load(Arena *arena, ShapeList *shapes, Error *error);
/* Checks the record, and leaves it in the columns' values. */
int shape_read(RecordShape *shape, const Record *record, Error *error);
/* NULL when there is no such column. */
ShapeColumn *shape_column(const RecordShape *shape, const char *name);
/* Runs a statement with the values: by position, or as :COLUMN beside `id` as :id. The result is
 * that of sql_step. */
int shape_run(Notebook *notebook, const RecordShape *shape, const char *sql, int64_t id,
              Error *error);

#endif
