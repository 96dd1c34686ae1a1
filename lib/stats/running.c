#include "stats/running.h"

#include "stats/summary.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    BUCKET_BITS = 8,
    BUCKETS = 1 << BUCKET_BITS, /* in an octave */
    LOWEST_EXPONENT = DBL_MAX_EXP - 1 - 60,
    EACH_SIGN = RUNNING_OCTAVES * BUCKETS,
};

static const double smoothing = 0.1;

struct Bucket {
    uint64_t count;
    double latest; /* stands for them all, so that whole numbers stay whole */
};

/* The exponent and leading digits of a double rise with its size. */
static size_t bucket_of(double value) {
    double size = fabs(value);
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    uint64_t leading = bits >> (DBL_MANT_DIG - 1 - BUCKET_BITS);
    uint64_t lowest = (uint64_t)LOWEST_EXPONENT << BUCKET_BITS;
    size_t step = leading > lowest ? (size_t)(leading - lowest) : 0;
    return value < 0 ? EACH_SIGN - 1 - step : EACH_SIGN + step;
}

static void count_in_bucket(Arena *arena, Running *running, double value) {
    size_t index = bucket_of(value);
    Bucket **octave = &running->octaves[index / BUCKETS];
    *octave = *octave ? *octave : NEW_ARRAY(arena, Bucket, BUCKETS);
    (*octave)[index % BUCKETS].count++;
    (*octave)[index % BUCKETS].latest = value;
}

static void add_to_cell(Running *running, double value) {
    double *cells = running->cells;
    if (running->n >> running->cell_bits == RUNNING_CELLS) {
        for (size_t i = 0; i < RUNNING_CELLS; i++) {
            cells[i] = i < RUNNING_CELLS / 2 ? cells[2 * i] + cells[2 * i + 1] : 0;
        }
        running->cell_bits++;
    }
    cells[running->n >> running->cell_bits] += value;
}

void running_add(Arena *arena, Running *running, double value) {
    if (running->n == 0) {
        running->smoothed = running->min = running->max = value;
    }
    if (running->n < RUNNING_EXACT) {
        LIST_ADD(arena, &running->first, value);
    }
    count_in_bucket(arena, running, value);
    add_to_cell(running, value);
    running->n++;
    /* Welford's update, which does not cancel where values are large and alike. */
    double distance = value - running->mean;
    running->mean += distance / (double)running->n;
    running->squares += distance * (value - running->mean);
    running->smoothed += smoothing * (value - running->smoothed);
    running->min = value < running->min ? value : running->min;
    running->max = value > running->max ? value : running->max;
}

double running_variance(const Running *running) {
    return running->n > 1 ? running->squares / (double)(running->n - 1) : NAN;
}

double running_quantile(Running *running, double quantile) {
    if (running->n <= RUNNING_EXACT) {
        stats_sort(&running->first);
        return stats_quantile(&running->first, quantile);
    }
    uint64_t rank = (uint64_t)round(quantile * (double)(running->n - 1));
    uint64_t seen = 0;
    for (size_t i = 0; i < COUNT_OF(running->octaves); i++) {
        for (size_t j = 0; running->octaves[i] && j < BUCKETS; j++) {
            seen += running->octaves[i][j].count;
            if (seen > rank) {
                return running->octaves[i][j].latest;
            }
        }
    }
    return running->max;
}

NumberList running_stretches(Arena *arena, const Running *running, size_t count) {
    NumberList means = {0};
    size_t whole_cells = (size_t)(running->n >> running->cell_bits);
    count = count < whole_cells ? count : whole_cells;
    for (size_t i = 0; i < count; i++) {
        size_t from = i * whole_cells / count;
        size_t to = (i + 1) * whole_cells / count;
        bool is_last = i + 1 == count;
        uint64_t end = is_last ? running->n : (uint64_t)to << running->cell_bits;
        double sum = 0;
        for (size_t cell = from; cell < (is_last ? RUNNING_CELLS : to); cell++) {
            sum += running->cells[cell];
        }
        double mean = sum / (double)(end - ((uint64_t)from << running->cell_bits));
        /* Rounding must not make a constant vary. */
        LIST_ADD(arena, &means, fmin(fmax(mean, running->min), running->max));
    }
    return means;
}
