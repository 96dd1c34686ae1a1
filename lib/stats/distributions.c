#include "stats/distributions.h"

#include <math.h>

enum {
    /* The normal's tail is below the smallest double from here on. */
    FURTHEST_Z = 40,
    /* Above this, the expansion around the normal is right to nine digits. */
    MOST_SUMMED_DEGREES = 1000,
};

typedef double (*Tail)(double x, size_t degrees);

/* Where between 0 and `high` a falling tail equals `probability`. */
static double bisect(Tail tail, size_t degrees, double probability, double high) {
    double low = 0;
    for (int step = 0; step < 60; step++) {
        double middle = (low + high) / 2;
        *(tail(middle, degrees) > probability ? &low : &high) = middle;
    }
    return low;
}

double normal_tail(double z) {
    return erfc(z / M_SQRT2) / 2;
}

static double normal_tail_of_any_degrees(double z, size_t degrees) {
    (void)degrees;
    return normal_tail(z);
}

double normal_quantile(double probability) {
    double tail = fmin(probability, 1 - probability);
    return copysign(bisect(normal_tail_of_any_degrees, 0, tail, FURTHEST_Z), probability - 0.5);
}

/* The tail of t = sqrt(degrees) * tan(angle), a finite series in the angle's cosine. */
static double t_tail_at_angle(double angle, size_t degrees) {
    size_t odd = degrees % 2;
    double cosine = cos(angle);
    double term = odd ? cosine : 1;
    double sum = 0;
    for (size_t power = odd; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    double within = odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
    return (1 - within) / 2;
}

double t_quantile(double probability, size_t degrees) {
    if (degrees == 0) {
        return NAN;
    }
    double v = (double)degrees;
    if (degrees > MOST_SUMMED_DEGREES) {
        double z = normal_quantile(probability);
        return z + (pow(z, 3) + z) / (4 * v) +
               (5 * pow(z, 5) + 16 * pow(z, 3) + 3 * z) / (96 * v * v);
    }
    double angle = bisect(t_tail_at_angle, degrees, fmin(probability, 1 - probability), M_PI_2);
    return copysign(sqrt(v) * tan(angle), probability - 0.5);
}
