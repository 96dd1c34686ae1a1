#include "model/gate_rules.h"

#include <string.h>

double gate_limit_of(const GateRules *rules, const char *benchmark, const char *case_name) {
    const FileBenchmark *entry = file_benchmark_find(&rules->file, benchmark);
    const CaseLimit *chosen = NULL;
    for (size_t i = 0; entry && i < entry->max_slowdowns.count; i++) {
        const CaseLimit *limit = &entry->max_slowdowns.items[i];
        if (text_equal(limit->pattern, case_name)) {
            return limit->fraction;
        }
        if (text_matches(limit->pattern, case_name) &&
            (!chosen || strlen(limit->pattern) > strlen(chosen->pattern))) {
            chosen = limit;
        }
    }
    return chosen ? chosen->fraction : rules->max_slowdown;
}

bool acceptance_covers(const Acceptance *acceptance, const char *benchmark, const char *case_name) {
    SCOPED_ARENA(scratch);
    const char *pattern = acceptance->pattern;
    /* Or `*a` would accept every benchmark's cases that end so. */
    return text_matches(pattern, benchmark) ||
           (strchr(pattern, '/') &&
            text_matches(pattern, text_printf(&scratch, "%s/%s", benchmark, case_name)));
}

const Acceptance *gate_acceptance_of(const GateRules *rules, const char *benchmark,
                                     const char *case_name) {
    EACH (acceptance, &rules->accepted) {
        if (acceptance_covers(acceptance, benchmark, case_name)) {
            return acceptance;
        }
    }
    return NULL;
}
