#include "db/recorder.h"

#include "base/file.h"
#include "db/jots.h"
#include "db/run_rows.h"
#include "db/samples.h"
#include "db/statement.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
    int64_t id; /* as it was stored; 0 until then */
    int jots_fd;
    bool has_jots;
} Recording;

struct Recorder {
    Arena arena;
    Notebook *notebook;
    RunList runs;
    LIST(Recording) recordings;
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
    TRY(runs_insert_together(recorder->notebook, &recorder->runs, error));
    EACH (run, &recorder->runs) {
        notebook_hold_run(recorder->notebook, (*run)->id);
        LIST_ADD(&recorder->arena, &recorder->recordings,
                 (Recording){.id = (*run)->id, .jots_fd = -1});
    }
    Error ignored;
    jots_sweep(recorder->notebook, &ignored);
    return db_commit(&transaction, error);
}

int db_recorder_start(Notebook *notebook, const RunList *runs, Recorder **recorder, Error *error) {
    *recorder = memory_resize(NULL, sizeof **recorder);
    **recorder = (Recorder){.notebook = notebook};
    EACH (run, runs) {
        (*run)->status = RUN_RUNNING;
        LIST_ADD(&(*recorder)->arena, &(*recorder)->runs, *run);
    }
    if (store_start(*recorder, error) < 0) {
        db_recorder_close(recorder);
        EACH (run, runs) {
            (*run)->id = 0;
        }
        return -1;
    }
    return 0;
}

void db_recorder_jot(Recorder *recorder, size_t run_index, size_t case_index) {
    Recording *recording = &recorder->recordings.items[run_index];
    const Run *run = recorder->runs.items[run_index];
    if (!recording->has_jots) {
        recording->jots_fd = jots_create(recorder->notebook, run);
        recording->has_jots = true;
    }
    jots_add(recording->jots_fd, run, case_index);
}

static int save_briefly(Recorder *recorder, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(notebook_begin_briefly(recorder->notebook, &transaction, error));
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
    EACH (recording, &recorder->recordings) {
        if (recording->jots_fd >= 0 && ftruncate(recording->jots_fd, 0) < 0) {
            fd_close(&recording->jots_fd);
        }
    }
    return 0;
}

int db_recorder_finish(Recorder *recorder, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(recorder->notebook, &transaction, error));
    EACH (run, &recorder->runs) {
        TRY(samples_save(recorder->notebook, *run, error));
        TRY(run_save_ending(recorder->notebook, *run, error));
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
    for (size_t i = recorder->recordings.count; i-- > 0;) {
        TRY(remove_run(recorder->notebook, recorder->recordings.items[i].id, error));
    }
    TRY(db_commit(&transaction, error));
    recorder->has_ended = true;
    return 0;
}

void db_recorder_close(Recorder **recorder) {
    if (!*recorder) {
        return;
    }
    EACH (recording, &(*recorder)->recordings) {
        fd_close(&recording->jots_fd);
        if (recording->has_jots && (*recorder)->has_ended) {
            jots_remove((*recorder)->notebook, recording->id);
        }
        notebook_release_run((*recorder)->notebook, recording->id);
    }
    arena_release(&(*recorder)->arena);
    free(*recorder);
    *recorder = NULL;
}
