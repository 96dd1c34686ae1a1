/* Taking in the records of an export or of another notebook; docs/notebook.md has the rules. */
#ifndef NOTEBOOK_MERGING_H
#define NOTEBOOK_MERGING_H

#include "db/exchange.h"
#include "import/source.h"
#include "notebook/baseline.h"

/* What a merge changed about the work in hand, for one benchmark. */
typedef struct {
    BaselineShift baseline;
    int64_t closed_id; /* the experiment that was open here and no longer is, or 0 */
} MergeShift;

typedef struct {
    MergeSummary summary;
    LIST(MergeShift) shifts;
} Merge;

/* A merge of several sources. One that leaves its scope unfinished changes nothing. */
typedef struct {
    Project *project;
    Merger *merger;
    Merge *merge;
} Merging;

int merging_start(Project *project, Merge *merge, Merging *merging, Error *error);
/* Takes records into the merge. */
RecordSink merging_sink(Merging *merging);
int merging_finish(Merging *merging, Error *error);
void merging_close(Merging *merging);

/* Whether the source is an export or a notebook. */
bool merging_recognises(const Source *source);
/* Merges the rest of an open, unread source in one (nested) transaction. */
int merging_import(Project *project, Source *source, Merge *merge, Error *error);

#endif
