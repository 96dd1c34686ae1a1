/* A stream of records as JSON Lines: a header, one object for each record, and a last line that
 * counts them. docs/notebook.md describes the format. */
#ifndef NOTEBOOK_EXPORT_FILE_H
#define NOTEBOOK_EXPORT_FILE_H

#include "db/exchange.h"
#include "import/source.h"
#include "vcs/vcs.h"
#include <stdio.h>

enum {
    EXPORT_LONGEST_PATCH = 16 << 20 /* even with every byte escaped, its line can be read back */
};

typedef struct {
    Repo *repo;
    FILE *out;
    size_t records;
    size_t missing_patches; /* of snapshots that the repository no longer has, or never had */
} ExportWriter;

/* Writes the header. The sink writes each record, with patches from `repo`, which may be NULL. */
RecordSink export_writer_start(ExportWriter *writer, Repo *repo, FILE *out);
/* Writes the last line and flushes. */
int export_writer_finish(ExportWriter *writer, Error *error);

bool export_file_recognises(const Source *source);
/* Several exports may follow one another. Errors, the sink's too, name the file and the line. */
int export_file_read(Source *source, const RecordSink *sink, Error *error);

#endif
