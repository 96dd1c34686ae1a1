#include "db/unsaved_samples.h"

#include "base/file.h"
#include "base/path.h"
#include "db/run_rows.h"
#include "db/samples.h"
#include "db/statement.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* The file's name and layout are released: a later version may find what this one left. */
typedef struct {
    char run_uid[16]; /* the start of it: a file left by an earlier notebook is not this run's */
    uint64_t place;   /* the case's index, and in the upper half the sample's layout */
    char reading[offsetof(Reading, sample.layout)];
} UnsavedSample;

_Static_assert(sizeof(UnsavedSample) == 112, "a new layout needs a new suffix");

static const char suffix[] = ".jots";

static const char *unsaved_path(Arena *arena, const Notebook *notebook, int64_t run_id) {
    return text_printf(arena, "%s-r%lld%s", notebook->path, (long long)run_id, suffix);
}

void unsaved_remove(const Notebook *notebook, int64_t run_id) {
    SCOPED_ARENA(scratch);
    unlink(unsaved_path(&scratch, notebook, run_id));
}

int unsaved_create(const Notebook *notebook, const Run *run) {
    SCOPED_ARENA(scratch);
    unsaved_remove(notebook, run->id);
    const char *path = unsaved_path(&scratch, notebook, run->id);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    file_share_as_folder(path);
    return fd;
}

void unsaved_add(int fd, const Run *run, size_t case_index) {
    const Case *item = &run->cases.items[case_index];
    if (fd >= 0 && item->samples.count > 0) {
        Reading reading = case_reading(item, item->samples.count - 1);
        UnsavedSample unsaved = {.place = (uint64_t)reading.sample.layout << 32 | case_index};
        memcpy(unsaved.reading, &reading, sizeof unsaved.reading);
        memcpy(unsaved.run_uid, run->uid, strnlen(run->uid, sizeof unsaved.run_uid));
        fd_write_all(fd, &unsaved, sizeof unsaved);
    }
}

int unsaved_sweep(Notebook *notebook, Error *error) {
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
            unsaved_remove(notebook, finished);
        }
    }
    return 0;
}

static void read_unsaved(Arena *arena, const Notebook *notebook, Run *run) {
    SCOPED_FD int fd = open(unsaved_path(arena, notebook, run->id),
                            O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    UnsavedSample unsaved;
    while (fd >= 0 && fd_read(fd, &unsaved, sizeof unsaved) == (ssize_t)sizeof unsaved &&
           strncmp(unsaved.run_uid, run->uid, sizeof unsaved.run_uid) == 0 &&
           (uint32_t)unsaved.place < run->cases.count) {
        Reading reading = {.sample.layout = (int32_t)(unsaved.place >> 32)};
        memcpy(&reading, unsaved.reading, sizeof unsaved.reading);
        case_add_reading(arena, &run->cases.items[(uint32_t)unsaved.place], &reading);
    }
}

static int recover_run(Notebook *notebook, int64_t id, Error *error) {
    SCOPED_ARENA(scratch);
    Run *run = NULL;
    TRY(run_rows_load(notebook, &scratch, id, false, NULL, &run, error));
    if (run) {
        read_unsaved(&scratch, notebook, run);
        TRY(samples_save(notebook, run, error));
    }
    /* In an older notebook, plain `runs` is a view. */
    return sql_run(notebook, "UPDATE main.runs SET status = 'interrupted' WHERE id = ?",
                   VALUES(value_integer(id)), error);
}

static int find_dead_runs(Notebook *notebook, Arena *arena, IdList *ids, Error *error) {
    return sql_integers(notebook, arena,
                        "SELECT id FROM runs WHERE status = 'running' AND NOT is_live(id)",
                        NO_VALUES, ids, error);
}

int unsaved_recover(Notebook *notebook, Error *error) {
    SCOPED_ARENA(scratch);
    IdList dead;
    TRY(find_dead_runs(notebook, &scratch, &dead, error));
    if (dead.count == 0) {
        return 0;
    }
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin_briefly(notebook, &transaction, error));
    TRY(find_dead_runs(notebook, &scratch, &dead, error));
    EACH (id, &dead) {
        TRY(recover_run(notebook, *id, error));
    }
    TRY(db_commit(&transaction, error));
    return unsaved_sweep(notebook, error);
}
