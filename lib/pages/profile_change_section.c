#include "pages/profile_change_section.h"

#include "notebook/parts.h"
#include "pages/flame_section.h"
#include "pages/profile_counts.h"
#include "pages/timeline_section.h"

#include <math.h>

enum {
    MOST_FIGURE_COLUMNS = 3
};

/* How an amount is shown: `scale` of `kind` for each unit. */
typedef struct {
    CellKind kind;
    double scale;
} AmountUnit;

static const AmountUnit count_unit = {CELL_COUNT, 1};

static AmountUnit unit_of(const Profile *profile) {
    double ns = profile_unit_ns(profile);
    return isnan(ns) ? count_unit : (AmountUnit){CELL_DURATION, ns};
}

static Cell cell_amount(AmountUnit unit, double amount) {
    return (Cell){unit.kind, .number = amount * unit.scale};
}

static const char *amount_text(Arena *arena, AmountUnit unit, double amount) {
    Cell cell = cell_amount(unit, amount);
    return text_copy(arena, cell_for_people(&cell, &(Formatted){0}));
}

static bool is_clear(AmountChange amount) {
    return amount.shift == SHIFT_LESS || amount.shift == SHIFT_MORE;
}

/* A difference that may be noise is not given at all. */
static Cell cell_change(Arena *arena, AmountUnit unit, AmountChange amount) {
    const char *margin = amount.margin > 0
                             ? text_printf(arena, " ± %s", amount_text(arena, unit, amount.margin))
                             : "";
    if (!is_clear(amount)) {
        const char *words = amount.shift == SHIFT_NONE ? "0"
                            : amount.margin > 0        ? text_printf(arena, "unclear,%s", margin)
                                                       : NULL;
        return cell_toned(cell_text(words), TONE_FAINT);
    }
    const char *size = amount_text(arena, unit, fabs(amount.after - amount.before));
    if (unit.kind == CELL_FRACTION && fabs(amount.after - amount.before) < 0.0005) {
        return cell_toned(cell_text("under 0.1%"), TONE_FAINT);
    }
    bool is_less = amount.shift == SHIFT_LESS;
    return cell_toned(cell_text(text_printf(arena, "%s%s%s", is_less ? "-" : "+", size, margin)),
                      is_less ? TONE_GOOD : TONE_BAD);
}

static void add_total_row(Node *table, const char *label, AmountUnit unit, AmountChange amount) {
    Arena *arena = doc_arena(table);
    double share = fabs(amount.after - amount.before) / amount.before;
    const char *relative = is_clear(amount) && isfinite(share) && unit.kind != CELL_FRACTION
                               ? text_printf(arena, "%s%s", amount.shift == SHIFT_LESS ? "-" : "+",
                                             format_percent(share).text)
                               : NULL;
    doc_row(table, (Cell[]){cell_text(label), cell_amount(unit, amount.before),
                            cell_amount(unit, amount.after), cell_change(arena, unit, amount),
                            cell_text(relative)});
}

static void add_totals(Node *section, const ProfileChange *change) {
    static const Column columns[] = {{NULL, "in all"},
                                     {NULL, "before"},
                                     {NULL, "after"},
                                     {NULL, "change", true, true},
                                     {NULL, "by", true, true}};
    Arena *arena = doc_arena(section);
    const Profile *after = change->sides[1];
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    if (text_equal(profile_kind(after), PROFILE_HOT_SPOTS)) {
        add_total_row(table, profile_metric_words(after), unit_of(after), change->total);
    }
    EACH (total, &change->totals) {
        add_total_row(table, figure_label(arena, total->name),
                      (AmountUnit){cell_of_figure(total->name, 0).kind, 1}, total->amount);
    }
}

static Cell cell_calls(Arena *arena, const FunctionChange *function) {
    double before = function->sides[0]->calls;
    double after = function->sides[1]->calls;
    if (!islessgreater(before, after)) {
        return cell_text(after > 0 ? text_copy(arena, format_count(after).text) : NULL);
    }
    return cell_text(
        text_printf(arena, "%s → %s", format_count(before).text, format_count(after).text));
}

/* One execution under a tracer cannot tell a change from noise, so none is worked out. */
static Cell cell_times(Arena *arena, const FunctionChange *function) {
    AmountChange time = function_figure_change(function, "time_ns");
    return cell_text(text_printf(arena, "%s → %s", format_duration(time.before).text,
                                 format_duration(time.after).text));
}

/* Those in which a function's change matters beside that of its instructions. */
static StringList figures_to_show(Arena *arena, const ProfileChange *change) {
    static const char *const telling[MOST_FIGURE_COLUMNS] = {"d1_misses", "ll_misses",
                                                             "mispredicts"};
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(telling); i++) {
        if (!isnan(figures_get(&change->sides[0]->totals, telling[i]) +
                   figures_get(&change->sides[1]->totals, telling[i]))) {
            LIST_ADD(arena, &names, telling[i]);
        }
    }
    return names;
}

static void add_functions(Node *section, const ProfileChange *change,
                          const FunctionChangeList *shown) {
    Arena *arena = doc_arena(section);
    const Profile *after = change->sides[1];
    bool are_calls =
        text_ends_with(after->metric, " calls") || isnan(shown->items[0]->sides[1]->self);
    StringList figures = figures_to_show(arena, change);
    Column columns[MOST_FIGURE_COLUMNS + 5] = {{NULL, are_calls ? "calls before" : "self before"},
                                               {NULL, "after"},
                                               {NULL, "change", true, true},
                                               {NULL, "calls", true, true}};
    size_t count = 4;
    bool has_times = !isnan(figures_get(&after->totals, "time_ns"));
    columns[3].label = has_times ? "time" : columns[3].label;
    EACH (name, &figures) {
        columns[count++] = (Column){NULL, figure_label(arena, *name), true, true};
    }
    columns[count++] =
        (Column){NULL, text_ends_with(after->metric, " calls") ? "name" : "function"};
    Node *table = doc_table(section, NULL, columns, count);
    AmountUnit unit = unit_of(after);
    EACH (each, shown) {
        const FunctionChange *function = *each;
        Cell cells[COUNT_OF(columns)] = {cell_amount(unit, function->self.before),
                                         cell_amount(unit, function->self.after),
                                         cell_change(arena, unit, function->self),
                                         has_times   ? cell_times(arena, function)
                                         : are_calls ? cell_missing()
                                                     : cell_calls(arena, function)};
        for (size_t i = 0; i < figures.count; i++) {
            cells[4 + i] =
                cell_change(arena, count_unit, function_figure_change(function, figures.items[i]));
        }
        cells[count - 1] = cell_text(function->sides[1]->name);
        doc_row(table, cells);
    }
}

static void add_heading(Node *section, const ProfileChange *change) {
    Arena *arena = doc_arena(section);
    const Profile *before = change->sides[0];
    const Profile *after = change->sides[1];
    const char *how = change->evidence == EVIDENCE_COUNTED ? "counted in one execution of each side"
                      : change->evidence == EVIDENCE_APART
                          ? "sampled apart"
                          : text_printf(arena, "the mean of %lld executions of each side, in turns",
                                        (long long)after->executions);
    doc_line(section, TONE_STRONG, "%sThe change in %s, from %s; %s", case_prefix(arena, after),
             profile_metric_words(after), profile_origin(arena, after), how);
    if (!text_equal(before->build, after->build)) {
        doc_line(section, TONE_DOUBTFUL,
                 "The two were built differently: the old side's is from %s.",
                 profile_origin(arena, before));
    }
}

static void add_remark(Node *section, const ProfileChange *change,
                       const FunctionChangeList *shown) {
    bool any_clear = false;
    EACH (function, shown) {
        any_clear |= is_clear((*function)->self);
    }
    if (change->evidence == EVIDENCE_APART) {
        doc_line(section, TONE_DOUBTFUL,
                 "Profiles that were sampled apart differ by noise too, so no change is given. "
                 "`profile --against` takes both in turns.");
    } else if (change->evidence == EVIDENCE_IN_TURNS && !any_clear) {
        doc_line(section, TONE_PLAIN,
                 "No function's time changed by more than the noise. --with callgrind counts, and "
                 "so sees smaller changes.");
    } else if (shown->count == 0 && change->functions.count > 0) {
        bool has_costs = !isnan(change->functions.items[0].sides[1]->self);
        doc_line(section, TONE_PLAIN, "No function%s changed by as much as %g%% of the whole.",
                 has_costs ? "" : "'s calls", 100 * LEAST_CHANGE_SHOWN);
    }
}

void new_finding_line(Node *section, const char *prefix, const NewFinding *found) {
    static const char *const openings[] = {
        [FINDING_NEW] = "Only the new code has this memory error",
        [FINDING_GROWN] = "The new code has more of this memory error than the old",
        [FINDING_MOVED] = "This memory error may be one that the old code has in another function",
    };
    Arena *arena = doc_arena(section);
    const char *said = text_printf(arena, "%s%s: %s", prefix, openings[found->novelty],
                                   finding_phrase(arena, found->finding));
    doc_line(section, found->novelty == FINDING_MOVED ? TONE_DOUBTFUL : TONE_BAD, "%s.", said);
    if (found->novelty != FINDING_MOVED && doc_wants(section, AUDIENCE_JSON)) {
        doc_warn(section, "new-memory-error", "%s", said);
    }
}

static void add_findings(Node *section, const ProfileChange *change, size_t most) {
    size_t count = change->new_findings.count;
    for (size_t i = 0; i < count && i < most; i++) {
        new_finding_line(section, case_prefix(doc_arena(section), change->sides[1]),
                         &change->new_findings.items[i]);
    }
    if (count > most) {
        doc_line(section, TONE_BAD, "And %zu more.", count - most);
    }
    if (count == 0) {
        doc_line(section, TONE_PLAIN,
                 change->sides[1]->findings.count > 0
                     ? "The old code has each of the new code's memory errors too."
                     : "No memory error or leak was found in the new code.");
    } else if (change->new_findings.items[0].novelty != FINDING_MOVED) {
        doc_line(section, TONE_PLAIN,
                 "An error can be why code is faster. Mend it, and measure again.");
    }
}

void profile_change_section(Node *section, const ProfileChange *change, size_t most) {
    Arena *arena = doc_arena(section);
    const Profile *before = change->sides[0];
    const Profile *after = change->sides[1];
    if (after->spans.count > 0) {
        timeline_change_section(section, before, after, most);
        return;
    }
    if (change->evidence == EVIDENCE_UNLIKE) {
        doc_line(section, TONE_DOUBTFUL,
                 "%sThe profiles are of %s from %s and of %s from %s; use one profiler for both.",
                 case_prefix(arena, after), profile_metric_words(before), before->format,
                 profile_metric_words(after), after->format);
        return;
    }
    add_heading(section, change);
    add_totals(section, change);
    FunctionChangeList shown = profile_change_largest(arena, change, most);
    if (shown.count > 0) {
        add_functions(section, change, &shown);
    }
    add_remark(section, change, &shown);
    if (text_equal(after->format, "memcheck")) {
        add_findings(section, change, most);
    }
    if (change->evidence != EVIDENCE_APART && text_equal(profile_kind(after), PROFILE_HOT_SPOTS)) {
        AmountUnit unit = unit_of(after);
        flame_change_section(section, (FlameSide){before, before->total * unit.scale},
                             (FlameSide){after, after->total * unit.scale}, unit.kind);
    }
}
