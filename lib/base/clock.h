/* Timestamps are RFC 3339 in UTC with milliseconds, so they sort as text. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include "base/arena.h"

#include <time.h>

/* Nanoseconds on a clock that never steps back. */
double clock_now_ns(void);
/* Seconds since 1970: now, and of a file's time. */
double clock_wall_seconds(void);
double timespec_seconds(struct timespec time);
/* Waits until a file that is written from now on is dated later than any written so far. */
void clock_await_file_tick(void);

const char *timestamp_now(Arena *arena);
/* From seconds since 1970; NULL outside the years 1 to 9999. */
const char *timestamp_from_seconds(Arena *arena, double seconds);
/* Seconds since 1970, or NaN. Also takes a space for the T, and no zone as UTC. */
double timestamp_to_seconds(const char *timestamp);

#endif
