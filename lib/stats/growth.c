#include "stats/growth.h"

const char *const order_names[ORDER_COUNT] = {"1", "log n", "n", "n log n", "n²", "n³"};

/* Caches and memory bend any real curve by about this much, however well each time is known. */
static const double least_error = 0.03;
/* The 95% points of chi-squared with one and two degrees of freedom. */
static const double one_parameter = 3.841;
static const double two_parameters = 5.991;
static const double lowest_exponent = -3;
static const double exponent_step = 0.05;
static const int exponent_steps = 180;
static const int refinements = 30;

typedef struct {
    const GrowthPointList *points;
    double largest;
    bool with_startup;
    double *shape; /* the growing term at each point */
} Fitting;

typedef struct {
    double startup;
    double coefficient;
    double misfit; /* chi-squared */
} Fit;

static double weight_of(const GrowthPoint *point) {
    double error = point->time * hypot(point->error, least_error);
    return 1 / (error * error);
}

static Fit assess(const Fitting *fitting, double startup, double coefficient) {
    Fit fit = {startup, coefficient, 0};
    for (size_t i = 0; i < fitting->points->count; i++) {
        const GrowthPoint *point = &fitting->points->items[i];
        double residual = point->time - startup - coefficient * fitting->shape[i];
        fit.misfit += weight_of(point) * residual * residual;
    }
    return fit;
}

static Fit fit_shape(const Fitting *fitting) {
    double w = 0;
    double wx = 0;
    double wy = 0;
    double wxx = 0;
    double wxy = 0;
    for (size_t i = 0; i < fitting->points->count; i++) {
        const GrowthPoint *point = &fitting->points->items[i];
        double weight = weight_of(point);
        double x = fitting->shape[i];
        w += weight;
        wx += weight * x;
        wy += weight * point->time;
        wxx += weight * x * x;
        wxy += weight * x * point->time;
    }
    Fit through_zero = assess(fitting, 0, wxy / wxx);
    if (!fitting->with_startup) {
        return through_zero;
    }
    double spread = w * wxx - wx * wx;
    double coefficient = (w * wxy - wx * wy) / spread;
    double startup = (wy - coefficient * wx) / w;
    if (spread > 1e-12 * w * wxx && coefficient >= 0 && startup >= 0) {
        return assess(fitting, startup, coefficient);
    }
    Fit level = assess(fitting, wy / w, 0);
    return through_zero.misfit < level.misfit ? through_zero : level;
}

static Fit fit_power(const Fitting *fitting, double exponent) {
    for (size_t i = 0; i < fitting->points->count; i++) {
        fitting->shape[i] = pow(fitting->points->items[i].size / fitting->largest, exponent);
    }
    return fit_shape(fitting);
}

static double misfit_of_order(const Fitting *fitting, Order order) {
    static const double exponents[ORDER_COUNT] = {0, 0, 1, 1, 2, 3};
    for (size_t i = 0; i < fitting->points->count; i++) {
        double size = fitting->points->items[i].size;
        bool has_log = order == ORDER_LOG || order == ORDER_LINEAR_LOG;
        if (has_log && size < 1) {
            return INFINITY;
        }
        fitting->shape[i] =
            pow(size / fitting->largest, exponents[order]) * (has_log ? log(size) : 1);
    }
    return fit_shape(fitting).misfit;
}

static double exponent_at(int step) {
    return lowest_exponent + step * exponent_step;
}

static double best_exponent(const Fitting *fitting) {
    double best = 0;
    double least = INFINITY;
    for (int step = 0; step <= exponent_steps; step++) {
        double misfit = fit_power(fitting, exponent_at(step)).misfit;
        if (misfit < least) {
            least = misfit;
            best = exponent_at(step);
        }
    }
    double reach = exponent_step;
    for (int i = 0; i < refinements; i++) {
        reach /= 2;
        double centre = best;
        for (int side = -1; side <= 1; side += 2) {
            double misfit = fit_power(fitting, centre + side * reach).misfit;
            if (misfit < least) {
                least = misfit;
                best = centre + side * reach;
            }
        }
    }
    return best;
}

/* The furthest exponent in `direction` (1 or -1) whose misfit is at most `allowed`. */
static double interval_end(const Fitting *fitting, double best, double allowed, int direction) {
    double outside = NAN;
    double inside = best;
    for (int i = 0; i <= exponent_steps; i++) {
        double exponent = exponent_at(direction > 0 ? exponent_steps - i : i);
        if ((exponent - best) * direction <= 0) {
            break;
        }
        if (fit_power(fitting, exponent).misfit <= allowed) {
            inside = exponent;
            break;
        }
        outside = exponent;
    }
    for (int i = 0; i < refinements && !isnan(outside); i++) {
        double middle = (inside + outside) / 2;
        *(fit_power(fitting, middle).misfit <= allowed ? &inside : &outside) = middle;
    }
    return isnan(outside) ? NAN : inside;
}

/* Returns by how much the scatter about the curve exceeds the points' own errors, squared. */
static double fit_exponent(const Fitting *fitting, Growth *growth, double *misfit) {
    double best = best_exponent(fitting);
    Fit fit = fit_power(fitting, best);
    double degrees = fmax(1, (double)fitting->points->count - (fitting->with_startup ? 3 : 2));
    double excess = fmax(1, fit.misfit / degrees);
    double allowed = fit.misfit + one_parameter * excess;
    growth->exponent = (Estimate){best, interval_end(fitting, best, allowed, -1),
                                  interval_end(fitting, best, allowed, 1)};
    growth->startup = fit.startup;
    growth->coefficient = fit.coefficient;
    *misfit = fit.misfit;
    return excess;
}

static void rank_orders(const Fitting *fitting, double excess, Growth *growth) {
    double misfits[ORDER_COUNT];
    growth->nearest = ORDER_LINEAR;
    for (Order order = ORDER_LOG; order < ORDER_COUNT; order++) {
        misfits[order] = misfit_of_order(fitting, order);
    }
    for (Order order = ORDER_LOG; order < ORDER_COUNT; order++) {
        growth->nearest = misfits[order] < misfits[growth->nearest] ? order : growth->nearest;
    }
    for (Order order = ORDER_LOG; order < ORDER_COUNT; order++) {
        growth->plausible[order] =
            misfits[order] <= misfits[growth->nearest] + two_parameters * excess;
    }
}

/* The root mean square of the logarithms of time over fitted time. */
static double scatter_about(const Growth *growth, const GrowthPointList *points) {
    double sum = 0;
    EACH (point, points) {
        sum += pow(log(point->time / growth_time_at(growth, point->size)), 2);
    }
    return sqrt(sum / (double)points->count);
}

Growth growth_fit(const GrowthPointList *points) {
    const Growth unclear = {TREND_UNCLEAR, {NAN, NAN, NAN}, NAN, NAN, NAN};
    Growth growth = {.largest = 0};
    double smallest = INFINITY;
    EACH (point, points) {
        smallest = fmin(smallest, point->size);
        growth.largest = fmax(growth.largest, point->size);
    }
    if (points->count < GROWTH_FEWEST_SIZES || growth.largest < 2 * smallest) {
        return unclear;
    }
    SCOPED_ARENA(scratch);
    Fitting fitting = {points, growth.largest, true, NEW_ARRAY(&scratch, double, points->count)};
    double misfit = 0;
    double excess = fit_exponent(&fitting, &growth, &misfit);
    if (misfit_of_order(&fitting, ORDER_CONSTANT) <= misfit + two_parameters * excess) {
        /* Beside a start-up cost that explains everything, any exponent would fit. */
        fitting.with_startup = false;
        fit_exponent(&fitting, &growth, &misfit);
        growth.trend = fabs(growth.exponent.value) * log(growth.largest / smallest) < log(1.25)
                           ? TREND_FLAT
                           : TREND_UNCLEAR;
        growth.startup = 0;
        growth.plausible[ORDER_CONSTANT] = true;
    } else if (growth.exponent.value < 0) {
        growth.trend = TREND_FALLING;
    } else {
        growth.trend = TREND_RISING;
        rank_orders(&fitting, excess, &growth);
    }
    double most_scatter = growth.trend == TREND_FLAT ? log(1.1) : log(1.3);
    return growth.trend != TREND_UNCLEAR && scatter_about(&growth, points) < most_scatter ? growth
                                                                                          : unclear;
}

double growth_time_at(const Growth *growth, double size) {
    return growth->startup +
           growth->coefficient * pow(size / growth->largest, growth->exponent.value);
}
