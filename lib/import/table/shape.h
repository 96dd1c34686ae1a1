/* A table's separator and header, found from its first rows. */
#ifndef IMPORT_TABLE_SHAPE_H
#define IMPORT_TABLE_SHAPE_H

#include "import/table/rows.h"
#include "import/timings/reader.h"

typedef struct {
    char separator;
    TextRow header;    /* with no cells when there is none */
    size_t first_line; /* of the body */
    size_t width;
    LIST(TextRow) body; /* its first rows, in the reader's scratch arena */
} TableShape;

int shape_find(RunReader *reader, TableShape *shape, Error *error);
/* Whether the whole cell is a number or a time. */
bool cell_is_figure(const char *cell, Printed *figure);

#endif
