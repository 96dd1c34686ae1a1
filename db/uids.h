/* Records by the start of their unique ids. */
#ifndef DB_UIDS_H
#define DB_UIDS_H

#include "db/transaction.h"

typedef struct {
    bool is_experiment; /* else a run */
    int64_t id;
    const char *uid;
} UidMatch;

typedef LIST(UidMatch) UidMatchList;

/* `start` is lower-case hexadecimal. Gives a few at most, experiments first. */
int db_match_uid(Notebook *notebook, Arena *arena, const char *start, UidMatchList *matches,
                 Error *error);

#endif
