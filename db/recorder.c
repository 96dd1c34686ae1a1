#include "db/recorder.h"

#include "base/file.h"
#include "db/run_rows.h"
#include "db/samples.h"
#include "db/statement.h"
#include "db/unsaved_samples.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
    int64_t id; /* as it was stored; 0 until then */
    int unsaved_fd;
    bool has_unsaved;
} RecordedSide;

struct Recorder {
    Arena arena;
    Notebook *notebook;
    SessionRecord *session;
    RunList runs;
    LIST(RecordedSide) sides;
    bool has_ended;
};

int db_find_live_run(Notebook *notebook, int64_t *id, Error *error) {
    SCOPED_ARENA(scratch);
    IdList running;
    TRY(sql_integers(notebook, &scratch, "SELECT id FROM runs WHERE status = 'running'", NO_VALUES,
                     &running, error));
    *id = 0;
    EACH (candidate, &running) {
        *id = notebook_run_held_by_other(notebook, *candidate) ? *candidate : *id;
    }
    return 0;
}

static int store_start(Recorder *recorder, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(recorder->notebook, &transaction, error));
    TRY(session_rows_insert(recorder->notebook, recorder->session, &recorder->runs, error));
    EACH (run, &recorder->runs) {
        notebook_hold_run(recorder->notebook, (*run)->id);
        LIST_ADD(&recorder->arena, &recorder->sides,
                 (RecordedSide){.id = (*run)->id, .unsaved_fd = -1});
    }
    unsaved_sweep(recorder->notebook, IGNORED_ERROR);
    return db_commit(&transaction, error);
}

int db_recorder_start(Notebook *notebook, SessionRecord *session, const RunList *runs,
                      Recorder **recorder, Error *error) {
    *recorder = memory_resize(NULL, sizeof **recorder);
    **recorder = (Recorder){.notebook = notebook, .session = session};
    EACH (run, runs) {
        (*run)->status = RUN_RUNNING;
        LIST_ADD(&(*recorder)->arena, &(*recorder)->runs, *run);
    }
    if (store_start(*recorder, error) < 0) {
        db_recorder_close(recorder);
        session->id = 0;
        EACH (run, runs) {
            (*run)->id = (*run)->session_id = 0;
        }
        return -1;
    }
    return 0;
}

void db_recorder_keep_sample(Recorder *recorder, size_t side, size_t case_index) {
    RecordedSide *recorded = &recorder->sides.items[side];
    const Run *run = recorder->runs.items[side];
    if (!recorded->has_unsaved) {
        recorded->unsaved_fd = unsaved_create(recorder->notebook, run);
        recorded->has_unsaved = true;
    }
    unsaved_add(recorded->unsaved_fd, run, case_index);
}

static int save_briefly(Recorder *recorder, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin_briefly(recorder->notebook, &transaction, error));
    EACH (run, &recorder->runs) {
        TRY(samples_save(recorder->notebook, *run, error));
    }
    return db_commit(&transaction, error);
}

int db_recorder_save(Recorder *recorder, Error *error) {
    recorder->notebook->was_busy = false;
    if (save_briefly(recorder, error) < 0) {
        return recorder->notebook->was_busy ? 0 : -1;
    }
    EACH (recorded, &recorder->sides) {
        if (recorded->unsaved_fd >= 0 && ftruncate(recorded->unsaved_fd, 0) < 0) {
            fd_close(&recorded->unsaved_fd);
        }
    }
    return 0;
}

int db_recorder_finish(Recorder *recorder, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(recorder->notebook, &transaction, error));
    EACH (run, &recorder->runs) {
        TRY(samples_save(recorder->notebook, *run, error));
        TRY(run_rows_save_ending(recorder->notebook, *run, error));
    }
    TRY(db_commit(&transaction, error));
    recorder->has_ended = true;
    return 0;
}

static int remove_run(Notebook *notebook, int64_t id, Error *error) {
    static const char *const steps[] = {
        "UPDATE experiments SET before_id = NULL WHERE before_id = ?",
        "UPDATE notes SET run_id = NULL WHERE run_id = ?",
        "DELETE FROM runs WHERE id = ?",
        /* Nobody was told its number, so the next run may have it. */
        "UPDATE sqlite_sequence SET seq = seq - 1 WHERE name = 'runs' AND seq = ?",
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        TRY(sql_run(notebook, steps[i], VALUES(value_integer(id)), error));
    }
    return 0;
}

int db_recorder_abandon(Recorder *recorder, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(recorder->notebook, &transaction, error));
    for (size_t i = recorder->sides.count; i-- > 0;) {
        TRY(remove_run(recorder->notebook, recorder->sides.items[i].id, error));
    }
    ValueList session = VALUES(value_integer(recorder->session->id));
    TRY(sql_run(recorder->notebook, "DELETE FROM sessions WHERE id = ?", session, error));
    TRY(sql_run(recorder->notebook,
                "UPDATE sqlite_sequence SET seq = seq - 1 WHERE name = 'sessions' AND seq = ?",
                session, error));
    TRY(db_commit(&transaction, error));
    recorder->has_ended = true;
    return 0;
}

void db_recorder_close(Recorder **recorder) {
    if (!*recorder) {
        return;
    }
    EACH (recorded, &(*recorder)->sides) {
        fd_close(&recorded->unsaved_fd);
        if (recorded->has_unsaved && (*recorder)->has_ended) {
            unsaved_remove((*recorder)->notebook, recorded->id);
        }
        notebook_release_run((*recorder)->notebook, recorded->id);
    }
    arena_release(&(*recorder)->arena);
    free(*recorder);
    *recorder = NULL;
}
