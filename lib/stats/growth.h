/* Fits time = start-up + b × size^exponent, with neither term negative, by least squares on
 * relative errors. The exponent's interval holds every value that fits nearly as well as the best,
 * judged by the points' own errors, or by their scatter about the curve where that is larger. */
#ifndef STATS_GROWTH_H
#define STATS_GROWTH_H

#include "base/list.h"
#include "stats/estimate.h"

#include <stdbool.h>

typedef struct {
    double size; /* above zero, like the time */
    double time;
    double error; /* the time's standard error, as a fraction of it */
} GrowthPoint;

typedef LIST(GrowthPoint) GrowthPointList;

typedef enum {
    ORDER_CONSTANT,
    ORDER_LOG,
    ORDER_LINEAR,
    ORDER_LINEAR_LOG,
    ORDER_SQUARE,
    ORDER_CUBE,
    ORDER_COUNT,
} Order;

extern const char *const order_names[ORDER_COUNT];

typedef enum {
    TREND_UNCLEAR, /* the sizes are too close, or no such curve comes near the times */
    TREND_FLAT,    /* constant, or hidden by the start-up cost */
    TREND_RISING,
    TREND_FALLING,
} Trend;

typedef struct {
    Trend trend;
    Estimate exponent; /* an end that the data do not bound is NaN */
    double startup;
    double coefficient; /* of size over the largest size */
    double largest;
    Order nearest;               /* when flat or rising */
    bool plausible[ORDER_COUNT]; /* the orders that fit about as well as the nearest */
} Growth;

enum {
    GROWTH_FEWEST_SIZES = 3
};

Growth growth_fit(const GrowthPointList *points);
/* The fitted curve. */
double growth_time_at(const Growth *growth, double size);

#endif
