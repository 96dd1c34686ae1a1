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
    bool has_more;      /* there may be rows after those */
} TableShape;

int shape_find(RunReader *reader, TableShape *shape, Error *error);

#endif
