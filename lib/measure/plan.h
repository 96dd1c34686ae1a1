/* A definition, checked and spelt out into cases. */
#ifndef MEASURE_PLAN_H
#define MEASURE_PLAN_H

#include "model/run.h"

typedef struct {
    const char *name;
    const FileRecord *input; /* NULL without inputs */
    StringList parameters;   /* NAME=VALUE */
    double work;             /* NaN unless --work gives it */
} PlannedCase;

typedef struct {
    const Definition *definition;
    const char *root;   /* the project's */
    const char *folder; /* where the command runs in the user's own tree; absolute */
    FileList inputs;    /* paths as seen from `folder`; the caller has them hashed */
    LIST(PlannedCase) cases;
    StringList supplied; /* what fills each {env:NAME}, as env:NAME=VALUE */
    size_t warmups;
    double timeout_ns; /* 0 for none */
    bool ignored_exits[256];
    IdList cpus;
    bool has_nice;
    int nice;
} Plan;

const char *plan_folder(Arena *arena, const Definition *definition, const char *root);
/* `set` holds the files of the definition's input set, with paths from `root`. Nothing is read or
 * run, but whatever is malformed is refused here. */
int plan_make(Arena *arena, const Definition *definition, const char *root, const FileList *set,
              Plan *plan, Error *error);
/* Whether the command, a hook, --env, a path or --work has {name}. */
bool plan_uses(const Definition *definition, const char *name);
/* The value of the {NAME} that starts the text, and its length with the braces; or NULL. */
const char *plan_value_at(Arena *arena, const StringList *values, const char *text, size_t *length);
/* Fills {NAME} from NAME=VALUE entries, and leaves other braces alone. In shell text each value is
 * quoted to suit its place, so that it stays data. */
const char *plan_fill(Arena *arena, const char *text, const StringList *values, bool shell);
/* Gives a new run the plan's definition, inputs and cases. */
void plan_describe(Arena *arena, const Plan *plan, Run *run);

#endif
