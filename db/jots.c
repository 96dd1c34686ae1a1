#include "db/jots.h"

#include "base/file.h"
#include "base/path.h"
#include "db/samples.h"
#include "db/statement.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    char run_uid[16]; /* the start of it: a file left by an earlier notebook is not this run's */
    uint64_t case_index;
    Sample sample;
} Jot;

static const char suffix[] = ".jots";

static const char *jots_path(Arena *arena, const Notebook *notebook, int64_t run_id) {
    return text_printf(arena, "%s-r%lld%s", notebook->path, (long long)run_id, suffix);
}

void jots_remove(const Notebook *notebook, int64_t run_id) {
    SCOPED_ARENA(scratch);
    unlink(jots_path(&scratch, notebook, run_id));
}

int jots_create(const Notebook *notebook, const Run *run) {
    SCOPED_ARENA(scratch);
    jots_remove(notebook, run->id);
    return open(jots_path(&scratch, notebook, run->id),
                O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
}

void jots_add(int fd, const Run *run, size_t case_index) {
    const Case *item = &run->cases.items[case_index];
    if (fd >= 0 && item->samples.count > 0) {
        Jot jot = {.case_index = case_index, .sample = *LIST_LAST(&item->samples)};
        memcpy(jot.run_uid, run->uid, strnlen(run->uid, sizeof jot.run_uid));
        fd_write_all(fd, &jot, sizeof jot);
    }
}

int jots_sweep(Notebook *notebook, Error *error) {
    SCOPED_ARENA(scratch);
    StringList names;
    TRY(folder_list(&scratch, path_parent(&scratch, notebook->path), &names, error));
    const char *prefix = text_printf(&scratch, "%s-r", path_name(notebook->path));
    EACH (name, &names) {
        const char *number = text_after(*name, prefix);
        int64_t finished = 0;
        if (number && text_ends_with(number, suffix)) {
            TRY(sql_integer(notebook, "SELECT id FROM runs WHERE id = ? AND status <> 'running'",
                            VALUES(value_integer(strtoll(number, NULL, 10))), &finished, error));
        }
        if (finished) {
            jots_remove(notebook, finished);
        }
    }
    return 0;
}

static void read_jots(Arena *arena, const Notebook *notebook, Run *run) {
    SCOPED_FD int fd =
        open(jots_path(arena, notebook, run->id), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    Jot jot;
    while (fd >= 0 && fd_read(fd, &jot, sizeof jot) == (ssize_t)sizeof jot &&
           strncmp(jot.run_uid, run->uid, sizeof jot.run_uid) == 0 &&
           jot.case_index < run->cases.count) {
        LIST_ADD(arena, &run->cases.items[jot.case_index].samples, jot.sample);
    }
}

static int recover_run(Notebook *notebook, int64_t id, Error *error) {
    SCOPED_ARENA(scratch);
    Run *run = NULL;
    TRY(db_load_run(notebook, &scratch, id, RUN_WITHOUT_SAMPLES, &run, error));
    if (run) {
        read_jots(&scratch, notebook, run);
        TRY(samples_save(notebook, run, error));
    }
    return sql_run(notebook, "UPDATE runs SET status = 'interrupted' WHERE id = ?",
                   VALUES(value_integer(id)), error);
}

static int find_dead_runs(Notebook *notebook, Arena *arena, IdList *ids, Error *error) {
    return sql_integers(notebook, arena,
                        "SELECT id FROM runs WHERE status = 'running' AND NOT is_live(id)",
                        NO_VALUES, ids, error);
}

int jots_recover(Notebook *notebook, Error *error) {
    SCOPED_ARENA(scratch);
    IdList dead;
    TRY(find_dead_runs(notebook, &scratch, &dead, error));
    if (dead.count == 0 || notebook->is_stand_in) {
        return 0;
    }
    SCOPED_TRANSACTION(transaction);
    TRY(notebook_begin_briefly(notebook, &transaction, error));
    TRY(find_dead_runs(notebook, &scratch, &dead, error));
    EACH (id, &dead) {
        TRY(recover_run(notebook, *id, error));
    }
    TRY(db_commit(&transaction, error));
    return jots_sweep(notebook, error);
}
