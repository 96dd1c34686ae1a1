#include "analysis/timeline.h"

#include "base/buffer.h"
#include "base/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Stall stall;
    SpanGroup *on_thread;
    SpanGroup *region;
    double explained_ns; /* by stalls inside it */
} Suspect;

typedef LIST(Suspect) SuspectList;

const char *span_own_name(const char *name) {
    const char *last = strrchr(name, ';');
    return last ? last + 1 : name;
}

static double span_count(const ProfileSpan *span) {
    return span->dropped > 0 ? (double)span->dropped : 1;
}

static double span_total(const ProfileSpan *span) {
    return span->dropped > 0 ? span->dropped_ns : span->duration_ns;
}

static double span_mean(const ProfileSpan *span) {
    return span_total(span) / span_count(span);
}

double span_waiting(const ProfileSpan *span) {
    return span->waited_ns / span_total(span);
}

static int sign_of(double difference) {
    return (difference > 0) - (difference < 0);
}

static int shorter_first(const void *left, const void *right) {
    return sign_of(span_mean(*(const ProfileSpan *const *)left) -
                   span_mean(*(const ProfileSpan *const *)right));
}

static void summarise(SpanGroup *group) {
    SCOPED_ARENA(scratch);
    LIST(const ProfileSpan *) sorted = {0};
    double known_ns = 0;
    EACH (item, &group->spans) {
        const ProfileSpan *span = *item;
        group->count += span_count(span);
        group->total_ns += span_total(span);
        group->longest_ns = fmax(group->longest_ns, span_mean(span));
        group->waiting += isnan(span->waited_ns) ? 0 : span->waited_ns;
        known_ns += isnan(span->waited_ns) ? 0 : span_total(span);
        LIST_ADD(&scratch, &sorted, span);
    }
    /* A long span that never closed would make the share that of the few others. */
    group->waiting = known_ns > 0.9 * group->total_ns ? group->waiting / known_ns : NAN;
    if (sorted.count > 1) {
        qsort(sorted.items, sorted.count, sizeof(const ProfileSpan *), shorter_first);
    }
    double below = 0;
    for (size_t i = 0; i < sorted.count && below < group->count / 2; i++) {
        below += span_count(sorted.items[i]);
        size_t upper = below == group->count / 2 ? i + 1 : i;
        group->usual_ns = (span_mean(sorted.items[i]) + span_mean(sorted.items[upper])) / 2;
    }
}

/* A new key gets the place `next`. */
static size_t place_of(Arena *arena, Map *map, const char *key, size_t next) {
    size_t place = next;
    if (!map_find(map, key, &place)) {
        map_put(arena, map, key, next);
    }
    return place;
}

static void group_spans(Arena *arena, const Profile *profile, Timeline *timeline, Map *regions) {
    SCOPED_ARENA(scratch);
    Map threads = {0};
    Map tracks = {0};
    EACH (span, &profile->spans) {
        SCOPED_BUFFER(key);
        buffer_printf(&key, "%lld", (long long)span->thread);
        size_t place = place_of(&scratch, &threads, key.data, timeline->threads.count);
        if (place >= timeline->threads.count) {
            LIST_ADD(arena, &timeline->threads, (TimelineThread){span->thread, span->process});
        }
        TimelineThread *thread = &timeline->threads.items[place];
        buffer_printf(&key, " %s", span->name);
        place = place_of(&scratch, &tracks, key.data, thread->regions.count);
        if (place >= thread->regions.count) {
            LIST_ADD(arena, &thread->regions, (SpanGroup){span->name});
        }
        LIST_ADD(arena, &thread->regions.items[place].spans, span);
        place = place_of(arena, regions, span->name, timeline->regions.count);
        if (place >= timeline->regions.count) {
            LIST_ADD(arena, &timeline->regions, (SpanGroup){span->name});
        }
        LIST_ADD(arena, &timeline->regions.items[place].spans, span);
        timeline->length_ns = fmax(timeline->length_ns, span->start_ns + span->duration_ns);
        timeline->count += span_count(span);
        timeline->dropped += (double)span->dropped;
        timeline->processes = (size_t)fmax((double)timeline->processes, (double)span->process);
    }
}

static double lost_ns(const Stall *stall) {
    return stall->span->duration_ns - stall->usual_ns;
}

/* Threads may do different work under one name, so each is held to its own usual if it has one. */
static void add_suspects(Arena *arena, SpanGroup *on_thread, SpanGroup *region,
                         SuspectList *suspects) {
    const SpanGroup *peers = on_thread->count >= STALL_FEWEST_SPANS ? on_thread : region;
    EACH (span, &on_thread->spans) {
        Stall stall = {*span, peers->usual_ns};
        if (peers->count >= STALL_FEWEST_SPANS && (*span)->dropped == 0 &&
            (*span)->duration_ns >= STALL_FACTOR * stall.usual_ns &&
            lost_ns(&stall) >= STALL_LEAST_NS) {
            LIST_ADD(arena, suspects, (Suspect){stall, on_thread, region});
        }
    }
}

static int profile_order(const void *left_item, const void *right_item) {
    const ProfileSpan *left = ((const Suspect *)left_item)->stall.span;
    const ProfileSpan *right = ((const Suspect *)right_item)->stall.span;
    return (left > right) - (left < right);
}

static bool ends_within(const ProfileSpan *inner, const ProfileSpan *outer) {
    return inner->start_ns + inner->duration_ns <= outer->start_ns + outer->duration_ns;
}

/* The suspects are those of one thread. */
static void add_stalls(Arena *arena, SuspectList *suspects, Timeline *timeline) {
    SCOPED_ARENA(scratch);
    LIST(Suspect *) around = {0};
    if (suspects->count > 0) {
        qsort(suspects->items, suspects->count, sizeof(Suspect), profile_order);
    }
    EACH (suspect, suspects) {
        while (around.count > 0 &&
               !ends_within(suspect->stall.span, (*LIST_LAST(&around))->stall.span)) {
            around.count--;
        }
        if (around.count > 0) {
            (*LIST_LAST(&around))->explained_ns += lost_ns(&suspect->stall);
        }
        LIST_ADD(&scratch, &around, suspect);
    }
    EACH (suspect, suspects) {
        double lost = lost_ns(&suspect->stall);
        if (suspect->explained_ns < lost / 2) {
            LIST_ADD(arena, &timeline->stalls, suspect->stall);
            timeline->stalled_ns += lost - suspect->explained_ns;
            suspect->on_thread->stalls++;
            suspect->region->stalls++;
        }
    }
}

static int worse_first(const void *left_item, const void *right_item) {
    const Stall *left = left_item;
    const Stall *right = right_item;
    int order = sign_of(lost_ns(right) - lost_ns(left));
    return order != 0 ? order : (left->span > right->span) - (left->span < right->span);
}

static int larger_first(const void *left_item, const void *right_item) {
    const SpanGroup *left = left_item;
    const SpanGroup *right = right_item;
    int order = sign_of(right->total_ns - left->total_ns);
    return order != 0 ? order : strcmp(left->name, right->name);
}

Timeline timeline_study(Arena *arena, const Profile *profile) {
    Timeline timeline = {0};
    Map regions = {0};
    group_spans(arena, profile, &timeline, &regions);
    EACH (region, &timeline.regions) {
        summarise(region);
        timeline.can_see_stalls |= region->count >= STALL_FEWEST_SPANS;
    }
    EACH (thread, &timeline.threads) {
        SCOPED_ARENA(scratch);
        SuspectList suspects = {0};
        EACH (group, &thread->regions) {
            size_t place = 0;
            map_find(&regions, group->name, &place);
            summarise(group);
            add_suspects(&scratch, group, &timeline.regions.items[place], &suspects);
        }
        add_stalls(arena, &suspects, &timeline);
    }
    if (timeline.stalls.count > 0) {
        qsort(timeline.stalls.items, timeline.stalls.count, sizeof(Stall), worse_first);
    }
    if (timeline.regions.count > 0) {
        qsort(timeline.regions.items, timeline.regions.count, sizeof(SpanGroup), larger_first);
    }
    return timeline;
}

static double change_of(const RegionPair *pair) {
    return fabs((pair->sides[1] ? pair->sides[1]->total_ns : 0) -
                (pair->sides[0] ? pair->sides[0]->total_ns : 0));
}

static int more_changed_first(const void *left, const void *right) {
    return sign_of(change_of(right) - change_of(left));
}

RegionPairs timeline_pair_regions(Arena *arena, const Timeline *before, const Timeline *after) {
    SCOPED_ARENA(scratch);
    RegionPairs pairs = {0};
    Map places = {0};
    for (size_t side = 0; side < 2; side++) {
        EACH (region, &(side == 0 ? before : after)->regions) {
            size_t place = place_of(&scratch, &places, region->name, pairs.count);
            if (place >= pairs.count) {
                LIST_ADD(arena, &pairs, (RegionPair){0});
            }
            pairs.items[place].sides[side] = region;
        }
    }
    if (pairs.count > 0) {
        qsort(pairs.items, pairs.count, sizeof(RegionPair), more_changed_first);
    }
    return pairs;
}
