#include "pages/growth.h"

#include "analysis/scans.h"
#include "base/buffer.h"

enum {
    MOST_CHARTS = 6,
    MOST_SENTENCES = 20,
    CURVE_POINTS = 40,
};

static const char *exponent_text(Arena *arena, Estimate exponent) {
    if (isnan(exponent.low) || isnan(exponent.high)) {
        return "the exponent has no bound";
    }
    return text_printf(arena, "exponent %.2f (%.2f to %.2f)", exponent.value, exponent.low,
                       exponent.high);
}

static const char *finding(Arena *arena, const Growth *growth) {
    const char *exponent = exponent_text(arena, growth->exponent);
    if (growth->trend == TREND_UNCLEAR) {
        return "the data cannot tell. The sizes are too close, or the times follow no one curve.";
    }
    if (growth->trend == TREND_FLAT) {
        return text_printf(arena, "no growth seen, %s. It is constant, or start-up hides it.",
                           exponent);
    }
    if (growth->trend == TREND_FALLING) {
        return text_printf(arena, "the time falls, %s, towards %s.", exponent,
                           format_duration(growth->startup).text);
    }
    StringList orders = plausible_orders(arena, growth);
    const char *rivals = strings_join(arena, &orders, ", ");
    if (!has_nearest_order(growth)) {
        return text_printf(arena, "it grows, but the data cannot tell how; %s%s%s.", exponent,
                           orders.count > 1 ? ". These all fit: " : "",
                           orders.count > 1 ? rivals : "");
    }
    SCOPED_BUFFER(text);
    buffer_printf(&text, "nearest to %s, %s", order_names[growth->nearest], exponent);
    if (growth->startup > 0) {
        buffer_printf(&text, ", after %s of start-up", format_duration(growth->startup).text);
    }
    buffer_add_char(&text, '.');
    if (orders.count > 1) {
        buffer_printf(&text, " The data cannot tell %s from %s; a wider range of sizes would.",
                      orders.items[0], orders.items[1]);
    }
    return buffer_copy(arena, &text);
}

static void draw(Node *section, const char *title, const SizeScan *scan) {
    const Growth *growth = &scan->growth;
    Arena *arena = doc_arena(section);
    ChartSeries measured = {"median", SERIES_POINTS};
    double smallest = INFINITY;
    EACH (point, &scan->points) {
        LIST_ADD(arena, &measured.points, (ChartPoint){point->size, point->time, NAN, NAN});
        smallest = fmin(smallest, point->size);
    }
    Chart chart = {CHART_PLOT, title,
                   .x = {scan->parameter ? scan->parameter : "input size",
                         scan->parameter ? CELL_NUMBER : CELL_SIZE, true},
                   .y = {"time", CELL_DURATION, true}};
    LIST_ADD(arena, &chart.series, measured);
    if (growth->trend != TREND_UNCLEAR) {
        ChartSeries curve = {"fitted curve", SERIES_LINE, TONE_FAINT};
        for (int i = 0; i <= CURVE_POINTS; i++) {
            double size = smallest * pow(growth->largest / smallest, (double)i / CURVE_POINTS);
            LIST_ADD(arena, &curve.points,
                     (ChartPoint){size, growth_time_at(growth, size), NAN, NAN});
        }
        LIST_ADD(arena, &chart.series, curve);
    }
    doc_chart(section, &chart);
}

static void write_fields(Node *object, const SizeScan *scan) {
    const Growth *growth = &scan->growth;
    static const char *const trends[] = {"unclear", "flat", "rising", "falling"};
    StringList orders = plausible_orders(doc_arena(object), growth);
    doc_field(object, "parameter", NULL, cell_text(scan->parameter));
    doc_field(object, "fixed", NULL, cell_text(*scan->fixed ? scan->fixed : NULL));
    doc_field(object, "trend", NULL, cell_text(trends[growth->trend]));
    doc_field(object, "exponent", NULL, cell_number(growth->exponent.value));
    doc_field(object, "low", NULL, cell_number(growth->exponent.low));
    doc_field(object, "high", NULL, cell_number(growth->exponent.high));
    doc_field(object, "startup_ns", NULL,
              cell_duration(growth->trend == TREND_FLAT ? NAN : growth->startup));
    doc_field(object, "nearest", NULL,
              cell_text(has_nearest_order(growth) ? order_names[growth->nearest] : NULL));
    doc_texts(object, "plausible", &orders);
}

void growth_section(Node *page, const Run *run, bool with_unrelated) {
    Arena *arena = doc_arena(page);
    SizeScanList scans = scans_fit(arena, run);
    size_t shown = 0;
    EACH (scan, &scans) {
        shown += with_unrelated || !scan->may_be_unrelated;
    }
    Node *section = shown > 0 ? doc_group(page, NULL, "Growth") : page;
    Node *list = doc_list(section, "growth");
    size_t written = 0;
    EACH (scan, &scans) {
        write_fields(doc_group(list, NULL, NULL), scan);
        if (!with_unrelated && scan->may_be_unrelated) {
            continue;
        }
        const char *title = text_printf(arena, "Time against %s%s%s",
                                        scan->parameter ? scan->parameter : "input size",
                                        *scan->fixed ? ", with " : "", scan->fixed);
        if (written < MOST_SENTENCES) {
            doc_line(section, TONE_PLAIN, "%s: %s", title, finding(arena, &scan->growth));
        }
        if (written++ < MOST_CHARTS && doc_wants(section, AUDIENCE_HTML)) {
            draw(section, title, scan);
        }
    }
    if (written > MOST_SENTENCES) {
        doc_line(section, TONE_FAINT, "--json has the other %zu.", written - MOST_SENTENCES);
    }
}
