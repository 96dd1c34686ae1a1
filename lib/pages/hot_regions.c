#include "pages/hot_regions.h"

#include "analysis/shares.h"
#include "pages/amdahl_page.h"
#include "pages/part_sections.h"

enum {
    MOST_ROWS = 5
};

static PartList largest_regions(Arena *arena, const Run *run) {
    Shares shares = shares_collect(arena, run, &(ProfileList){0}, NULL);
    PartList parts = {0};
    for (size_t i = 0; i < shares.all.count && parts.count < MOST_ROWS; i++) {
        Share *region = &shares.all.items[i];
        Part part = {region->name, .speedup = NAN};
        double most = shares_fill_part(&shares, &(ShareList){&region, 1}, &part);
        /* Threads side by side can add up to more than the whole, where the law does not hold. */
        if (most > 0 && most < 1) {
            LIST_ADD(arena, &parts, part);
        }
    }
    return parts;
}

void hot_regions_section(Node *page, const Run *run, double goal) {
    static const Column columns[] = {{NULL, "region"},
                                     {NULL, "share of time"},
                                     {NULL, "most gain"},
                                     {NULL, "goal needs", .optional = true}};
    Arena *arena = doc_arena(page);
    PartList regions = doc_wants(page, AUDIENCE_HTML) ? largest_regions(arena, run) : (PartList){0};
    if (regions.count == 0) {
        return;
    }
    Node *section = doc_group(page, NULL, "Hot spots");
    doc_line(section, TONE_PLAIN, "Shares of the wall time of %s, from its stopwatch regions%s.",
             format_id('r', run->id).text, run->cases.count > 1 ? "; the mean over its cases" : "");
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    EACH (region, &regions) {
        Projection alone = part_project(arena, region, NULL);
        doc_row(table, (Cell[]){cell_text(region->name), cell_fraction(region->fraction),
                                cell_factor(alone.limit),
                                cell_factor(amdahl_cases_speedup(&alone.law, goal))});
    }
    amdahl_parts_chart(section, &regions, goal);
}
