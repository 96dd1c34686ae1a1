#include "pages/part_sections.h"

static void write_cases(Node *row, const Part *part, const Projection *alone) {
    static const Column columns[] = {{"name"}, {"fraction"}};
    Arena *arena = doc_arena(row);
    Part copy = *part;
    StringList names = parts_cases(arena, &(PartList){&copy, 1});
    Map unknown = map_of(arena, &alone->unknown);
    Node *table = doc_table(row, "cases", columns, COUNT_OF(columns));
    for (size_t i = 0; i < names.count; i++) {
        bool is_known = !map_find(&unknown, names.items[i], NULL);
        doc_row(table,
                (Cell[]){cell_text(names.items[i]),
                         cell_fraction(is_known ? alone->law.cases.items[i].fraction : NAN)});
    }
}

void parts_section(Node *page, const PartList *parts) {
    if (parts->count == 0) {
        return;
    }
    static const Column columns[] = {
        {"name", "part", .optional = true},
        {"fraction", "share of time"},
        {"speedup", "speedup"},
        {"alone", "overall, alone"},
        {"source", NULL},
    };
    Node *table = doc_table(page, "parts", columns, COUNT_OF(columns));
    EACH (part, parts) {
        Projection alone = part_project(doc_arena(page), part, NULL);
        Node *row = doc_row(table, (Cell[]){cell_text(part->name), cell_fraction(part->fraction),
                                            cell_speedup(part->speedup),
                                            cell_speedup(alone.overall), cell_text(part->source)});
        write_cases(row, part, &alone);
    }
    EACH (part, parts) {
        if (part->name && part->source) {
            doc_line(page, TONE_FAINT, "%s: %s", part->name, part->source);
        }
    }
}

const char *parts_name(const PartList *parts) {
    return parts->count > 1       ? "the parts together"
           : parts->items[0].name ? parts->items[0].name
                                  : "the part";
}

const char *parts_share_words(Arena *arena, const Projection *projection) {
    Formatted least = format_percent(projection->least_fraction);
    Formatted most = format_percent(projection->most_fraction);
    return text_equal(least.text, most.text)
               ? text_copy(arena, most.text)
               : text_printf(arena, "%s to %s", least.text, most.text);
}

/* Over the cases that were judged. One case is one case, whatever it is called. */
static Projection project_judged(Node *page, const PartList *parts, const CaseGainList *judged) {
    Arena *arena = doc_arena(page);
    StringList predicted = parts_cases(arena, parts);
    Scope scope = scope_of_gains(arena, judged);
    if (predicted.count == 0 || (predicted.count == 1 && judged->count == 1)) {
        return parts_project(arena, parts, NULL);
    }
    Map measured = map_of(arena, &scope.cases);
    bool is_same = predicted.count == judged->count;
    EACH (name, &predicted) {
        is_same &= map_find(&measured, *name, NULL);
    }
    if (!is_same) {
        doc_warn(page, "shares-missing",
                 "the parts were projected for %s, but the outcome is that of %s",
                 strings_summarise(arena, &predicted, 5),
                 strings_summarise(arena, &scope.cases, 5));
    }
    return parts_project(arena, parts, &scope);
}

void parts_implied_section(Node *page, const PartList *parts, const CaseGainList *judged,
                           Estimate overall) {
    if (parts->count == 0 || isnan(overall.value)) {
        return;
    }
    Arena *arena = doc_arena(page);
    Projection projection = project_judged(page, parts, judged);
    if (projection.unknown.count > 0) {
        doc_line(page, TONE_FAINT, "What %s really gained is not known without a profile of %s.",
                 parts_name(parts), strings_summarise(arena, &projection.unknown, 5));
        return;
    }
    const char *share = parts_share_words(arena, &projection);
    double fraction = projection.fraction;
    double limit = projection.limit;
    double implied = amdahl_cases_speedup(&projection.law, overall.value);
    double least = amdahl_cases_speedup(&projection.law, overall.low);
    double most = amdahl_cases_speedup(&projection.law, overall.high);
    doc_field(page, "implied.fraction", NULL, cell_fraction(fraction));
    doc_field(page, "implied.limit", NULL, cell_factor(limit));
    doc_field(page, "implied.speedup", NULL, cell_speedup(implied));
    doc_field(page, "implied.low", NULL, cell_factor(least));
    doc_field(page, "implied.high", NULL, cell_factor(most));
    if (overall.low > limit) {
        doc_warn(page, "too-good",
                 "%s is beyond the %s that Amdahl's law allows for %s of the time: "
                 "the share was larger, something else changed, or work is skipped",
                 format_speedup(overall.value).text, format_factor(limit).text, share);
    }
    if (isnan(implied)) {
        doc_line(page, TONE_DOUBTFUL, "Even at no cost, %s (%s of the time) would give only %s.",
                 parts_name(parts), share, format_factor(limit).text);
        return;
    }
    const char *range = "";
    if (!isnan(least)) {
        range = isnan(most) ? text_printf(arena, " (at least %s)", format_factor(least).text)
                            : text_printf(arena, " (%s)", format_interval(least, most).text);
    }
    doc_line(page, TONE_PLAIN, "At %s of the time, %s must really have gained %s%s; predicted %s.",
             share, parts_name(parts), format_factor(implied).text, range,
             format_factor(projection.speedup).text);
}
