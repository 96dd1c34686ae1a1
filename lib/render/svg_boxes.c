/* Flame graphs and timelines. Their labels are in a fixed-width font and are fitted to more widths
 * than those of other charts, since each letter that fits a box counts. */
#include "render/markup.h"
#include "render/svg.h"

#include <math.h>
#include <string.h>

enum {
    ROW_HEIGHT = 18,
    TITLE_HEIGHT = 22,
    PADDING = 3,
    FEWEST_LETTERS = 4,
    LONGEST_ROW_NAME = 16,
};

/* The narrowest figure of each of .fit0 to .fit4 in page.css. */
static const double fit_widths[] = {264, 340, 480, 700, 920};
static const double letter_width = 6.7;
/* In percent. An outline would swallow a sliver, and a narrower box could not be seen. */
static const double widest_sliver = 0.5;
static const double narrowest_box = 0.08;

static void write_shape(const BoxLook *look, double x, double width, double y, double height,
                        const char *tip, FILE *out) {
    static const char *const styles[] = {"", " outlined", " dashed"};
    const char *colour = look->tone == TONE_PLAIN ? svg_hue(look->hue) : markup_class(look->tone);
    if (look->style == BOX_DOTTED) {
        fprintf(out, "<line class=\"dotted %s\" x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%g\" y2=\"%g\">",
                colour, x, x + width, y + height / 2, y + height / 2);
        svg_write_tip(tip, out);
        fputs("</line>", out);
        return;
    }
    bool is_sliver = width < widest_sliver && !look->flagged;
    fprintf(out,
            "<rect class=\"box %s%s%s\" x=\"%.2f%%\" y=\"%g\" width=\"%.2f%%\" height=\"%g\" "
            "fill-opacity=\"%.2f\">",
            colour, is_sliver ? " sliver" : styles[look->style], look->flagged ? " flagged" : "", x,
            y, width, height, look->style == BOX_HOLLOW ? 0.15 : 0.15 + 0.4 * look->strength);
    svg_write_tip(tip, out);
    fputs("</rect>", out);
    if (look->flagged) {
        fprintf(out, "<svg x=\"%.2f%%\" y=\"%g\"><path class=\"flag\" d=\"M-5-5h10L0 2z\"/></svg>",
                x + width / 2, y);
    }
}

static void write_keys(const Chart *chart, FILE *out) {
    fputs("<div class=\"legend\">", out);
    EACH (key, &chart->keys) {
        fputs("<span><svg width=\"20\" height=\"11\">", out);
        write_shape(&key->look, 0, 100, 0, 11, NULL, out);
        fputs("</svg>", out);
        markup_write(key->meaning, out);
        fputs("</span>", out);
    }
    fputs("</div>\n", out);
}

static double lane_height(const ChartLane *lane) {
    return (lane->title ? TITLE_HEIGHT : 0) + (double)lane->rows * ROW_HEIGHT + PADDING;
}

static double row_top(const Canvas *canvas, const ChartLane *lane, double top, size_t row) {
    size_t above = canvas->chart->kind == CHART_FLAME ? lane->rows - 1 - row : row;
    return top + (lane->title ? TITLE_HEIGHT : 0) + (double)above * ROW_HEIGHT;
}

/* Where the telling part of a function's name starts: past its scopes, and past the prefixes that
 * the C library's have in common. */
static const char *telling_part(const char *name) {
    const char *part = name;
    int depth = 0;
    for (const char *at = name; *at && (depth > 0 || *at != '(' || at == name); at++) {
        depth += (*at == '<') - (*at == '>');
        part = depth == 0 && text_starts_with(at, "::") ? at + 2 : part;
    }
    part = text_starts_with(part, "__GI_") ? part + strlen("__GI_") : part;
    part += strspn(part, "_");
    return *part ? part : name;
}

/* NULL when nothing fits. */
static const char *fit_label(Arena *arena, const ChartBox *box, double pixels) {
    size_t room = (size_t)fmax((pixels - 2 * PADDING) / letter_width, 0);
    const char *sign = box->sign ? box->sign : "";
    const char *label = box->label ? terminal_harmless(arena, box->label) : "";
    if (room < terminal_width(sign)) {
        return NULL;
    }
    room -= terminal_width(sign);
    size_t width = terminal_width(label);
    if (box->remark) {
        const char *remark = text_printf(arena, "%s%s", *label ? " " : "", box->remark);
        if (width + terminal_width(remark) <= room) {
            return text_printf(arena, "%s%s%s", sign, label, remark);
        }
    }
    if (!*label || (width > room && room < FEWEST_LETTERS)) {
        return box->sign;
    }
    if (width > room && telling_part(label) != label) {
        label = text_printf(arena, "…%s", telling_part(label));
    }
    return text_printf(arena, "%s%s", sign, terminal_cut(arena, label, room));
}

static void write_labels(const Canvas *canvas, const ChartLane *lane, double top, size_t fit) {
    SCOPED_ARENA(scratch);
    double across = fit_widths[fit] - canvas->left - canvas->right;
    FILE *out = canvas->out;
    fprintf(out, "<g class=\"fit%zu\" transform=\"translate(%d)\">", fit, PADDING);
    EACH (box, &lane->boxes) {
        const char *label =
            fit_label(&scratch, box, across * (box->to - box->from) / canvas->x.high);
        if (label) {
            fprintf(out, "<text x=\"%.2f%%\" y=\"%.0f\">", canvas_percent(canvas, box->from),
                    row_top(canvas, lane, top, box->row) + 12);
            markup_write(label, out);
            fputs("</text>", out);
        }
    }
    fputs("</g>\n", out);
}

static void write_name(const Canvas *canvas, const char *class, double y, const char *name,
                       size_t letters) {
    SCOPED_ARENA(scratch);
    const char *shown = terminal_cut(&scratch, terminal_harmless(&scratch, name), letters);
    fprintf(canvas->out, "<text class=\"%s\" x=\"%.0f\" y=\"%.0f\">", class, 0 - canvas->left, y);
    svg_write_tip(text_equal(shown, name) ? NULL : name, canvas->out);
    markup_write(shown, canvas->out);
    fputs("</text>", canvas->out);
}

static void write_lane(const Canvas *canvas, const ChartLane *lane, double top) {
    if (lane->title) {
        write_name(canvas, "title", top + TITLE_HEIGHT - 6, lane->title,
                   (size_t)(fit_widths[0] / letter_width));
    }
    for (size_t row = 0; row < lane->row_names.count; row++) {
        write_name(canvas, "row", row_top(canvas, lane, top, row) + 12, lane->row_names.items[row],
                   LONGEST_ROW_NAME);
    }
    double height = ROW_HEIGHT - (canvas->chart->kind == CHART_FLAME ? 1 : 3);
    EACH (box, &lane->boxes) {
        double x = canvas_percent(canvas, box->from);
        double y = row_top(canvas, lane, top, box->row) + (ROW_HEIGHT - 1 - height) / 2;
        write_shape(&box->look, x, fmax(canvas_percent(canvas, box->to) - x, narrowest_box), y,
                    height, box->tip, canvas->out);
        fputc('\n', canvas->out);
    }
    for (size_t fit = 0; fit < COUNT_OF(fit_widths); fit++) {
        write_labels(canvas, lane, top, fit);
    }
}

void svg_write_boxes(const Chart *chart, FILE *out) {
    SCOPED_ARENA(scratch);
    Canvas canvas = {chart, out, .x = {chart->x.unit, .high = chart->extent}};
    if (!(chart->extent > 0) || !scale_can_show(&canvas.x, chart->extent)) {
        return;
    }
    EACH (lane, &chart->lanes) {
        canvas.height += lane_height(lane);
        EACH (name, &lane->row_names) {
            double letters = (double)terminal_width(terminal_harmless(&scratch, *name));
            canvas.left =
                fmax(canvas.left, ceil((fmin(letters, LONGEST_ROW_NAME) + 1) * letter_width));
        }
    }
    figure_open(&canvas);
    write_keys(chart, out);
    canvas_open(&canvas);
    fputs("<g class=\"boxes\">", out);
    double top = 0;
    EACH (lane, &chart->lanes) {
        write_lane(&canvas, lane, top);
        top += lane_height(lane);
    }
    fputs("</g>", out);
    canvas_close(&canvas);
    figure_close(&canvas);
}
