/* Figures as people read them. Each function returns its text by value, so
 * `format_duration(ns).text` can go straight into a printf. NaN and infinity give "-". */
#ifndef BASE_FORMAT_H
#define BASE_FORMAT_H

#include <stdint.h>

typedef struct {
    char text[96];
} Formatted;

/* At least three significant digits: "1.46", "10.6", "142", "12345". */
Formatted format_number(double number);
/* Of no known kind: a count if it is whole or large, else a number. */
Formatted format_figure(double figure);
/* The shortest text that reads back as the same double. */
Formatted format_exact(double number);
Formatted format_count(double count);                       /* "1,234,567" */
Formatted format_duration(double ns);                       /* "10.6 ms" */
Formatted format_duration_range(double low, double high);   /* "10.4-11.9 ms" */
Formatted format_size(double bytes);                        /* "2.1 MiB" */
Formatted format_rate(double per_second, const char *unit); /* "50.0 MB/s"; NULL unit is bytes */
Formatted format_percent(double fraction);                  /* "58%", "2.4%" */
Formatted format_factor(double factor);                     /* "2.08×", "0.80×" */
Formatted format_speedup(double speedup);                   /* "2.08×", "1.25× slower" */
Formatted format_gain(double speedup);                      /* "2.08×", "1.25× worse" */
Formatted format_time_saved(double speedup);                /* "23% less time", "25% more time" */
/* The ends as factors, with more decimals where two would hide the change, or which side of 1 an
 * end is on. */
Formatted format_interval(double low, double high); /* "1.98-2.17" */
/* A factor with as many decimals as a change, or an interval, of this `extent` needs: "1.004×". */
Formatted format_fine_factor(double factor, double extent);
Formatted format_id(char letter, int64_t id); /* "r7" */
Formatted format_uid(const char *uid);        /* its short form, which is a REF in every clone */

#endif
