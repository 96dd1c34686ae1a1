/* The options that settle how a table of timings is read. */
#ifndef CLI_TABLE_OPTIONS_H
#define CLI_TABLE_OPTIONS_H

#include "cli/context.h"
#include "import/timings.h"

extern const Option table_options[];

int table_options_read(const Context *context, TableOptions *options, Error *error);

#endif
