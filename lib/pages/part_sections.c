#include "pages/part_sections.h"

#include "analysis/projection.h"
#include "stats/amdahl.h"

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
        doc_row(table, (Cell[]){cell_text(part->name), cell_fraction(part->fraction),
                                cell_speedup(part->speedup),
                                cell_speedup(amdahl_overall(part->fraction, part->speedup)),
                                cell_text(part->source)});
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

void parts_implied_section(Node *page, const PartList *parts, Estimate overall) {
    if (parts->count == 0 || isnan(overall.value)) {
        return;
    }
    Arena *arena = doc_arena(page);
    double fraction = parts_fraction(parts);
    double limit = amdahl_limit(fraction);
    double implied = amdahl_speedup(fraction, overall.value);
    double least = amdahl_speedup(fraction, overall.low);
    double most = amdahl_speedup(fraction, overall.high);
    doc_field(page, "implied.fraction", NULL, cell_fraction(fraction));
    doc_field(page, "implied.limit", NULL, cell_factor(limit));
    doc_field(page, "implied.speedup", NULL, cell_speedup(implied));
    doc_field(page, "implied.low", NULL, cell_factor(least));
    doc_field(page, "implied.high", NULL, cell_factor(most));
    if (overall.low > limit) {
        doc_warn(page, "too-good",
                 "%s is beyond the %s that Amdahl's law allows for %s of the time: "
                 "the share was larger, something else changed, or work is skipped",
                 format_speedup(overall.value).text, format_factor(limit).text,
                 format_percent(fraction).text);
    }
    if (isnan(implied)) {
        doc_line(page, TONE_DOUBTFUL, "Even at no cost, %s (%s of the time) would give only %s.",
                 parts_name(parts), format_percent(fraction).text, format_factor(limit).text);
        return;
    }
    const char *range = "";
    if (!isnan(least)) {
        range = isnan(most) ? text_printf(arena, " (at least %s)", format_factor(least).text)
                            : text_printf(arena, " (%s)", format_interval(least, most).text);
    }
    doc_line(page, TONE_PLAIN, "At %s of the time, %s must really have gained %s%s; predicted %s.",
             format_percent(fraction).text, parts_name(parts), format_factor(implied).text, range,
             format_factor(parts_speedup(parts)).text);
}
