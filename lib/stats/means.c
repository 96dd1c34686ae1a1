#include "stats/means.h"

#include <math.h>
#include <stdbool.h>

/* Neumaier's summation, which keeps the digits that each addition would drop. */
typedef struct {
    double total;
    double dropped;
} Sum;

static void add(Sum *sum, double term) {
    double total = sum->total + term;
    sum->dropped +=
        fabs(sum->total) >= fabs(term) ? (sum->total - total) + term : (term - total) + sum->total;
    sum->total = total;
}

static double average(const Sum *sum, size_t count) {
    return (sum->total + sum->dropped) / (double)count;
}

static bool all_positive(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!(values[i] > 0)) {
            return false;
        }
    }
    return count > 0;
}

double mean_arithmetic(const double *values, size_t count) {
    if (count == 0) {
        return NAN;
    }
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, fabs(values[i]));
    }
    /* A power of two scales without rounding. */
    double scale = largest > 0x1p900 ? 0x1p-64 : 1;
    Sum sum = {0};
    for (size_t i = 0; i < count; i++) {
        add(&sum, values[i] * scale);
    }
    return average(&sum, count) / scale;
}

double mean_geometric(const double *values, size_t count) {
    if (!all_positive(values, count)) {
        return NAN;
    }
    Sum sum = {0};
    double smallest = values[0];
    double largest = values[0];
    for (size_t i = 0; i < count; i++) {
        add(&sum, log(values[i]));
        smallest = fmin(smallest, values[i]);
        largest = fmax(largest, values[i]);
    }
    /* Rounding must not carry the mean of equal values away from them. */
    return fmin(largest, fmax(smallest, exp(average(&sum, count))));
}

double mean_harmonic(const double *values, size_t count) {
    if (!all_positive(values, count)) {
        return NAN;
    }
    double smallest = values[0];
    for (size_t i = 0; i < count; i++) {
        smallest = fmin(smallest, values[i]);
    }
    Sum sum = {0};
    for (size_t i = 0; i < count; i++) {
        add(&sum, smallest / values[i]);
    }
    return smallest / average(&sum, count);
}
