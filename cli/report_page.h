/* The optimisation report of one benchmark, loaded from the notebook. */
#ifndef CLI_REPORT_PAGE_H
#define CLI_REPORT_PAGE_H

#include "analysis/ledger.h"
#include "cli/standing.h"

typedef struct {
    Standing standing;
    Ledger ledger;
} Report;

/* Holds one experiment's samples at a time, and loads only what the page's format will show. */
int report_load(Context *context, const char *benchmark, Report *report, Error *error);
/* The headline goes above these: as a title, or a heading. */
void report_write_answer(Node *page, const Report *report);
/* `*table` is set to the table that a CSV file of this report should hold. */
int report_write_details(Context *context, Node *page, const Report *report, Node **table,
                         Error *error);

#endif
