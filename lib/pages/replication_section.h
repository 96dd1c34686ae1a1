/* What the repetitions of an experiment gave, and whether they agree with it. */
#ifndef PAGES_REPLICATION_SECTION_H
#define PAGES_REPLICATION_SECTION_H

#include "analysis/agreement.h"
#include "notebook/experiment_choice.h"
#include "render/document.h"

/* "replications", for programs. */
void replications_keys(Node *page, const ReplicationList *replications);
/* A line for each, for people. */
void replications_lines(Node *page, const ReplicationList *replications);
/* "2 agree, 1 disagrees", or NULL without any. */
const char *replications_tally(Arena *arena, const ReplicationList *replications);
/* The page of `repeat`: the run, and what it says of the experiment. */
int page_replication(Project *project, Node *page, const TestedChange *change, const Run *run,
                     Error *error);

#endif
