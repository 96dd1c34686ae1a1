#include "model/profile.h"

#include "base/path.h"
#include "base/text.h"

#include <math.h>

const char *profile_kind(const Profile *profile) {
    static const char *const own_kinds[] = {"gcov",   "cachegrind", "memcheck", "strace",
                                            "ltrace", "timeline",   NULL};
    if (text_equal(profile->format, "pprof") && profile->metric &&
        !text_is_one_of(profile->metric, WORDS("time", "samples"))) {
        return profile->metric;
    }
    return text_is_one_of(profile->format, own_kinds) ? profile->format : PROFILE_HOT_SPOTS;
}

bool profiles_include(const ProfileList *profiles, const char *kind) {
    EACH (profile, profiles) {
        if (text_equal(profile_kind(*profile), kind)) {
            return true;
        }
    }
    return false;
}

bool profile_is_counted(const Profile *profile) {
    return text_is_one_of(profile->format,
                          WORDS("callgrind", "gcov", "cachegrind", "memcheck", "strace", "ltrace"));
}

double profile_unit_ns(const Profile *profile) {
    if (!text_equal(profile->metric, "time")) {
        return NAN;
    }
    return text_starts_with(profile->format, "perf-") || text_equal(profile->format, "timeline")
               ? 1
               : 1e9;
}

static const char *relocated(Arena *arena, const char *file, const char *top) {
    const char *below =
        file && text_starts_with(file, top) ? path_inside(top, path_join(arena, "/", file)) : NULL;
    return below && !text_equal(top, "/") ? below : file;
}

void profile_relocate(Arena *arena, Profile *profile, const char *top) {
    EACH (line, &profile->lines) {
        line->file = relocated(arena, line->file, top);
    }
    EACH (finding, &profile->findings) {
        finding->file = relocated(arena, finding->file, top);
    }
}

bool profile_is_empty(const Profile *profile) {
    return profile->functions.count == 0 && profile->lines.count == 0 &&
           profile->totals.count == 0 && profile->spans.count == 0 && profile->findings.count == 0;
}

double figures_get(const ProfileFigures *figures, const char *name) {
    EACH (figure, figures) {
        if (text_equal(figure->name, name)) {
            return figure->value;
        }
    }
    return NAN;
}

void figures_add(Arena *arena, ProfileFigures *figures, const char *name, double amount) {
    EACH (figure, figures) {
        if (text_equal(figure->name, name)) {
            figure->value += amount;
            return;
        }
    }
    LIST_ADD(arena, figures, (ProfileFigure){text_copy(arena, name), amount});
}
