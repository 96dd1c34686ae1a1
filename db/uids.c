#include "db/uids.h"

#include "base/text.h"
#include "db/statement.h"

int db_match_uid(Notebook *notebook, Arena *arena, const char *start, UidMatchList *matches,
                 Error *error) {
    *matches = (UidMatchList){0};
    SCOPED_STATEMENT(rows);
    TRY(sql_query(notebook, &rows,
                  "SELECT 1, id, uid FROM main.experiments WHERE uid >= ?1 AND uid < ?1 || 'g' "
                  "UNION ALL SELECT 0, id, uid FROM main.runs WHERE uid >= ?1 AND uid < ?1 || 'g' "
                  "LIMIT 5",
                  VALUES(value_text(start)), error));
    int found = 0;
    while ((found = sql_step(&rows, error)) > 0) {
        LIST_ADD(arena, matches,
                 (UidMatch){column_integer(&rows, 0) != 0, column_integer(&rows, 1),
                            text_copy(arena, column_text(&rows, 2))});
    }
    return found;
}
