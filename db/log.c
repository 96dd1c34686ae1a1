#include "db/log.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/text.h"
#include "db/run_rows.h"
#include "db/statement.h"

typedef struct {
    LogKind kind;
    const char *table;
    const char *order; /* the column that orders its table */
    const char *place; /* the time that orders it among the others */
    const char *time;  /* the time that is shown */
    const char *condition;
    const char *const *searched;
} LogSource;

static const char *const of_runs[] = {"label",       "subject", "branch", "definition",
                                      "source_name", "failure", NULL};

/* A history has scores of runs. Those of its suspects stand for it. */
#define IS_LISTED                                                                                  \
    "(?4 OR NOT forgotten AND (NOT " OF_HISTORY(                                                   \
        "runs") " OR side > 0 AND (SELECT confirms FROM sessions WHERE sessions.id = "             \
                "session_id)))"

/* After a run under a clock that was ahead, it and all later ones are placed in the future. Each
 * of those stands among the notes and experiments at the earliest date from it onwards. */
static const LogSource sources[] = {
    {LOG_EXPERIMENT, "experiments", "opened_at", "opened_at", "opened_at", "1",
     WORDS("text", "conclusion")},
    {LOG_RUN, "runs", "placed_at", "placed_at", "recorded_at", "placed_at <= ?5 AND " IS_LISTED,
     of_runs},
    {LOG_RUN, "runs", "placed_at", "min(recorded_at) OVER (ORDER BY placed_at DESC, id DESC)",
     "recorded_at", "placed_at > ?5 AND " IS_LISTED, of_runs},
    {LOG_NOTE, "notes", "written_at", "written_at", "written_at", "1", WORDS("text")},
};

/* Each source stops at the limit by itself, so the size of the notebook does not matter. */
static void add_source(Buffer *sql, const LogSource *source, const LogFilter *filter) {
    buffer_printf(sql, "%sSELECT %d, id, %s, %s FROM (SELECT * FROM %s WHERE %s",
                  sql->length ? " UNION ALL " : "", (int)source->kind, source->place, source->time,
                  source->table, source->condition);
    buffer_add_text(sql, filter->benchmark ? " AND benchmark = ?1" : "");
    if (filter->is_folded && source->kind == LOG_RUN) {
        buffer_add_text(sql, " AND role <> 'control' AND (label NOT NULL OR experiment_id NOT NULL "
                             "OR NOT EXISTS (SELECT 1 FROM sessions WHERE sessions.id = session_id "
                             "AND kind NOT IN ('run', 'versus')))");
    }
    buffer_add_text(sql,
                    filter->only_experiments && source->kind != LOG_EXPERIMENT ? " AND 0" : "");
    if (filter->text) {
        buffer_add_text(sql, " AND (0");
        for (const char *const *column = source->searched; *column; column++) {
            buffer_printf(sql, " OR instr(lower(%s), lower(?2))", *column);
        }
        buffer_add_char(sql, ')');
    }
    buffer_printf(sql, " ORDER BY %s DESC, id DESC LIMIT ?3)", source->order);
}

int db_read_log(Notebook *notebook, Arena *arena, const LogFilter *filter, LogEntryList *entries,
                Error *error) {
    *entries = (LogEntryList){0};
    SCOPED_BUFFER(sql);
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        add_source(&sql, &sources[i], filter);
    }
    buffer_add_text(&sql, " ORDER BY 3 DESC, 1 DESC, 2 DESC LIMIT ?3");
    SCOPED_STATEMENT(rows);
    TRY(sql_query(notebook, &rows, sql.data,
                  VALUES(value_text(filter->benchmark), value_text(filter->text),
                         value_integer(filter->limit ? (int64_t)filter->limit : -1),
                         value_integer(filter->with_forgotten), value_text(timestamp_now(arena))),
                  error));
    int found = 0;
    while ((found = sql_step(&rows, error)) > 0) {
        LIST_ADD(arena, entries,
                 (LogEntry){(LogKind)column_integer(&rows, 0), column_integer(&rows, 1),
                            text_copy(arena, column_text(&rows, 3))});
    }
    return found;
}
