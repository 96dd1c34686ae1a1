#include "model/profile.h"

#include "base/text.h"

#include <math.h>

const char *profile_kind(const Profile *profile) {
    static const char *const own_kinds[] = {"gcov",   "cachegrind", "memcheck", "strace",
                                            "ltrace", "timeline",   NULL};
    return text_is_one_of(profile->format, own_kinds) ? profile->format : PROFILE_HOT_SPOTS;
}

bool profile_is_empty(const Profile *profile) {
    return profile->functions.count == 0 && profile->lines.count == 0 &&
           profile->totals.count == 0 && profile->spans.count == 0 && profile->findings.count == 0;
}

const ProfileFunction *profile_find_function(const Profile *profile, const char *name) {
    EACH (function, &profile->functions) {
        if (text_equal(function->name, name)) {
            return function;
        }
    }
    return NULL;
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
