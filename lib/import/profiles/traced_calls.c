#include "import/profiles/traced_calls.h"

#include <math.h>

static void add_figures(Arena *arena, ProfileFigures *figures, TracedCalls calls) {
    if (!isnan(calls.failed)) {
        figures_add(arena, figures, "failed_calls", calls.failed);
    }
    if (!isnan(calls.seconds)) {
        figures_add(arena, figures, "time_ns", round(calls.seconds * 1e9));
    }
}

int traced_calls_add(Tally *tally, const char *name, TracedCalls calls, Error *error) {
    size_t index;
    TRY(tally_function(tally, name, &index, error));
    tally_count_calls(tally, index, calls.calls);
    tally_costs(tally, index)->self += calls.calls;
    tally->whole += calls.calls;
    tally->total = tally->whole;
    figures_add(tally->arena, &tally->totals, "calls", calls.calls);
    add_figures(tally->arena, &tally->totals, calls);
    add_figures(tally->arena, &tally_costs(tally, index)->figures, calls);
    return 0;
}

void system_calls_settle(Tally *tally) {
    tally->metric = "system calls";
}

void library_calls_settle(Tally *tally) {
    tally->metric = "library calls";
}

int library_calls_refuse_none(const Tally *tally, Error *error) {
    error_set_at(error, tally->name, 0,
                 "ltrace saw no calls, which need not mean that there were none");
    return FAIL_HINT(error, "it sees only those that a dynamically linked program makes through a "
                            "plain PLT: build without -static and -fno-plt, and with "
                            "-fcf-protection=none -Wl,-z,lazy");
}
