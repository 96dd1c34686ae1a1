/* `--part WHAT:SPEEDUP`, where WHAT is a fraction of the time, a function or a region. */
#ifndef CLI_PARTS_H
#define CLI_PARTS_H

#include "base/error.h"
#include "model/experiment.h"

int parts_read(Arena *arena, const StringList *texts, PartList *parts, Error *error);

/* Whether WHAT is a name, and no attempt at a number. */
bool parts_is_name(const char *text);
/* "0.8", "80%" or "4/5". */
int parts_parse_fraction(const char *what, const char *text, double *fraction, Error *error);
/* Any speedup, or a ratio such as "5/3". */
int parts_parse_speedup(const char *what, const char *text, double *speedup, Error *error);

#endif
