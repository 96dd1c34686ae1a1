/* One definition at one state of the code, built and ready to execute: in the user's work tree, or
 * in a scratch copy. A Site points into itself, so it is never copied. */
#ifndef CLI_MEASURING_SITE_H
#define CLI_MEASURING_SITE_H

#include "cli/context.h"
#include "cli/measuring/progress.h"
#include "measure/sharing.h"
#include "vcs/scratch.h"

/* What the sites of one command share. */
typedef struct {
    Context *context;
    Executor executor;
    ProgressBar progress;
    ProductList products; /* newly seen, for the notebook */
    bool rescued;         /* samples went to a file, because the notebook failed */
    StringList differing; /* the paths in which a control and the new code differ */
    bool has_untracked;
    StringList untracked; /* of the work tree, when it was last looked at */
} Yard;

typedef struct {
    Plan plan;
    Stage stage;
    Code code;
    Scratch *scratch;
    Sharing sharing;
} Site;

/* From here on, signals are caught. */
void yard_open(Context *context, const Definition *definition, Yard *yard);
void yard_close(Yard *yard);
/* After a failure: if it came of a signal, says so and sets the exit status. Returns -1. */
int yard_fail(Yard *yard, Error *error);

int site_plan(Context *context, const Definition *definition, Site *site, Error *error);
int site_hash_inputs(Context *context, Site *site, Error *error);
/* Takes the work tree as the site's code. */
int site_capture(Yard *yard, Site *site, Error *error);
/* Builds captured code in the work tree. */
int site_build_here(Yard *yard, Site *site, Error *error);
/* Checks the site's code out, and builds it or takes the build from the cache. */
int site_build_copy(Yard *yard, Site *site, const char *title, Error *error);
/* Refuses a program or a --stdin that is not there, unless a hook may yet make it. */
int site_check(Context *context, const Site *site, Error *error);
/* Notes the untracked files that were written in the work tree since this timestamp. */
void yard_note_products(Yard *yard, const char *since, bool by_build);
Run *site_new_run(Context *context, const Site *site, const char *benchmark, RunRole role);
/* Gives up the scratch copy, so that the site can be built again. */
void site_release(Site *site);

#endif
