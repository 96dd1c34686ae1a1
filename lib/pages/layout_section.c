#include "pages/layout_section.h"

#include "analysis/as_built.h"
#include "pages/wording.h"

static void add_line(Node *page, const Comparison *comparison, const AsBuilt *built) {
    Arena *arena = doc_arena(page);
    if (built->layouts == 0) {
        return;
    }
    doc_line(page, TONE_PLAIN, "Judged over %s layout%s of each side's code in memory.%s",
             format_count((double)built->layouts).text, text_plural(built->layouts),
             isnan(built->speedup.value)
                 ? ""
                 : text_printf(arena, " As built: %s.",
                               speedup_phrase(arena, comparison->metric, built->speedup)));
}

void layout_line(Node *page, const Comparison *comparison) {
    AsBuilt built = as_built_of(comparison);
    add_line(page, comparison, &built);
}

void layout_section(Node *page, const Comparison *comparison) {
    AsBuilt built = as_built_of(comparison);
    doc_field(page, "layouts", NULL, cell_count(built.layouts > 0 ? (double)built.layouts : NAN));
    if (isnan(built.speedup.value)) {
        doc_field(page, "as_built", NULL, cell_missing());
    } else {
        estimate_fields(doc_group(page, "as_built", NULL), "speedup", built.speedup);
    }
    add_line(page, comparison, &built);
}

void layout_warn(Arena *arena, WarningList *warnings, const Comparison *comparison) {
    AsBuilt built = as_built_of(comparison);
    if (built.is_luck) {
        warnings_add(
            arena, warnings, "layout-luck",
            "as built the result is %s, but over layouts %s. The difference comes of where "
            "the code happens to lie, and any edit may undo it",
            speedup_phrase(arena, comparison->metric, built.speedup),
            speedup_phrase(arena, comparison->metric, comparison->speedup));
    }
}
