/* The sessions of histories. */
#ifndef DB_HISTORIES_H
#define DB_HISTORIES_H

#include "db/transaction.h"
#include "model/session.h"

/* Those of one search, in the order stored. */
int db_list_history_sessions(Notebook *notebook, Arena *arena, const char *search,
                             SessionRecordList *sessions, Error *error);
/* The one last recorded, of `commits` if there is one, and one that measured if there is one. Both
 * texts may be NULL. Its id is 0 when there is none. */
int db_find_history_session(Notebook *notebook, Arena *arena, const char *benchmark,
                            const char *commits, SessionRecord *session, Error *error);

#endif
