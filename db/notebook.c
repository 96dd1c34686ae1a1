#include "db/notebook.h"

#include "db/statement.h"
#include "db/unsaved_samples.h"

#include <sys/stat.h>

int db_open(const char *path, Notebook **notebook, Error *error) {
    TRY(notebook_open(path, notebook, error));
    if (db_exists(*notebook)) {
        Error ignored; /* a notebook that cannot be written now still reads correctly */
        unsaved_recover(*notebook, &ignored);
    }
    return 0;
}

void db_close(Notebook **notebook) {
    notebook_close(notebook);
}

const char *db_path(const Notebook *notebook) {
    return notebook->path;
}

bool db_exists(const Notebook *notebook) {
    return notebook->fd >= 0;
}

bool db_is_file(const Notebook *notebook, const char *path) {
    struct stat ours;
    struct stat other;
    return stat(notebook->path, &ours) == 0 && stat(path, &other) == 0 &&
           ours.st_dev == other.st_dev && ours.st_ino == other.st_ino;
}

bool db_looks_like_database(const void *bytes, size_t length) {
    return has_sqlite_header(bytes, length);
}

int db_check_integrity(Notebook *notebook, Arena *arena, StringList *problems, Error *error) {
    return sql_texts(notebook, arena,
                     "SELECT * FROM (SELECT * FROM pragma_integrity_check "
                     "WHERE integrity_check <> 'ok' LIMIT 20) "
                     "UNION ALL SELECT count(*) || ' row(s) of ' || \"table\" || "
                     "' refer to missing ' || parent FROM pragma_foreign_key_check "
                     "GROUP BY \"table\", parent",
                     NO_VALUES, problems, error);
}
