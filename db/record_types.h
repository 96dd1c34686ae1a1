/* Which tables travel between notebooks, and how two copies of a record settle. For db/ alone.
 * The columns come from the schema, so one that a migration adds travels unless it is listed here
 * as local. A foreign key NAME_id travels as NAME, and holds the uid of what it refers to. */
#ifndef DB_RECORD_TYPES_H
#define DB_RECORD_TYPES_H

#include <stdbool.h>

enum {
    MOST_LOCAL_COLUMNS = 3,
    MOST_SETTLING_STEPS = 5,
};

typedef struct {
    const char *name;
    const char *table;
    const char *order;
    /* Set for a part of another record, whose type is the last one above it without an owner. */
    const char *owner_column;
    const char *local[MOST_LOCAL_COLUMNS + 1];
    /* Which rows belong to the export of benchmark ?1; `chosen` holds the ids of its runs. */
    const char *of_benchmark;
    /* It can do without what it refers to, as when it was rescued and goes to another notebook. */
    bool links_may_be_lost;

    /* For a type with no uid and no owner: what follows ON CONFLICT. */
    const char *on_conflict;
    /* For a known uid: statements with the stored row's :id and the incoming :COLUMNs. */
    const char *settle[MOST_SETTLING_STEPS + 1];
    /* Likewise, a query for whether the stored record may still gain parts. */
    const char *is_unfinished;

    /* For `push`: what tells its rows apart here, if not `id`; and an expression that changes
     * whenever a stored row does, if it can. It must cover all that `settle` may set. */
    const char *key;
    const char *state;
} RecordType;

/* In the order of an export: what is referred to comes first, but for an experiment's "before".
 * Ends with a zeroed entry. */
extern const RecordType record_types[];

#endif
