#include "db/log.h"

#include "base/buffer.h"
#include "base/text.h"
#include "db/statement.h"

enum {
    MOST_SEARCHED_COLUMNS = 6
};

/* Where the entries of each LogKind come from. */
static const struct {
    const char *table;
    const char *time;
    const char *condition;
    const char *searched[MOST_SEARCHED_COLUMNS + 1];
} sources[] = {
    [LOG_EXPERIMENT] = {"experiments", "opened_at", "1", {"text", "conclusion"}},
    [LOG_RUN] = {"runs",
                 "placed_at",
                 "(?4 OR NOT forgotten)",
                 {"label", "subject", "branch", "definition", "source_name", "failure"}},
    [LOG_NOTE] = {"notes", "written_at", "1", {"text"}},
};

/* Each source stops at the limit by itself, so the size of the notebook does not matter. */
static void add_source(Buffer *sql, size_t kind, const LogFilter *filter) {
    buffer_printf(sql, "%sSELECT * FROM (SELECT %zu, id, %s FROM %s WHERE %s",
                  kind ? " UNION ALL " : "", kind, sources[kind].time, sources[kind].table,
                  sources[kind].condition);
    buffer_add_text(sql, filter->benchmark ? " AND benchmark = ?1" : "");
    if (filter->text) {
        buffer_add_text(sql, " AND (0");
        for (const char *const *column = sources[kind].searched; *column; column++) {
            buffer_printf(sql, " OR instr(lower(%s), lower(?2))", *column);
        }
        buffer_add_char(sql, ')');
    }
    buffer_add_text(sql, " ORDER BY 3 DESC, 2 DESC LIMIT ?3)");
}

int db_read_log(Notebook *notebook, Arena *arena, const LogFilter *filter, LogEntryList *entries,
                Error *error) {
    *entries = (LogEntryList){0};
    SCOPED_BUFFER(sql);
    for (size_t kind = 0; kind < COUNT_OF(sources); kind++) {
        add_source(&sql, kind, filter);
    }
    buffer_add_text(&sql, " ORDER BY 3 DESC, 1 DESC, 2 DESC LIMIT ?3");
    SCOPED_STATEMENT(rows);
    TRY(sql_query(notebook, &rows, sql.data,
                  VALUES(value_text(filter->benchmark), value_text(filter->text),
                         value_integer(filter->limit ? (int64_t)filter->limit : -1),
                         value_integer(filter->with_forgotten)),
                  error));
    int found = 0;
    while ((found = sql_step(&rows, error)) > 0) {
        LIST_ADD(arena, entries,
                 (LogEntry){(LogKind)column_integer(&rows, 0), column_integer(&rows, 1),
                            text_copy(arena, column_text(&rows, 2))});
    }
    return found;
}
