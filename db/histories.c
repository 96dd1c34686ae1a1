#include "db/histories.h"

#include "db/run_rows.h"

int db_list_history_sessions(Notebook *notebook, Arena *arena, const char *search,
                             SessionRecordList *sessions, Error *error) {
    return session_rows_load(notebook, arena, "WHERE search = ? ORDER BY id",
                             VALUES(value_text(search)), sessions, error);
}

int db_find_history_session(Notebook *notebook, Arena *arena, const char *benchmark,
                            const char *commits, SessionRecord *session, Error *error) {
    SessionRecordList found = {0};
    TRY(session_rows_load(
        notebook, arena,
        "WHERE id = (SELECT session_id FROM sessions AS searching "
        "JOIN runs ON session_id = searching.id "
        "WHERE search IS NOT NULL AND commits IS NOT NULL AND NOT forgotten "
        "AND coalesce(benchmark = ?1, 1) "
        "ORDER BY commits IS ?2 DESC, status = 'failed', placed_at DESC, runs.id DESC)",
        VALUES(value_text(benchmark), value_text(commits)), &found, error));
    *session = found.count > 0 ? found.items[0] : (SessionRecord){0};
    return 0;
}
