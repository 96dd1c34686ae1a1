#include "analysis/call_graph.h"

#include "base/text.h"

#include <math.h>

size_t profile_find(const Profile *profile, const char *name) {
    size_t index = 0;
    while (index < profile->functions.count &&
           !text_equal(profile->functions.items[index].name, name)) {
        index++;
    }
    return index;
}

bool *call_graph_callers(Arena *arena, const Profile *profile, const char *name) {
    SCOPED_ARENA(scratch);
    size_t count = profile->functions.count;
    bool *reached = NEW_ARRAY(arena, bool, count + 1);
    size_t start = profile_find(profile, name);
    if (start == count) {
        return reached;
    }
    /* The calls to each function as a linked list, numbered from 1. */
    size_t *first = NEW_ARRAY(&scratch, size_t, count);
    size_t *next = NEW_ARRAY(&scratch, size_t, profile->calls.count + 1);
    for (size_t i = 0; i < profile->calls.count; i++) {
        const ProfileCall *call = &profile->calls.items[i];
        if (call->callee < count && call->caller < count) {
            next[i + 1] = first[call->callee];
            first[call->callee] = i + 1;
        }
    }
    size_t *pending = NEW_ARRAY(&scratch, size_t, count);
    pending[0] = start;
    reached[start] = true;
    for (size_t waiting = 1; waiting > 0;) {
        for (size_t call = first[pending[--waiting]]; call > 0; call = next[call]) {
            size_t caller = profile->calls.items[call - 1].caller;
            if (!reached[caller]) {
                reached[caller] = true;
                pending[waiting++] = caller;
            }
        }
    }
    return reached;
}

bool *call_graph_wrappers(Arena *arena, const Profile *profile) {
    /* A stripped program has no main, but the C library's caller of it has its name. */
    bool has_main = profile_find(profile, "main") < profile->functions.count;
    bool *wrappers =
        call_graph_callers(arena, profile, has_main ? "main" : "__libc_start_call_main");
    for (size_t i = 0; i < profile->functions.count; i++) {
        const ProfileFunction *function = &profile->functions.items[i];
        wrappers[i] = function->self < 0.01 && (wrappers[i] || function->inclusive > 0.99);
    }
    return wrappers;
}

double function_share(const ProfileFunction *function) {
    return isnan(function->inclusive) ? function->self : function->inclusive;
}

bool profile_has_inclusive(const Profile *profile) {
    return profile->functions.count > 0 && !isnan(profile->functions.items[0].inclusive);
}
