/* The launcher program is embedded in benchbook, so the binary works wherever it is copied. */
#ifndef MEASURE_LAUNCHER_IMAGE_H
#define MEASURE_LAUNCHER_IMAGE_H

#include "base/error.h"

#include <sys/types.h>

/* Starts it in a process group of its own, with `socket` as its standard input. */
int launcher_image_spawn(int socket, pid_t *pid, Error *error);

#endif
