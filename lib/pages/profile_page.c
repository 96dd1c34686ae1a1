#include "pages/profile_page.h"

#include "pages/hot_lines.h"
#include "pages/hot_spots.h"
#include "pages/profile_change_section.h"
#include "pages/profile_counts.h"
#include "pages/profile_fields.h"
#include "pages/timeline_section.h"

#include <math.h>

enum {
    BRIEF_ROWS = 5
};

static bool has_hot_spots(const Profile *profile) {
    return text_equal(profile_kind(profile), PROFILE_HOT_SPOTS);
}

static void add_for_people(Node *section, const Profile *profile, size_t most, double goal) {
    if (has_hot_spots(profile)) {
        hot_spots_table(section, profile, most, goal);
        /* Too short a run for one sample still has its calls. */
        if (profile->total == 0 && profile->functions.count > 0) {
            function_counts_table(section, profile, most);
        }
    } else if (profile->spans.count > 0) {
        timeline_section(section, profile, most);
    } else {
        counts_section(section, profile, most);
    }
}

/* Lines are all that gcov is for. */
static bool shows_lines(const Profile *profile, ProfileView view) {
    return view.shows_lines || text_equal(profile->format, "gcov");
}

void profile_page(Node *page, const ProfileList *profiles, ProfileView view) {
    if (profiles->count > 0) {
        profile_fields(page, profiles->items[0], SIZE_MAX);
    }
    Node *cases = doc_list(page, "cases");
    EACH (each, profiles) {
        const Profile *profile = *each;
        profile_fields(doc_group(cases, NULL, NULL), profile, SIZE_MAX);
        if (!view.shows_lines || profile->lines.count == 0) {
            add_for_people(page, profile, view.most, view.goal);
        }
        if (shows_lines(profile, view)) {
            hot_lines_section(page, "", profile, view.most);
        }
        if (has_hot_spots(profile)) {
            warn_of_few_samples(page, profile);
        }
    }
    if (!doc_wants(page, 0)) {
        return;
    }
    if (view.shows_lines) {
        hot_lines_csv(page, NULL, profiles);
    } else if (profiles->count > 0 && profiles->items[0]->spans.count > 0) {
        timeline_csv(page, NULL, profiles);
    } else {
        profiles_csv(page, profiles);
    }
}

void profile_pair_page(Node *page, const ProfiledSide *before, const ProfiledSide *after,
                       ProfileView view) {
    Arena *arena = doc_arena(page);
    size_t count = after->profiles.count;
    ProfileChange *changes = NEW_ARRAY(arena, ProfileChange, count);
    for (size_t i = 0; i < count; i++) {
        changes[i] = profile_change(arena, before->profiles.items[i], after->profiles.items[i]);
    }
    if (count > 0) {
        profile_change_fields(page, &changes[0], SIZE_MAX);
    }
    Node *cases = doc_list(page, "cases");
    doc_line(page, TONE_PLAIN, "From %s to %s%s.", before->name, after->name,
             before->attached > 0 && after->attached > 0 ? "; attached to both"
             : before->attached > 0                      ? "; attached to the first"
             : after->attached > 0                       ? "; attached to the second"
             : after->is_fresh                           ? "; not stored"
                                                         : "");
    for (size_t i = 0; i < count; i++) {
        const ProfileChange *change = &changes[i];
        profile_change_fields(doc_group(cases, NULL, NULL), change, SIZE_MAX);
        profile_change_section(page, change, view.most);
        if (view.shows_lines) {
            hot_lines_section(page, "Before: ", change->sides[0], view.most);
            hot_lines_section(page, "After: ", change->sides[1], view.most);
        }
        if (shows_lines(change->sides[1], view)) {
            line_changes_section(page, change, view.most);
        }
        /* The margins say the rest. */
        if (has_hot_spots(change->sides[1]) &&
            !(change->total.before > 0 || change->total.after > 0)) {
            warn_of_few_samples(page, change->sides[1]);
        }
    }
    if (!doc_wants(page, 0)) {
        return;
    }
    if (view.shows_lines) {
        hot_lines_csv(page, &before->profiles, &after->profiles);
    } else if (count > 0 && after->profiles.items[0]->spans.count > 0) {
        timeline_csv(page, &before->profiles, &after->profiles);
    } else {
        profile_changes_csv(page, changes, count);
    }
}

static void add_kinds(Node *page, const ProfileList *profiles, bool hot_spots, double goal) {
    Node *list = doc_list(page, hot_spots ? "hot_spots" : "profiles");
    Node *section = NULL;
    EACH (profile, profiles) {
        if (has_hot_spots(*profile) == hot_spots) {
            section =
                section ? section : doc_group(page, NULL, hot_spots ? "Hot spots" : "Instruments");
            profile_fields(doc_group(list, NULL, NULL), *profile, BRIEF_ROWS);
            add_for_people(section, *profile, BRIEF_ROWS, goal);
        }
    }
}

void profiles_section(Node *page, const ProfileList *profiles, double goal) {
    add_kinds(page, profiles, true, goal);
    add_kinds(page, profiles, false, goal);
}

static void add_unmatched_findings(Node *page, const Run *before, const Run *after,
                                   const Profile *profile) {
    Arena *arena = doc_arena(page);
    doc_line(page, TONE_BAD, "%sThe new code has a memory error: %s.", case_prefix(arena, profile),
             finding_phrase(arena, profile->findings.items));
    doc_line(
        page, TONE_PLAIN,
        "To see whether the old code has it too: benchbook profile %s --against %s --with memcheck",
        format_id('r', after->id).text, format_id('r', before->id).text);
}

void profile_changes_section(Node *page, const Run *before, const Run *after,
                             const ProfilePairs *pairs) {
    Arena *arena = doc_arena(page);
    Node *list = doc_list(page, "profile_changes");
    /* A memory error matters more than any gain, so the counts come first. */
    Node *counts = doc_group(page, NULL, NULL);
    Node *sections[2] = {0};
    EACH (pair, pairs) {
        if (!pair->before && pair->after->findings.count > 0 &&
            !code_same(&before->code, &after->code)) {
            add_unmatched_findings(counts, before, after, pair->after);
        }
        if (!pair->before ||
            !(profiles_can_tell(pair->before, pair->after) || pair->after->spans.count > 0)) {
            continue;
        }
        ProfileChange *change = NEW(arena, ProfileChange);
        *change = profile_change(arena, pair->before, pair->after);
        Node **section = &sections[has_hot_spots(pair->after)];
        if (!*section) {
            *section = has_hot_spots(pair->after)
                           ? doc_group(page, NULL, "How the hot spots moved")
                           : doc_group(counts, NULL, "Instruments, before and after");
        }
        profile_change_fields(doc_group(list, NULL, NULL), change, BRIEF_ROWS);
        profile_change_section(*section, change, BRIEF_ROWS);
    }
}
