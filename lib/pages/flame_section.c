#include "pages/flame_section.h"

#include "base/buffer.h"
#include "notebook/parts.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_NAME = 300, /* in a tip; those of C++ can run to kilobytes */
    WARM_HUE = 1,
};

static const BoxLook NEUTRAL = {.tone = TONE_FAINT, .strength = 0.15};

typedef struct {
    Arena *arena;
    const Flame *flame;
    CellKind unit;
    size_t side;
    ChartLane lane;
} FlameDrawing;

static const char *amount_text(const FlameDrawing *drawing, double amount) {
    return chart_value_text(drawing->arena, drawing->unit, amount);
}

/* Neighbours differ, and a function has the same shade wherever it is. */
static double shade_of(const char *name) {
    unsigned sum = 0;
    for (; *name; name++) {
        sum = sum * 31 + (unsigned char)*name;
    }
    return 0.15 + 0.15 * (sum % 5);
}

static void describe_share(const FlameDrawing *drawing, const Frame *frame, ChartBox *box) {
    const char *share = amount_text(drawing, frame_cost(frame, 0));
    box->remark = share;
    box->tip = text_printf(drawing->arena, "%.*s: %s", LONGEST_NAME, box->label, share);
    box->look =
        frame->name ? (BoxLook){.hue = WARM_HUE, .strength = shade_of(frame->name)} : NEUTRAL;
}

static void describe_change(const FlameDrawing *drawing, const Frame *frame, ChartBox *box) {
    Arena *arena = drawing->arena;
    double change = flame_change(drawing->flame, frame);
    bool is_alone = frame->amounts[1 - drawing->side] == 0;
    box->look = NEUTRAL;
    if (change != 0) {
        box->look = (BoxLook){is_alone ? BOX_DASHED : BOX_FILLED, change < 0 ? TONE_GOOD : TONE_BAD,
                              .strength = 0.2 + 0.8 * sqrt(fabs(change) / drawing->flame->extent)};
        box->sign = change < 0 ? "▼" : "▲";
        box->remark =
            text_printf(arena, "%s%s%s", change < 0 ? "−" : "+", amount_text(drawing, fabs(change)),
                        !is_alone    ? ""
                        : change < 0 ? ", gone"
                                     : ", new");
    }
    box->tip = text_printf(arena, "%.*s: %s before, %s after (%s)", LONGEST_NAME, box->label,
                           amount_text(drawing, frame_cost(frame, 0)),
                           amount_text(drawing, frame_cost(frame, 1)),
                           box->remark ? box->remark : "no clear change");
}

static void add_frame(FlameDrawing *drawing, const Frame *frame, size_t row, double from) {
    ChartBox box = {row, from, from + frame->amounts[drawing->side]};
    if (box.to == from) {
        return;
    }
    box.label = frame->name      ? frame->name
                : frame->skipped ? text_printf(drawing->arena, "(%zu frames)", frame->skipped)
                                 : "all";
    (drawing->flame->sides[1].profile ? describe_change : describe_share)(drawing, frame, &box);
    LIST_ADD(drawing->arena, &drawing->lane.boxes, box);
    drawing->lane.rows = row < drawing->lane.rows ? drawing->lane.rows : row + 1;
    EACH (child, &frame->children) {
        add_frame(drawing, *child, row + 1, from);
        from += (*child)->amounts[drawing->side];
    }
}

static ChartLane lane_of(Arena *arena, const Flame *flame, size_t side, CellKind unit) {
    FlameDrawing drawing = {arena, flame, unit, side};
    add_frame(&drawing, flame->root, 0, 0);
    return drawing.lane;
}

static void add_notes(Node *section, const Flame *flame) {
    static const char *const readings[] = {
        [FLAME_OF_STACKS] = "Each function stands on its caller, and is as wide as its cost with "
                            "all that it calls.",
        [FLAME_OF_CALLS] =
            "The profile has callers but no stacks, so each function is drawn once, on the nearest "
            "one through which all its calls pass, bar negligible ones. A box's figure includes "
            "all that it calls, but its width leaves out the callees that it shares with others.",
        [FLAME_FLAT] = "The profile does not tell all the callers of a function, so each is as "
                       "wide as its own cost.",
    };
    SCOPED_BUFFER(notes);
    buffer_printf(&notes, "%s The order across is by name.", readings[flame->source]);
    if (flame->least > 0) {
        buffer_printf(&notes, " Boxes below %g%% of the width are left out.", 100 * flame->least);
    }
    if (flame->folds_recursion) {
        buffer_add_text(&notes, " Recursive calls are folded into the outermost.");
    }
    if (flame->is_cut) {
        buffer_printf(&notes, " Rows beyond %d are cut off.", FLAME_MOST_ROWS);
    }
    doc_line(section, TONE_FAINT, "%s", notes.data);
}

static bool has_costs(const Profile *profile) {
    return profile->functions.count > 0 && profile->functions.items[0].self > 0;
}

void flame_section(Node *section, const Profile *profile) {
    if (!doc_wants(section, AUDIENCE_HTML) || !has_costs(profile)) {
        return;
    }
    Arena *arena = doc_arena(section);
    Flame flame = flame_build(arena, (FlameSide){profile, 1}, (FlameSide){0});
    Chart chart = {CHART_FLAME, "Flame graph", .extent = flame.extent};
    LIST_ADD(arena, &chart.lanes, lane_of(arena, &flame, 0, CELL_FRACTION));
    doc_chart(section, &chart);
    add_notes(section, &flame);
}

void flame_change_section(Node *section, FlameSide before, FlameSide after, CellKind unit) {
    const ChartKey keys[] = {
        {{.tone = TONE_GOOD, .strength = 0.7}, "▼ less after"},
        {{.tone = TONE_BAD, .strength = 0.7}, "▲ more after"},
        {{BOX_DASHED, TONE_FAINT}, "gone, or new"},
        {NEUTRAL, "no clear change"},
    };
    if (!doc_wants(section, AUDIENCE_HTML) || !has_costs(before.profile) ||
        !has_costs(after.profile) || !(before.whole > 0 && after.whole > 0)) {
        return;
    }
    Arena *arena = doc_arena(section);
    Flame flame = flame_build(arena, before, after);
    Chart chart = {CHART_FLAME, "Flame graphs on one scale, coloured by change",
                   .extent = flame.extent};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        LIST_ADD(arena, &chart.keys, keys[i]);
    }
    for (size_t side = 0; side < 2; side++) {
        ChartLane lane = lane_of(arena, &flame, side, unit);
        lane.title =
            text_printf(arena, "%s: %s%s%s", side == 0 ? "Before" : "After",
                        chart_value_text(arena, unit, flame.sides[side].whole),
                        unit == CELL_DURATION ? " of " : " ", profile_metric_words(after.profile));
        LIST_ADD(arena, &chart.lanes, lane);
    }
    doc_chart(section, &chart);
    add_notes(section, &flame);
}
