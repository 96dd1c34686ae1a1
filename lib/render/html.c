/* One page that needs no other file and no script. */
#include "base/buffer.h"
#include "render/markup.h"
#include "render/svg.h"

#include <string.h>

enum {
    WIDEST_QUARTER = 13, /* in characters */
    WIDEST_HALF = 22,
    WIDEST_UNBROKEN = 38,
    WIDEST_ON_PHONE = 44,
    LONGEST_LARGE_TILE = 13,
};

static const char style[] =
#include "page_css.inc"
    ;

static void write_element(const char *name, const char *class, const char *text, FILE *out) {
    fprintf(out, *class ? "<%s class=\"%s\">" : "<%s%s>", name, class);
    markup_write(text, out);
    fprintf(out, "</%s>", name);
}

static void write_toned(const char *name, const char *class, Tone tone, const char *text,
                        FILE *out) {
    SCOPED_BUFFER(classes);
    buffer_printf(&classes, "%s%s%s", class, *class && tone != TONE_PLAIN ? " " : "",
                  markup_class(tone));
    write_element(name, buffer_text(&classes), text, out);
}

static void write_fields(const NodeList *fields, FILE *out) {
    bool tiles = fields->items[0]->tile;
    fputs(tiles ? "<dl class=\"tiles\">\n" : "<dl>\n", out);
    EACH (item, fields) {
        const Node *field = *item;
        Formatted room;
        const char *value = cell_for_people(&field->cell, &room);
        bool is_long = tiles && strlen(value) > LONGEST_LARGE_TILE;
        fputs(tiles ? "<div>" : "", out);
        write_element("dt", "", field->label, out);
        write_toned("dd", is_long ? "long" : "", field->cell.tone, value, out);
        if (field->caption) {
            write_element("dd", "", field->caption, out);
        }
        fputs(tiles ? "</div>\n" : "\n", out);
    }
    fputs("</dl>\n", out);
}

/* On a phone, the rows of a wide table flow over several lines. Each cell then takes a quarter of a
 * line, a half or the whole, and so does its heading. */
static const char *column_class(const ShownColumn *column) {
    if (column->right_aligned) {
        return column->width > WIDEST_QUARTER ? "right half" : "right";
    }
    return column->width > WIDEST_UNBROKEN  ? "whole long"
           : column->width > WIDEST_HALF    ? "whole"
           : column->width > WIDEST_QUARTER ? "half"
                                            : "";
}

static void write_table(const Node *table, FILE *out) {
    SCOPED_ARENA(scratch);
    ShownColumns columns = table_shown_columns(&scratch, table);
    size_t width = 0;
    EACH (column, &columns) {
        width += column->width + 2;
    }
    fprintf(out, "<div class=\"table%s\"><table>\n<thead><tr>",
            width > WIDEST_ON_PHONE ? " flows" : "");
    EACH (column, &columns) {
        write_element("th", column_class(column), column->label, out);
    }
    fputs("</tr></thead>\n<tbody>\n", out);
    Cell *room = NEW_ARRAY(&scratch, Cell, table->table->column_count);
    for (size_t row = 0; row < table_row_count(table) && !ferror(out); row++) {
        if (table_row_is_for(table, row, AUDIENCE_HTML)) {
            const Cell *cells = table_row(table, row, room);
            fputs("<tr>", out);
            EACH (column, &columns) {
                Formatted figure;
                const Cell *cell = &cells[column->index];
                write_toned("td", column_class(column), cell->tone, cell_for_people(cell, &figure),
                            out);
            }
            fputs("</tr>\n", out);
        }
    }
    fputs("</tbody></table></div>\n", out);
}

static void write_verbatim(const char *text, FILE *out) {
    SCOPED_ARENA(scratch);
    PatchReader reader = {0};
    bool patch = patch_recognise(text);
    fputs("<pre><code>", out);
    while (*text) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        const char *line = text_copy_part(&scratch, text, length);
        Tone tone = patch ? patch_line_tone(&reader, line) : TONE_PLAIN;
        if (tone == TONE_PLAIN) {
            markup_write(line, out);
        } else {
            write_element("span", markup_class(tone), line, out);
        }
        text += length;
    }
    fputs("</code></pre>\n", out);
}

static void write_blocks(NodeList blocks, size_t depth, FILE *out);

static void write_section(const Node *group, size_t depth, FILE *out) {
    SCOPED_ARENA(scratch);
    const Cell *badge = &group->cell;
    const char *element = group->folded ? "details" : "section";
    const char *heading =
        group->folded ? "summary" : text_printf(&scratch, "h%d", markup_heading_level(depth));
    fprintf(out, "<%s%s><%s>", element, badge->text ? " class=\"card\"" : "", heading);
    markup_write(group->label, out);
    if (badge->text) {
        fputc(' ', out);
        write_toned("span", "badge", badge->tone, badge->text, out);
    }
    fprintf(out, "</%s>\n", heading);
    write_blocks(node_blocks(&scratch, group, AUDIENCE_HTML), depth + 1, out);
    fprintf(out, "</%s>\n", element);
}

static void (*const chart_writers[])(const Chart *, FILE *) = {
    [CHART_HISTOGRAM] = svg_write_histogram, [CHART_PLOT] = svg_write_plot,
    [CHART_INTERVALS] = svg_write_intervals, [CHART_FLAME] = svg_write_boxes,
    [CHART_TIMELINE] = svg_write_boxes,
};

static void write_blocks(NodeList blocks, size_t depth, FILE *out) {
    while (blocks.count > 0) {
        NodeList alike = node_take_alike(&blocks);
        const Node *node = alike.items[0];
        if (node->kind == NODE_FIELD) {
            write_fields(&alike, out);
        } else if (node->kind == NODE_CHART) {
            fputs("<div class=\"charts\">\n", out);
            EACH (chart, &alike) {
                chart_writers[(*chart)->chart->kind]((*chart)->chart, out);
            }
            fputs("</div>\n", out);
        } else if (node->kind == NODE_VERBATIM) {
            write_verbatim(node->cell.text, out);
        } else if (node->kind == NODE_TABLE) {
            write_table(node, out);
        } else if (node->kind == NODE_GROUP) {
            write_section(node, depth, out);
        } else if (!text_is_empty(node->cell.text)) {
            write_element("p", markup_class(node->cell.tone), node->cell.text, out);
            fputc('\n', out);
        }
    }
}

static void write_head(const Document *document, FILE *out) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" "
          "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          out);
    write_element("title", "", document->title, out);
    fprintf(out, "\n<style>\n%s</style>\n</head>\n", style);
}

void render_html(const Document *document, FILE *out) {
    SCOPED_ARENA(scratch);
    write_head(document, out);
    fputs("<body>\n<header>", out);
    fputs(document->shows_title ? "<p>benchbook</p>" : "", out);
    write_element("h1", "", document->title, out);
    fputs("</header>\n<main>\n", out);
    NodeList blocks = node_blocks(&scratch, document->root, AUDIENCE_HTML);
    write_blocks(node_take(&blocks, markup_opening(&blocks)), 0, out);
    for (size_t i = 0; i < document->warnings.count && !document->words_its_warnings; i++) {
        const DocWarning *warning = &document->warnings.items[i];
        fputs("<aside><strong class=\"doubtful\">Warning:</strong> ", out);
        markup_write(warning->message, out);
        fputc(' ', out);
        write_element("code", "faint", warning->code, out);
        fputs("</aside>\n", out);
    }
    write_blocks(blocks, 0, out);
    fputs("</main>\n<footer>Made with benchbook " BENCHBOOK_VERSION "</footer>\n</body>\n</html>\n",
          out);
}
