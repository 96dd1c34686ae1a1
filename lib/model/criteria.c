#include "model/criteria.h"

#include "base/quantity.h"
#include "model/metric.h"

#include <string.h>

Criteria criteria_of(const Definition *definition) {
    if (!definition) {
        return (Criteria){0};
    }
    return (Criteria){definition_get(definition, SETTING_JUDGE), definition->values[SETTING_LIMIT],
                      definition_get(definition, SETTING_THRESHOLD)};
}

Criteria criteria_overridden(Arena *arena, const Criteria *base, const Criteria *own) {
    Criteria criteria = {own->judged ? own->judged : base->judged, .threshold = base->threshold};
    LIST_ADD_ALL(arena, &criteria.limits, &base->limits);
    LIST_ADD_ALL(arena, &criteria.limits, &own->limits);
    return criteria;
}

/* A metric's own name may have a '=' in it. */
static int parse_limit(Arena *arena, const char *text, Limit *limit, Error *error) {
    const char *sign = strrchr(text, '=');
    if (!sign || sign == text) {
        error_set(error, ERROR_USAGE, "--limit: '%s' is not METRIC=PERCENT", text);
        return FAIL_HINT(error, "write it like --limit rss=5%%");
    }
    limit->metric = text_copy_part(arena, text, (size_t)(sign - text));
    return quantity_parse_percent("--limit", sign + 1, &limit->fraction, error);
}

int criteria_check(const Criteria *criteria, Error *error) {
    SCOPED_ARENA(scratch);
    EACH (text, &criteria->limits) {
        Limit limit;
        TRY(parse_limit(&scratch, *text, &limit, error));
    }
    double fraction = 0;
    return criteria->threshold
               ? quantity_parse_margin("--threshold", criteria->threshold, &fraction, error)
               : 0;
}

double criteria_threshold(const Criteria *criteria, double fallback) {
    double fraction = 0;
    return criteria->threshold && quantity_parse_margin("--threshold", criteria->threshold,
                                                        &fraction, IGNORED_ERROR) == 0
               ? fraction
               : fallback;
}

const char *criteria_judged(const Criteria *criteria) {
    return criteria->judged ? criteria->judged : metric_name(METRIC_WALL);
}

LimitList criteria_limits(Arena *arena, const Criteria *criteria) {
    LimitList limits = {0};
    EACH (text, &criteria->limits) {
        Limit limit;
        if (parse_limit(arena, *text, &limit, IGNORED_ERROR) < 0) {
            continue;
        }
        size_t place = 0;
        while (place < limits.count && !text_equal(limits.items[place].metric, limit.metric)) {
            place++;
        }
        if (place == limits.count) {
            LIST_ADD(arena, &limits, limit);
        }
        limits.items[place] = limit;
    }
    return limits;
}

StringList criteria_metrics(Arena *arena, const Criteria *criteria) {
    StringList names = {0};
    LimitList limits = criteria_limits(arena, criteria);
    LIST_ADD(arena, &names, criteria_judged(criteria));
    EACH (limit, &limits) {
        LIST_ADD(arena, &names, limit->metric);
    }
    return names;
}

bool criteria_are_default(const Criteria *criteria) {
    return criteria->limits.count == 0 &&
           text_equal(criteria_judged(criteria), metric_name(METRIC_WALL));
}

bool criteria_name_a_region(const Criteria *criteria) {
    bool found = text_starts_with(criteria_judged(criteria), REGION_PREFIX);
    EACH (text, &criteria->limits) {
        found |= text_starts_with(*text, REGION_PREFIX);
    }
    return found;
}
