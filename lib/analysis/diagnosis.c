#include "analysis/diagnosis.h"

#include "analysis/stopping.h"
#include "stats/paired.h"
#include "stats/summary.h"

static const double COARSE_CLOCK_NS = 1000;
static const double SLOW_CLOCK_NS = 300;
static const double WIDE_SPREAD = 0.1;

Diagnosis diagnose(const Checkup *checkup) {
    SCOPED_ARENA(scratch);
    NumberList times = {0};
    NumberList differences = {0};
    for (size_t i = 0; i < checkup->noise[0].count; i++) {
        double one = checkup->noise[0].items[i];
        double other = checkup->noise[1].items[i];
        LIST_ADD(&scratch, &times, one);
        LIST_ADD(&scratch, &times, other);
        LIST_ADD(&scratch, &differences, log(one / other));
    }
    stats_sort(&times);
    Summary summary = stats_summary(&times);
    Estimate estimate = paired_estimate(&differences, stopping_alpha(1, 1, true));
    double spread = (summary.third_quartile - summary.first_quartile) / summary.median;
    const ClockFacts *clock = &checkup->clocks[0];
    const Machine *machine = &checkup->machine;
    return (Diagnosis){
        .spread = spread,
        .smallest_change = expm1((estimate.high - estimate.low) / 2),
        .noisy = spread > WIDE_SPREAD,
        .poor_clock = clock->resolution_ns > COARSE_CLOCK_NS || clock->latency_ns > SLOW_CLOCK_NS,
        .busy = machine->load > fmax(machine->cores / 2, 1),
        .governor_varies = machine->governor && !text_equal(machine->governor, "performance"),
        .turbo = text_equal(checkup->turbo, "on"),
        .guest =
            checkup->virtualisation && text_ends_with(checkup->virtualisation, "virtual machine"),
    };
}
