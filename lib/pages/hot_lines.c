#include "pages/hot_lines.h"

#include "analysis/line_change.h"
#include "db/profiles.h"
#include "notebook/parts.h"
#include "pages/profile_counts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static NumberList branch_counts(Arena *arena, const ProfileLine *line) {
    NumberList counts = {0};
    char *end = NULL;
    for (const char *at = line->branches; at; at = end) {
        double count = strtod(at, &end);
        if (end == at) {
            break;
        }
        LIST_ADD(arena, &counts, count);
    }
    return counts;
}

static Cell cell_branches(Arena *arena, const ProfileLine *line) {
    NumberList counts = branch_counts(arena, line);
    StringList words = {0};
    EACH (count, &counts) {
        LIST_ADD(arena, &words, text_copy(arena, format_count(*count).text));
    }
    return cell_text(counts.count == 0  ? NULL
                     : counts.count > 4 ? text_printf(arena, "%zu ways", counts.count)
                                        : strings_join(arena, &words, " / "));
}

/* A file outside the project is one of a library, whose whole path would crowd out the text. */
static const char *place_of(Arena *arena, const ProfileLine *line) {
    bool is_foreign = !line->text && (line->file[0] == '/' || line->file[0] == '.');
    const char *name = is_foreign ? strrchr(line->file, '/') : NULL;
    return text_printf(arena, "%s%s:%lld", name ? "..." : "", name ? name : line->file,
                       (long long)line->line);
}

static void explain_no_lines(Node *section, const Profile *profile) {
    bool has_them = text_is_one_of(profile->format, WORDS("callgrind", "cachegrind", "gcov"));
    doc_warn(section, "profile-incomplete", "the profile%s%s has no source lines; %s",
             profile->case_name ? " of " : "", profile->case_name ? profile->case_name : "",
             has_them ? "build with -g, which --build can do for one profile"
             : text_equal(profile->format, "perf-script")
                 ? "take it with --lines from a build with -g, or give `perf script -F +srcline "
                   "--full-source-path`"
                 : "perf, callgrind, cachegrind and gcov give them");
}

void hot_lines_section(Node *section, const char *side, const Profile *profile, size_t most) {
    static const Column columns[] = {
        {NULL, "self"},
        {NULL, "samples", .optional = true},
        {NULL, "ran", .optional = true},
        {NULL, "reads", .optional = true},
        {NULL, "writes", .optional = true},
        {NULL, "branches", true, true},
        {NULL, "line"},
        {NULL, "text"},
    };
    Arena *arena = doc_arena(section);
    if (profile->lines.count == 0) {
        explain_no_lines(section, profile);
        return;
    }
    doc_line(section, TONE_STRONG, "%s%sLines by their share of %s, from %s", side,
             case_prefix(arena, profile), profile_metric_words(profile),
             profile_origin(arena, profile));
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    double covered = 0;
    size_t with_text = 0;
    EACH (line, &profile->lines) {
        covered += line->self;
        /* A library's lines can fill the table, and the project's are those that can be changed. */
        if ((size_t)(line - profile->lines.items) < most || (line->text && with_text < most / 2)) {
            with_text += line->text != NULL;
            doc_row(table, (Cell[]){cell_fraction(line->self),
                                    cell_count(round(line->self * profile->samples)),
                                    cell_count(line->count), cell_count(line->reads),
                                    cell_count(line->writes), cell_branches(arena, line),
                                    cell_text(place_of(arena, line)), cell_text(line->text)});
        }
    }
    if (covered < 0.9 && profile->lines.count < MOST_LINES_STORED) {
        doc_warn(section, "profile-incomplete",
                 "%s of the profile%s%s has no source line, being in the kernel or in code built "
                 "without -g; --build can add that for one profile",
                 format_percent(1 - covered).text, profile->case_name ? " of " : "",
                 profile->case_name ? profile->case_name : "");
    }
}

void line_changes_section(Node *section, const ProfileChange *change, size_t most) {
    static const Column columns[] = {
        {NULL, "before"}, {NULL, "after"}, {NULL, "change", true}, {NULL, "line"}, {NULL, "text"}};
    Arena *arena = doc_arena(section);
    LineChanges lines = line_changes(arena, change);
    if (lines.count == 0) {
        return;
    }
    doc_line(section, TONE_STRONG, "%sThe lines whose %s changed most, matched by their text",
             case_prefix(arena, change->sides[1]),
             text_equal(change->sides[1]->format, "gcov") ? "executions"
                                                          : profile_metric_words(change->sides[1]));
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    for (size_t i = 0; i < lines.count && i < most; i++) {
        const LineChange *match = &lines.items[i];
        const ProfileLine *line = match->sides[1] ? match->sides[1] : match->sides[0];
        double gain = match->amounts[1] - match->amounts[0];
        Cell size = cell_text(
            text_printf(arena, "%s%s", gain < 0 ? "-" : "+", format_count(fabs(gain)).text));
        const char *place =
            text_printf(arena, "%s%s", place_of(arena, line), match->sides[1] ? "" : " (old)");
        doc_row(table, (Cell[]){cell_count(match->amounts[0]), cell_count(match->amounts[1]),
                                cell_toned(size, gain < 0 ? TONE_GOOD : TONE_BAD), cell_text(place),
                                cell_text(line->text)});
    }
}

/* JSON has neither the first two nor the last. */
static const Column line_columns[] = {{"side"}, {"case"},  {"file"},  {"line"},   {"text"},
                                      {"self"}, {"count"}, {"reads"}, {"writes"}, {"branches"}};

static void fill_line(const ProfileLine *line, Cell *cells) {
    Cell all[] = {cell_text(line->file),    cell_count((double)line->line),
                  cell_text(line->text),    cell_fraction(line->self),
                  cell_count(line->count),  cell_count(line->reads),
                  cell_count(line->writes), cell_text(line->branches)};
    memcpy(cells, all, sizeof all);
}

void hot_lines_fields(Node *object, const Profile *profile) {
    Node *table = doc_only_for(
        doc_table(object, "lines", line_columns + 2, COUNT_OF(line_columns) - 3), AUDIENCE_JSON);
    for (size_t i = 0; i < profile->lines.count && i < MOST_LINES_STORED; i++) {
        Cell cells[COUNT_OF(line_columns)];
        fill_line(&profile->lines.items[i], cells);
        Node *row = doc_row(table, cells);
        NumberList counts = branch_counts(doc_arena(object), &profile->lines.items[i]);
        if (counts.count == 0) {
            doc_field(row, "branches", NULL, cell_missing());
            continue;
        }
        Node *list = doc_list(row, "branches");
        EACH (count, &counts) {
            doc_field(list, "count", NULL, cell_count(*count));
        }
    }
}

static void add_csv_rows(Node *table, const char *side, const ProfileList *profiles) {
    EACH (profile, profiles) {
        for (size_t i = 0; i < (*profile)->lines.count && i < MOST_LINES_STORED; i++) {
            Cell cells[COUNT_OF(line_columns)] = {cell_text(side),
                                                  cell_text((*profile)->case_name)};
            fill_line(&(*profile)->lines.items[i], cells + 2);
            doc_row(table, side ? cells : cells + 1);
        }
    }
}

void hot_lines_csv(Node *page, const ProfileList *before, const ProfileList *after) {
    size_t skipped = before ? 0 : 1;
    Node *table = doc_table(page, NULL, line_columns + skipped, COUNT_OF(line_columns) - skipped);
    if (before) {
        add_csv_rows(table, "before", before);
    }
    add_csv_rows(table, before ? "after" : NULL, after);
    doc_choose_csv(table);
}
