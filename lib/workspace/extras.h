/* What the work tree has beside today's snapshot: ignored files, products, inputs. Every side gets
 * them. */
#ifndef WORKSPACE_EXTRAS_H
#define WORKSPACE_EXTRAS_H

#include "model/provenance.h"
#include "vcs/checkout.h"
#include "workspace/listing.h"

typedef struct {
    const char *root;
    const Checkout *today;
    Listing files;           /* with the folders that they lie in */
    Map shared;              /* those too large to copy; a folder stands for all below it */
    Map absent;              /* what the snapshot has and the work tree lacks, as when sparse */
    StringList passages;     /* benchbook's own folders in the work tree */
    StringList environments; /* virtualenvs and their like */
    bool has_bytecode;
} Extras;

typedef struct {
    double room;       /* bytes that one copy may take */
    StringList inputs; /* from the root */
    bool builds;
} ExtrasRules;

Extras extras_list(Arena *arena, const char *root, const Checkout *today, const ExtrasRules *rules);
/* Whether the path lies among installed packages, which are nobody's code under test. */
bool extras_is_installed(const Extras *extras, const char *path);

#endif
