#include "measure/counters.h"

#include "base/file.h"
#include "base/text.h"
#include "measure/launcher/protocol.h"

#include <linux/perf_event.h>
#include <stdlib.h>

Counters counters_found_in(const char *sources) {
    static const char *const kinds[MOST_CORE_KINDS] = {"cpu_core", "cpu_atom", "cpu_lowpower"};
    SCOPED_ARENA(scratch);
    Counters counters = {
        PERF_TYPE_HARDWARE, 0, {{PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS}}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *type =
            file_read_text(&scratch, text_printf(&scratch, "%s/%s/type", sources, kinds[i]));
        if (type) {
            /* The upper half of a hardware event's number names the source that counts it. */
            uint64_t source = (uint64_t)strtoul(type, NULL, 10) << 32U;
            counters.configs[counters.core_kinds][0] = source | PERF_COUNT_HW_CPU_CYCLES;
            counters.configs[counters.core_kinds++][1] = source | PERF_COUNT_HW_INSTRUCTIONS;
        }
    }
    counters.core_kinds += counters.core_kinds == 0;
    return counters;
}

const Counters *hardware_counters(void) {
    static Counters counters;
    if (counters.core_kinds == 0) {
        counters = counters_found_in("/sys/bus/event_source/devices");
    }
    return &counters;
}
