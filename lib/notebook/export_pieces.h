/* An export in temporary files, each small enough for any git host. Each has a header and a last
 * line of its own; read in their order, they give the records. */
#ifndef NOTEBOOK_EXPORT_PIECES_H
#define NOTEBOOK_EXPORT_PIECES_H

#include "notebook/export_file.h"

/* Set the arena, and leave the rest zero. */
typedef struct {
    Arena *arena;
    StringList paths; /* none without a record; their names are like no others, and sort in order */

    const char *folder;
    const char *stem;
    ExportWriter writer;
    RecordSink sink;
} ExportPieces;

int export_pieces_add(ExportPieces *pieces, const Record *record, Error *error);
int export_pieces_finish(ExportPieces *pieces, Error *error);
void export_pieces_remove(ExportPieces *pieces);

#endif
