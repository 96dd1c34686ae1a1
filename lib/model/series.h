/* The values of one metric in one case, by round. */
#ifndef MODEL_SERIES_H
#define MODEL_SERIES_H

#include "base/list.h"
#include "model/metric.h"

#include <stdbool.h>

/* What another tool printed in place of samples, in the metric's unit. NaN where it did not say. */
typedef struct {
    double n;
    double median;
    double mean;
    double min;
    double max;
    double stddev;
    double estimate;    /* a typical value that is neither median nor mean */
    double margin;      /* how far its own interval or range reaches from the typical value */
    NumberList figures; /* each bare figure that it gave for the whole case */
} Reported;

enum {
    WHOLE_CASE = 0 /* in place of a round */
};

typedef struct Series Series;

/* Zeroed but for its metric, it is empty. */
struct Series {
    const Metric *metric;
    NumberList values; /* in the order of their rounds, failed executions included */
    int32_t first_round;
    bool is_loop;       /* read it with series_is_loop */
    int32_t *rounds;    /* NULL while they follow one another; read them with series_round */
    Series *calls;      /* for a region, how often it was entered in the same rounds; else NULL */
    Reported *reported; /* NULL unless a tool gave its own summary */
};

Reported reported_nothing(void);

/* What series_add does where it needs memory. */
void series_add_slowly(Arena *arena, Series *series, int32_t round, double value);

/* Rounds must not fall. They may repeat, where a tool gave a counter twice for one execution.
 * A counter's value for WHOLE_CASE joins the reported figures. */
static inline void series_add(Arena *arena, Series *series, int32_t round, double value) {
    NumberList *values = &series->values;
    if (values->count > 0 && values->count < values->capacity && !series->rounds &&
        (int64_t)round - series->first_round == (int64_t)values->count) {
        values->items[values->count++] = value;
    } else {
        series_add_slowly(arena, series, round, value);
    }
}

/* One execution's time in a region, over all its calls. */
void series_add_calls(Arena *arena, Series *region, int32_t round, double total_ns, double calls);
/* Its summary, made with nothing known if there was none. */
Reported *series_reported(Arena *arena, Series *series);

static inline int32_t series_round(const Series *series, size_t index) {
    return series->rounds ? series->rounds[index] : series->first_round + (int32_t)index;
}

/* The index of the first value of this round or a later one; the count when there is none. */
size_t series_index_from(const Series *series, int32_t round);
/* As it was recorded: NaN when the round has none, or `series` is NULL. */
double series_value(const Series *series, int32_t round);

/* A harness loop picks its own number of iterations, so it reports the time of one. That is no
 * part of the execution's time, and is recorded as a region with 0 calls. */
bool series_is_loop(const Series *series);

#endif
