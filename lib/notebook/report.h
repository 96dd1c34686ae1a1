/* The optimisation report of one benchmark, loaded from the notebook. */
#ifndef NOTEBOOK_REPORT_H
#define NOTEBOOK_REPORT_H

#include "analysis/ledger.h"
#include "notebook/outgoing.h"
#include "notebook/standing.h"

typedef struct {
    Standing standing;
    Ledger ledger;
} Report;

/* What to load of each experiment, beside its figures. */
typedef struct {
    bool notes;
    Outgoing *patches; /* what they leave through; NULL for none */
} ReportDetail;

/* Holds one experiment's samples at a time. */
int report_load(Project *project, const char *benchmark, ReportDetail detail, Report *report,
                Error *error);
/* Fails for a benchmark under whose name only `versus` has run. */
int report_refuse_only_versus(Project *project, const char *benchmark, Error *error);

#endif
