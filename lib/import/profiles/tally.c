#include "import/profiles/tally.h"

#include "base/clock.h"
#include "base/format.h"
#include "base/random.h"

#include <math.h>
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

static uint64_t hash_function(const void *item) {
    return map_hash(((const ProfileFunction *)item)->name);
}

static bool same_function(const void *left, const void *right) {
    return text_equal(((const ProfileFunction *)left)->name,
                      ((const ProfileFunction *)right)->name);
}

static uint64_t hash_call(const void *item) {
    const ProfileCall *call = item;
    return lookup_hash_pair(call->caller, call->callee);
}

static bool same_call(const void *left, const void *right) {
    return memcmp(left, right, sizeof(ProfileCall)) == 0;
}

/* Each file's name is held once, so its address stands for it. */
static uint64_t hash_line(const void *item) {
    const ProfileLine *line = item;
    return lookup_hash_pair((uintptr_t)line->file, (uint64_t)line->line);
}

static bool same_line(const void *left_item, const void *right_item) {
    const ProfileLine *left = left_item;
    const ProfileLine *right = right_item;
    return left->file == right->file && left->line == right->line;
}

static const LookupKey function_key = {hash_function, same_function};
static const LookupKey call_key = {hash_call, same_call};
static const LookupKey line_key = {hash_line, same_line};

int tally_function(Tally *tally, const char *name, size_t *index, Error *error) {
    ProfileFunction function = {.name = *name ? name : "[unknown]", .calls = NAN};
    *index =
        LOOKUP(tally->arena, &tally->function_lookup, function_key, &tally->functions, &function);
    if (*index < tally->functions.count) {
        return 0;
    }
    if (*index == TALLY_MOST_FUNCTIONS) {
        return refuse_size(tally, TALLY_MOST_FUNCTIONS, "functions", error);
    }
    function.name = text_copy(tally->arena, function.name);
    LIST_ADD(tally->arena, &tally->functions, function);
    LIST_ADD(tally->arena, &tally->last_stacks, 0);
    return 0;
}

ProfileFunction *tally_costs(Tally *tally, size_t index) {
    return &tally->functions.items[index];
}

void tally_add(double *figure, double amount) {
    *figure = isnan(*figure) ? amount : *figure + amount;
}

void tally_count_calls(Tally *tally, size_t index, double calls) {
    tally_add(&tally_costs(tally, index)->calls, calls);
}

int tally_line(Tally *tally, const char *file, int64_t number, ProfileLine **line, Error *error) {
    size_t index = tally->files.count;
    if (!map_find(&tally->file_places, file, &index)) {
        map_put(tally->arena, &tally->file_places, file, index);
        LIST_ADD(tally->arena, &tally->files, text_copy(tally->arena, file));
    }
    ProfileLine wanted = {tally->files.items[index], number, NULL, NAN, NAN, NAN, NAN};
    index = LOOKUP(tally->arena, &tally->line_lookup, line_key, &tally->lines, &wanted);
    if (index == TALLY_MOST_LINES) {
        return refuse_size(tally, TALLY_MOST_LINES, "source lines", error);
    }
    if (index == tally->lines.count) {
        LIST_ADD(tally->arena, &tally->lines, wanted);
    }
    *line = &tally->lines.items[index];
    return 0;
}

int tally_call(Tally *tally, size_t caller, size_t callee, Error *error) {
    if (caller == NO_FUNCTION || callee == NO_FUNCTION || caller == callee) {
        return 0;
    }
    ProfileCall call = {caller, callee};
    if (LOOKUP(tally->arena, &tally->call_lookup, call_key, &tally->calls, &call) <
        tally->calls.count) {
        return 0;
    }
    if (tally->calls.count == TALLY_MOST_CALLS) {
        return refuse_size(tally, TALLY_MOST_CALLS, "pairs of caller and callee", error);
    }
    LIST_ADD(tally->arena, &tally->calls, call);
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
        if (tally->last_stacks.items[*index] != tally->stacks) {
            tally->last_stacks.items[*index] = tally->stacks;
            tally_costs(tally, *index)->inclusive += weight;
        }
        TRY(tally_call(tally, *index, callee, error));
        callee = *index;
    }
    stack_tree_add(tally->arena, &tally->tree, tally->stack.items, tally->stack.count, weight);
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

static int hotter_first(const void *left_item, const void *right_item) {
    const ProfileFunction *left = *(const ProfileFunction *const *)left_item;
    const ProfileFunction *right = *(const ProfileFunction *const *)right_item;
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
    if (left->self == 0 && fmax(left->calls, 0) != fmax(right->calls, 0)) {
        return fmax(left->calls, 0) > fmax(right->calls, 0) ? -1 : 1;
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

/* In place, for there may be a million. */
static void sort_functions(Tally *tally) {
    ProfileFunction *functions = tally->functions.items;
    size_t count = tally->functions.count;
    SCOPED_ARENA(scratch);
    const ProfileFunction **order = NEW_ARRAY(&scratch, const ProfileFunction *, count);
    for (size_t i = 0; i < count; i++) {
        order[i] = &functions[i];
    }
    qsort((void *)order, count, sizeof(const ProfileFunction *), hotter_first);
    size_t *places = tally->last_stacks.items;
    for (size_t i = 0; i < count; i++) {
        places[order[i] - functions] = i;
    }
    EACH (call, &tally->calls) {
        *call = (ProfileCall){places[call->caller], places[call->callee]};
    }
    for (size_t i = 0; i < count; i++) {
        while (places[i] != i) {
            size_t place = places[i];
            ProfileFunction displaced = functions[place];
            functions[place] = functions[i];
            functions[i] = displaced;
            places[i] = places[place];
            places[place] = place;
        }
    }
}

/* Rounded percentages can exceed 100, and put self above inclusive. */
static void add_functions(Tally *tally, Profile *profile) {
    EACH (function, &tally->functions) {
        function->self = share_of(tally, function->self);
        function->inclusive =
            tally->has_graph ? fmax(share_of(tally, function->inclusive), function->self) : NAN;
    }
    if (tally->has_graph) {
        stack_tree_finish(tally->arena, &tally->tree, tally->functions.items, profile);
    }
    sort_functions(tally);
    profile->functions = tally->functions;
    profile->calls = tally->calls;
}

static void add_lines(Tally *tally, Profile *profile) {
    EACH (line, &tally->lines) {
        line->text = text_copy(tally->arena, line->text);
        line->branches = text_copy(tally->arena, line->branches);
        line->self = share_of(tally, line->self);
    }
    if (tally->lines.count > 0) {
        qsort(tally->lines.items, tally->lines.count, sizeof(ProfileLine), hotter_line_first);
    }
    profile->lines = tally->lines;
}

static void add_findings(const Tally *tally, Arena *arena, Profile *profile) {
    EACH (found, &tally->findings) {
        ProfileFinding finding = *found;
        finding.kind = text_copy(arena, finding.kind);
        finding.function = text_copy(arena, finding.function);
        finding.file = text_copy(arena, finding.file);
        LIST_ADD(arena, &profile->findings, finding);
    }
}

static bool counted_calls(const Tally *tally) {
    EACH (function, &tally->functions) {
        if (function->calls > 0) {
            return true;
        }
    }
    return false;
}

int tally_finish(Tally *tally, Arena *arena, const char *format, Profile **profile,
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
    if ((tally->whole > 0 && tally->functions.count > 0) || counted_calls(tally)) {
        add_functions(tally, *profile);
    }
    add_lines(tally, *profile);
    add_findings(tally, arena, *profile);
    (*profile)->totals = tally->totals;
    EACH (warning, &tally->warnings) {
        warnings_add(arena, warnings, warning->code, "%s: %s", tally->name, warning->message);
    }
    if (arena != tally->arena) {
        arena_adopt(arena, tally->arena);
    }
    return 0;
}
