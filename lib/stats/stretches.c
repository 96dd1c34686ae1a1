#include "stats/stretches.h"

enum {
    MOST_STRETCHES = 32,
    FEWEST_TESTED = 8,
    FEWEST_STRETCHES = 5, /* so few that the interval of their median is their range */
    /* The means of skewed values have a median that depends on how many each has. */
    SHORTEST_STRETCH = 100,
};

/* Between halves of stretches. The stretches themselves then have about half of it. */
static const double most_correlation = 0.3;
/* Among 16 independent means, that happens about once in 500. */
static const double clear_correlation = 0.6;

/* Of each with the next. By rank, since one stall would otherwise hide how the rest behave. */
static double serial_correlation(Arena *arena, const NumberList *values) {
    double *ranks = NEW_ARRAY(arena, double, values->count);
    double products = 0;
    double squares = 0;
    for (size_t i = 0; i < values->count; i++) {
        EACH (other, values) {
            ranks[i] += (values->items[i] > *other) - (values->items[i] < *other);
        }
        products += i > 0 ? ranks[i] * ranks[i - 1] : 0;
        squares += ranks[i] * ranks[i];
    }
    return squares > 0 ? products / squares : 0;
}

static double correlation_of_halves(const Running *running, size_t stretches) {
    SCOPED_ARENA(scratch);
    NumberList halves = running_stretches(&scratch, running, 2 * stretches);
    return serial_correlation(&scratch, &halves);
}

Stretches stretches_choose(Arena *arena, const Running *running) {
    for (size_t count = MOST_STRETCHES; count >= FEWEST_TESTED; count /= 2) {
        if (running->n >= count * SHORTEST_STRETCH &&
            correlation_of_halves(running, count) <= most_correlation) {
            return (Stretches){running_stretches(arena, running, count)};
        }
    }
    return (Stretches){running_stretches(arena, running, FEWEST_STRETCHES),
                       correlation_of_halves(running, FEWEST_TESTED) > clear_correlation};
}
