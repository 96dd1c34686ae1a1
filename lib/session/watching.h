/* A live system's lines, from a descriptor into a stored run. */
#ifndef SESSION_WATCHING_H
#define SESSION_WATCHING_H

#include "model/run.h"
#include "notebook/project.h"

typedef struct {
    const char *benchmark;
    StringList patterns; /* of --metric */
    int fd;
    /* A few times a second, with the run so far. May be NULL. */
    void (*show)(void *context, const Run *run, double lines, double skipped);
    void *context;
} WatchRequest;

/* Reads to the end of the input, or until a signal asks us to end, which is no failure. `*run` is
 * set if there were figures, even when it could not be stored. */
int watching_record(Project *project, const WatchRequest *request, Run **run, Error *error);

#endif
