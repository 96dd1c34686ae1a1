/* Numbers and units as users type them. The decimal mark is always a point: benchbook never calls
 * setlocale. Hexadecimal, "inf" and "nan" are not numbers here, and 010 is ten.
 * `what` names the value in the error, such as "--timeout". Errors are ERROR_USAGE. */
#ifndef BASE_QUANTITY_H
#define BASE_QUANTITY_H

#include "base/error.h"

#include <stdbool.h>
#include <stdint.h>

/* Reads a finite decimal number at the start of `text`; returns what follows it, or NULL. */
const char *quantity_scan(const char *text, double *number);
/* Nanoseconds in one `unit` (ps, ns, us, µs, ms, s, m, min, h, or spelt out); 0 if unknown. */
double quantity_time_unit(const char *unit);
/* Bytes in one `unit` (B, kB, KiB, MB, MiB, ...); 0 if unknown. */
double quantity_size_unit(const char *unit);

int quantity_parse_integer(const char *what, const char *text, int64_t lowest, int64_t highest,
                           int64_t *integer, Error *error);
/* "500ms", "1.5s", "2m", "1m30s"; above zero. */
int quantity_parse_duration(const char *what, const char *text, double *ns, Error *error);
/* "1.3", "1.3x", "1.3×" and "30%" all give 1.3; above zero. */
int quantity_parse_speedup(const char *what, const char *text, double *speedup, Error *error);
/* "5%" and "5" both give 0.05; not negative. */
int quantity_parse_percent(const char *what, const char *text, double *fraction, Error *error);
/* The same, above 0% and at most 100%. */
int quantity_parse_margin(const char *what, const char *text, double *fraction, Error *error);

#endif
