#include "pages/profile_counts.h"

#include "base/buffer.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    MOST_FIGURES = 16,
    LEADING_PARTS = 10, /* a function with a tenth of a figure is always shown */
};

const char *figure_label(Arena *arena, const char *name) {
    size_t length = strlen(name);
    length -= text_ends_with(name, "_ns")      ? strlen("_ns")
              : text_ends_with(name, "_bytes") ? strlen("_bytes")
                                               : 0;
    char *label = text_copy_part(arena, name, length);
    for (char *at = strchr(label, '_'); at; at = strchr(at, '_')) {
        *at = ' ';
    }
    if (text_starts_with(name, "i1_") || text_starts_with(name, "d1_") ||
        text_starts_with(name, "ll_")) {
        label[0] = (char)toupper(label[0]);
        label[1] = (char)toupper(label[1]);
    }
    return label;
}

Cell cell_of_figure(const char *name, double value) {
    return text_ends_with(name, "_ns")      ? cell_duration(value)
           : text_ends_with(name, "_bytes") ? cell_size(value)
           : text_ends_with(name, "_rate")  ? cell_fraction(value)
                                            : cell_count(value);
}

StringList function_figure_names(Arena *arena, const Profile *profile) {
    StringList names = {0};
    EACH (function, &profile->functions) {
        EACH (figure, &function->figures) {
            if (names.count < MOST_FIGURES && !strings_contain(&names, figure->name)) {
                LIST_ADD(arena, &names, figure->name);
            }
        }
    }
    return names;
}

const char *case_prefix(Arena *arena, const Profile *profile) {
    bool is_named = profile->case_name && !text_equal(profile->case_name, "default");
    return is_named ? text_printf(arena, "%s: ", profile->case_name) : "";
}

const char *profile_origin(Arena *arena, const Profile *profile) {
    return profile->build
               ? text_printf(arena, "%s, built with `%s`", profile->format, profile->build)
               : profile->format;
}

const char *finding_phrase(Arena *arena, const ProfileFinding *finding) {
    SCOPED_BUFFER(phrase);
    buffer_add_text(&phrase, finding->kind);
    if (!isnan(finding->bytes)) {
        buffer_printf(&phrase, " of %s", format_size(finding->bytes).text);
    }
    if (finding->function) {
        buffer_printf(&phrase, " in %s", finding->function);
    }
    if (finding->file) {
        buffer_printf(&phrase, " (%s:%lld)", finding->file, (long long)finding->line);
    }
    if (finding->count > 1) {
        buffer_printf(&phrase, ", %s %s", format_count(finding->count).text,
                      isnan(finding->bytes) ? "times" : "blocks");
    }
    return buffer_copy(arena, &phrase);
}

Node *findings_table(Node *object, const char *key) {
    static const Column columns[] = {{"kind"}, {"function"}, {"file"},
                                     {"line"}, {"count"},    {"bytes"}};
    return doc_only_for(doc_table(object, key, columns, COUNT_OF(columns)), AUDIENCE_JSON);
}

Node *finding_row(Node *table, const ProfileFinding *finding) {
    return doc_row(table, (Cell[]){cell_text(finding->kind), cell_text(finding->function),
                                   cell_text(finding->file),
                                   cell_count(finding->line > 0 ? (double)finding->line : NAN),
                                   cell_count(finding->count), cell_size(finding->bytes)});
}

static void add_rest(Node *section, size_t count, size_t most, const char *what) {
    if (count > most) {
        doc_line(section, TONE_FAINT, "And %s more %s%s.",
                 format_count((double)(count - most)).text, what, text_plural(count - most));
    }
}

/* Those with the most misses or time need not be among the first. */
static bool *choose_functions(Arena *arena, const Profile *profile, size_t most) {
    const ProfileFunction *functions = profile->functions.items;
    size_t count = profile->functions.count;
    bool *shown = NEW_ARRAY(arena, bool, count);
    for (size_t i = 0; i < count && i < most; i++) {
        shown[i] = true;
    }
    for (const char *const *name = WORDS("d1_misses", "ll_misses", "mispredicts", "time_ns"); *name;
         name++) {
        double least = figures_get(&profile->totals, *name) / LEADING_PARTS;
        for (size_t i = 0; i < count && least > 0; i++) {
            shown[i] |= figures_get(&functions[i].figures, *name) >= least;
        }
    }
    return shown;
}

void function_counts_table(Node *section, const Profile *profile, size_t most) {
    /* The first is the share itself, and the others would leave no room for the misses. */
    static const char *const left_out[] = {"instructions", "branches", "i1_misses", NULL};
    Arena *arena = doc_arena(section);
    Column columns[MOST_FIGURES + 3] = {{NULL, "share", .optional = true},
                                        {NULL, "calls", .optional = true}};
    StringList all = function_figure_names(arena, profile);
    StringList names = {0};
    EACH (name, &all) {
        if (!text_is_one_of(*name, left_out)) {
            columns[2 + names.count] = (Column){NULL, figure_label(arena, *name), .optional = true};
            LIST_ADD(arena, &names, *name);
        }
    }
    columns[2 + names.count] =
        (Column){NULL, text_ends_with(profile->metric, " calls") ? "name" : "function"};
    Node *table = doc_table(section, NULL, columns, names.count + 3);
    const bool *shown = choose_functions(arena, profile, most);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const ProfileFunction *function = &profile->functions.items[i];
        if (!shown[i]) {
            continue;
        }
        Cell cells[COUNT_OF(columns)] = {cell_fraction(profile->total > 0 ? function->self : NAN),
                                         cell_count(function->calls)};
        for (size_t k = 0; k < names.count; k++) {
            cells[2 + k] =
                cell_of_figure(names.items[k], figures_get(&function->figures, names.items[k]));
        }
        cells[2 + names.count] = cell_text(function->name);
        doc_row(table, cells);
    }
}

void counts_section(Node *section, const Profile *profile, size_t most) {
    Arena *arena = doc_arena(section);
    doc_line(section, TONE_STRONG, "%sCounts of %s, from %s", case_prefix(arena, profile),
             profile->metric, profile_origin(arena, profile));
    EACH (total, &profile->totals) {
        doc_field(section, NULL, figure_label(arena, total->name),
                  cell_of_figure(total->name, total->value));
    }
    for (size_t i = 0; i < profile->findings.count && i < most; i++) {
        doc_line(section, TONE_BAD, "Found: %s.",
                 finding_phrase(arena, &profile->findings.items[i]));
    }
    add_rest(section, profile->findings.count, most, "finding");
    if (profile->functions.count > 0) {
        function_counts_table(section, profile, most);
    }
    if (text_equal(profile->format, "ltrace")) {
        doc_line(section, TONE_FAINT,
                 "ltrace misses calls between libraries, and those of a function whose address is "
                 "taken.");
    }
}
