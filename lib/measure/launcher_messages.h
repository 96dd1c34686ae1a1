/* A Launch as a request to the launcher program, and its reply as an Execution. */
#ifndef MEASURE_LAUNCHER_MESSAGES_H
#define MEASURE_LAUNCHER_MESSAGES_H

#include "measure/launch.h"
#include "measure/launcher/protocol.h"

/* What the command writes to. */
typedef struct {
    int output;
    int errors;
} Outlets;

int request_send(int socket, const Launch *launch, Outlets outlets, Slices slices);
/* Fails when the command could not be started. */
int reply_read(const Launch *launch, const LaunchReply *reply, Execution *execution, Error *error);

#endif
