#include "import/profiles/tally.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/format.h"
#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Tally tally_start(Arena *arena, Source *source) {
    return (Tally){.arena = arena,
                   .source = source,
                   .name = source ? source_name(source) : "profile",
                   .metric = "time",
                   .total = NAN,
                   .samples = NAN};
}

static int refuse_size(const Tally *tally, double most, const char *what, Error *error) {
    SOURCE_FAIL(tally->source, error, "a profile can have at most %s %s", format_count(most).text,
                what);
    return FAIL_HINT(error, "profile a shorter run, or a part of the program");
}

int tally_function(Tally *tally, const char *name, size_t *index, Error *error) {
    name = *name ? name : "[unknown]";
    if (map_find(&tally->row_indexes, name, index)) {
        return 0;
    }
    if (tally->rows.count == TALLY_MOST_FUNCTIONS) {
        return refuse_size(tally, TALLY_MOST_FUNCTIONS, "functions", error);
    }
    *index = tally->rows.count;
    map_put(tally->arena, &tally->row_indexes, name, *index);
    LIST_ADD(tally->arena, &tally->rows,
             (TallyRow){.costs = {.name = text_copy(tally->arena, name), .calls = NAN}});
    return 0;
}

ProfileFunction *tally_costs(Tally *tally, size_t index) {
    return &tally->rows.items[index].costs;
}

void tally_add(double *figure, double amount) {
    *figure = isnan(*figure) ? amount : *figure + amount;
}

void tally_count_calls(Tally *tally, size_t index, double calls) {
    tally_add(&tally_costs(tally, index)->calls, calls);
}

int tally_line(Tally *tally, const char *file, int64_t number, ProfileLine **line, Error *error) {
    SCOPED_BUFFER(key);
    buffer_printf(&key, "%llx %s", (unsigned long long)number, file);
    size_t index = tally->lines.count;
    if (!map_find(&tally->line_indexes, key.data, &index)) {
        if (index == TALLY_MOST_LINES) {
            return refuse_size(tally, TALLY_MOST_LINES, "source lines", error);
        }
        const char *previous = index > 0 ? tally->lines.items[index - 1].file : NULL;
        file = text_equal(previous, file) ? previous : text_copy(tally->arena, file);
        map_put(tally->arena, &tally->line_indexes, key.data, index);
        LIST_ADD(tally->arena, &tally->lines,
                 (ProfileLine){file, number, NULL, NAN, NAN, NAN, NAN});
    }
    *line = &tally->lines.items[index];
    return 0;
}

int tally_call(Tally *tally, size_t caller, size_t callee, Error *error) {
    if (caller == NO_FUNCTION || callee == NO_FUNCTION || caller == callee) {
        return 0;
    }
    char key[40];
    snprintf(key, sizeof key, "%zx %zx", caller, callee);
    if (map_find(&tally->known_calls, key, NULL)) {
        return 0;
    }
    if (tally->calls.count == TALLY_MOST_CALLS) {
        return refuse_size(tally, TALLY_MOST_CALLS, "pairs of caller and callee", error);
    }
    map_put(tally->arena, &tally->known_calls, key, 0);
    LIST_ADD(tally->arena, &tally->calls, (ProfileCall){caller, callee});
    return 0;
}

int tally_frame(Tally *tally, const char *name, Error *error) {
    if (tally->stack.count == TALLY_DEEPEST_STACK) {
        return refuse_size(tally, TALLY_DEEPEST_STACK, "frames in a stack", error);
    }
    size_t index;
    TRY(tally_function(tally, name, &index, error));
    LIST_ADD(tally->arena, &tally->stack, index);
    return 0;
}

int tally_end_stack(Tally *tally, double weight, Error *error) {
    if (tally->stack.count == 0) {
        TRY(tally_frame(tally, "", error));
    }
    tally->stacks++;
    tally->whole += weight;
    tally->total = tally->whole;
    tally_costs(tally, tally->stack.items[0])->self += weight;
    size_t callee = NO_FUNCTION;
    EACH (index, &tally->stack) {
        TallyRow *row = &tally->rows.items[*index];
        if (row->last_stack != tally->stacks) {
            row->last_stack = tally->stacks;
            row->costs.inclusive += weight;
        }
        TRY(tally_call(tally, *index, callee, error));
        callee = *index;
    }
    tally->stack.count = 0;
    return 0;
}

int tally_cut_off(const Tally *tally, const char *sign, Error *error) {
    error_set_at(error, tally->name, 0, "the file is cut off: %s", sign);
    return FAIL_HINT(error, "let the profiler finish, and give its whole output");
}

void tally_doubt_end(Tally *tally) {
    if (source_line_is_unended(tally->source)) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "its last line has no end, so it may be cut off");
    }
}

typedef struct {
    ProfileFunction shares;
    size_t row;
} Ranked;

static int hotter_first(const void *left_item, const void *right_item) {
    const ProfileFunction *left = &((const Ranked *)left_item)->shares;
    const ProfileFunction *right = &((const Ranked *)right_item)->shares;
    if (isnan(left->self) && isnan(right->self)) {
        if (left->calls != right->calls) {
            return left->calls > right->calls ? -1 : 1;
        }
    } else if (left->self != right->self) {
        return left->self > right->self ? -1 : 1;
    }
    if (left->self == 0 && islessgreater(left->inclusive, right->inclusive)) {
        return left->inclusive > right->inclusive ? -1 : 1;
    }
    return strcmp(left->name, right->name);
}

static int hotter_line_first(const void *left_item, const void *right_item) {
    const ProfileLine *left = left_item;
    const ProfileLine *right = right_item;
    double lead = fmax(left->self, 0) - fmax(right->self, 0);
    lead = lead != 0 ? lead : fmax(left->count, 0) - fmax(right->count, 0);
    if (lead != 0) {
        return lead > 0 ? -1 : 1;
    }
    int order = strcmp(left->file, right->file);
    return order != 0 ? order : (left->line > right->line) - (left->line < right->line);
}

static double share_of(const Tally *tally, double cost) {
    return isnan(cost) ? NAN : tally->whole > 0 ? fmin(cost / tally->whole, 1) : 0;
}

static const char *copy_unless_null(Arena *arena, const char *text) {
    return text ? text_copy(arena, text) : NULL;
}

static ProfileFigures copy_figures(Arena *arena, const ProfileFigures *figures) {
    ProfileFigures copy = {0};
    EACH (figure, figures) {
        figures_add(arena, &copy, figure->name, figure->value);
    }
    return copy;
}

/* Rounded percentages can exceed 100, and put self above inclusive. */
static ProfileFunction as_shares(const Tally *tally, ProfileFunction costs) {
    costs.self = share_of(tally, costs.self);
    costs.inclusive = tally->has_graph ? fmax(share_of(tally, costs.inclusive), costs.self) : NAN;
    return costs;
}

static void add_functions(const Tally *tally, Arena *arena, Profile *profile) {
    size_t count = tally->rows.count;
    Ranked *ranked = NEW_ARRAY(tally->arena, Ranked, count);
    size_t *places = NEW_ARRAY(tally->arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        ranked[i] = (Ranked){as_shares(tally, tally->rows.items[i].costs), i};
    }
    qsort(ranked, count, sizeof *ranked, hotter_first);
    for (size_t i = 0; i < count; i++) {
        places[ranked[i].row] = i;
        ranked[i].shares.name = text_copy(arena, ranked[i].shares.name);
        ranked[i].shares.figures = copy_figures(arena, &ranked[i].shares.figures);
        LIST_ADD(arena, &profile->functions, ranked[i].shares);
    }
    EACH (call, &tally->calls) {
        LIST_ADD(arena, &profile->calls, (ProfileCall){places[call->caller], places[call->callee]});
    }
}

static void add_lines(const Tally *tally, Arena *arena, Profile *profile) {
    EACH (found, &tally->lines) {
        ProfileLine line = *found;
        bool same_file = found > tally->lines.items && found[-1].file == found->file;
        line.file = same_file ? profile->lines.items[profile->lines.count - 1].file
                              : text_copy(arena, line.file);
        line.text = copy_unless_null(arena, line.text);
        line.branches = copy_unless_null(arena, line.branches);
        line.self = share_of(tally, line.self);
        LIST_ADD(arena, &profile->lines, line);
    }
    if (profile->lines.count > 0) {
        qsort(profile->lines.items, profile->lines.count, sizeof(ProfileLine), hotter_line_first);
    }
}

static void add_findings(const Tally *tally, Arena *arena, Profile *profile) {
    EACH (found, &tally->findings) {
        ProfileFinding finding = *found;
        finding.kind = text_copy(arena, finding.kind);
        finding.function = copy_unless_null(arena, finding.function);
        finding.file = copy_unless_null(arena, finding.file);
        LIST_ADD(arena, &profile->findings, finding);
    }
}

static bool counted_calls(const Tally *tally) {
    EACH (row, &tally->rows) {
        if (row->costs.calls > 0) {
            return true;
        }
    }
    return false;
}

int tally_finish(const Tally *tally, Arena *arena, const char *format, Profile **profile,
                 WarningList *warnings, Error *error) {
    if (!isfinite(tally->whole)) {
        return FAIL_AT(error, tally->name, 0, "the costs are too large to add up");
    }
    *profile = NEW(arena, Profile);
    **profile = (Profile){.uid = random_uid(arena),
                          .format = format,
                          .metric = text_copy(arena, tally->metric),
                          .total = tally->total,
                          .samples = tally->samples,
                          .taken_at = timestamp_now(arena)};
    if ((tally->whole > 0 && tally->rows.count > 0) || counted_calls(tally)) {
        add_functions(tally, arena, *profile);
    }
    add_lines(tally, arena, *profile);
    add_findings(tally, arena, *profile);
    (*profile)->totals = copy_figures(arena, &tally->totals);
    EACH (warning, &tally->warnings) {
        warnings_add(arena, warnings, warning->code, "%s: %s", tally->name, warning->message);
    }
    return 0;
}
