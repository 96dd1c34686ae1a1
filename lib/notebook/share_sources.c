#include "notebook/share_sources.h"

#include "analysis/call_graph.h"
#include "analysis/shares_lookup.h"
#include "base/buffer.h"
#include "base/format.h"

#include <math.h>

const char *profile_metric_words(const Profile *profile) {
    if (text_equal(profile->metric, "time")) {
        return "CPU time";
    }
    return text_equal(profile->metric, "weight") ? "the stacks' weight" : profile->metric;
}

const char *shares_caveat(Arena *arena, const Case *item) {
    double typical = case_busy_cores(item);
    if (typical < 0.75) {
        return text_printf(arena,
                           "the command waits for %s of its time, which a profiler does not see",
                           format_percent(1 - typical).text);
    }
    if (typical > 1.25) {
        return text_printf(arena, "the command keeps %.1f cores busy, and a profiler adds them up",
                           typical);
    }
    return NULL;
}

static void add_cases(Buffer *text, const Shares *shares, const StringList *cases) {
    if (cases->count > 1) {
        buffer_printf(text, ", the mean over %s", strings_summarise(shares->arena, cases, 3));
    } else if (cases->count == 1 && shares->run->cases.count > 1) {
        buffer_printf(text, ", for %s alone", cases->items[0]);
    }
}

static void describe_function(Buffer *text, const Shares *shares, const Share *share) {
    const Profile *first = shares->profiles.items[0];
    StringList cases = {0};
    bool mixed = false;
    EACH (profile, &shares->profiles) {
        LIST_ADD(shares->arena, &cases, (*profile)->case_name);
        mixed |= !text_equal((*profile)->metric, first->metric);
    }
    bool inclusive = profile_has_inclusive(first);
    buffer_printf(text, "%s share of %s in the %s profile of %s", inclusive ? "inclusive" : "self",
                  profile_metric_words(first), first->format, format_id('r', first->run_id).text);
    add_cases(text, shares, &cases);
    double samples = shares_samples(shares, share);
    if (!isnan(samples)) {
        buffer_printf(text, ", from %s samples", format_count(samples).text);
    }
    buffer_add_text(text, inclusive ? "" : "; it has no call graph, so callees are left out");
    buffer_add_text(text, mixed ? "; other cases were profiled in another way" : "");
    const Case *item = run_find_case(shares->run, first->case_name);
    const char *caveat = item ? shares_caveat(shares->arena, item) : NULL;
    if (caveat) {
        buffer_printf(text, "; %s", caveat);
    }
}

void shares_write_sources(const Shares *shares, PartList *parts) {
    for (size_t i = 0; i < parts->count; i++) {
        ShareList taken = shares_of_part(shares, i);
        if (taken.count == 0) {
            continue;
        }
        SCOPED_BUFFER(text);
        if (taken.items[0]->is_region) {
            buffer_printf(&text, "the region's share of the wall time of %s",
                          format_id('r', shares->run->id).text);
            add_cases(&text, shares, &shares->region_cases);
        } else {
            describe_function(&text, shares, taken.items[0]);
        }
        if (taken.count > 1) {
            buffer_printf(&text, ", adding up %s", shares_list(shares->arena, &taken));
        }
        parts->items[i].source = buffer_copy(shares->arena, &text);
    }
}
