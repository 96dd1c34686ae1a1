#include "base/clock.h"

#include "base/quantity.h"
#include "base/text.h"

#include <math.h>

double clock_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double timespec_seconds(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double clock_wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return timespec_seconds(now);
}

const char *timestamp_now(Arena *arena) {
    return timestamp_from_seconds(arena, clock_wall_seconds());
}

const char *timestamp_from_seconds(Arena *arena, double seconds) {
    if (!(seconds >= -62135596800.0 && seconds < 253402300799.0)) {
        return NULL;
    }
    double milliseconds = round(seconds * 1000);
    time_t whole = (time_t)floor(milliseconds / 1000);
    struct tm utc;
    gmtime_r(&whole, &utc);
    return text_printf(arena, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", utc.tm_year + 1900,
                       utc.tm_mon + 1, utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec,
                       (int)(milliseconds - (double)whole * 1000));
}

double timestamp_to_seconds(const char *timestamp) {
    struct tm fields = {0};
    const char *rest = timestamp ? strptime(timestamp, "%Y-%m-%d", &fields) : NULL;
    rest = rest && (*rest == 'T' || *rest == ' ') ? strptime(rest + 1, "%H:%M:%S", &fields) : NULL;
    double fraction = 0;
    if (rest && *rest == '.') {
        rest = quantity_scan(rest, &fraction);
    }
    struct tm zone = {0};
    if (rest && *rest) {
        rest = strptime(rest, "%z", &zone);
    }
    return rest && !*rest ? (double)(timegm(&fields) - zone.tm_gmtoff) + fraction : (double)NAN;
}

/* Files are dated by a clock that moves only every few milliseconds. */
void clock_await_file_tick(void) {
    struct timespec tick;
    clock_getres(CLOCK_REALTIME_COARSE, &tick);
    tick.tv_nsec *= 2;
    nanosleep(&tick, NULL);
}
