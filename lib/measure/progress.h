/* How far building and measuring have come, for whoever shows that to the user. */
#ifndef MEASURE_PROGRESS_H
#define MEASURE_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *doing; /* a case's name, "warming up", "rounds" */
    size_t done;
    double remaining_ns; /* NaN when unknown */
    double fraction;
    bool may_stop_early; /* so the time that remains is only a bound */
    double speedup;      /* so far; shown with its interval when `high` is above 0 */
    double low;
    double high;
} Position;

/* A zeroed Display shows nothing. */
typedef struct {
    void (*move)(void *context, Position position); /* never while a sample is being timed */
    void (*tick)(void *context);                    /* a few times a second while a command runs */
    void *context;
} Display;

#endif
