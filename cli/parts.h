/* `--part WHAT:SPEEDUP`, where WHAT is a fraction of the time, a function or a region. */
#ifndef CLI_PARTS_H
#define CLI_PARTS_H

#include "cli/context.h"
#include "model/experiment.h"
#include "model/run.h"

/* Names are looked up in the profiles and regions of run `run_id`, which may be 0 when there is no
 * run. Parts that overlap, or add up to more than the whole, are refused. For the prediction, pass
 * the result to parts_overall in analysis/projection.h. */
int parts_parse(Context *context, const StringList *texts, int64_t run_id, PartList *parts,
                Error *error);

/* The two halves of parts_parse. The run, with its samples, and the case may be NULL. */
int parts_read(Context *context, const StringList *texts, PartList *parts, Error *error);
int parts_resolve(Context *context, const Run *run, const char *case_name, PartList *parts,
                  Error *error);
bool parts_have_names(const PartList *parts);

/* Whether WHAT is a name, and no attempt at a number. */
bool parts_is_name(const char *text);
/* "0.8", "80%" or "4/5". */
int parts_parse_fraction(const char *what, const char *text, double *fraction, Error *error);
/* Any speedup, or a ratio such as "5/3". */
int parts_parse_speedup(const char *what, const char *text, double *speedup, Error *error);

#endif
