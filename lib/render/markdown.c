/* GitHub's flavour of Markdown. Every block ends in a blank line. */
#include "render/histogram.h"
#include "render/markup.h"

#include <ctype.h>
#include <string.h>

enum {
    HISTOGRAM_WIDTH = 72,
    SHORTEST_FENCE = 3,
};

static bool is_markup(const char *text, const char *at) {
    if (*at == '_') {
        return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    }
    return strchr("\\`*[]|~$#", *at) != NULL;
}

/* The character that would make a list or a rule of a paragraph, or NULL. */
static const char *block_marker(const char *text) {
    if (*text && strchr("-+=", *text)) {
        return text;
    }
    const char *after = text + strspn(text, "0123456789");
    bool numbered = after > text && (*after == '.' || *after == ')');
    return numbered && (after[1] == ' ' || after[1] == '\0') ? after : NULL;
}

static void write_text(const char *text, Tone tone, bool starts_block, FILE *out) {
    SCOPED_ARENA(scratch);
    text = text_trim(&scratch, terminal_harmless_lines(&scratch, text));
    const char *emphasis = tone == TONE_STRONG && *text ? "**" : "";
    const char *marker = starts_block ? block_marker(text) : NULL;
    fputs(emphasis, out);
    for (const char *at = text; *at; at++) {
        if (*at == '\n') {
            fputs("<br>", out);
        } else if (strchr("<>&", *at)) {
            markup_write((char[]){*at, '\0'}, out);
        } else {
            fprintf(out, "%s%c", at == marker || is_markup(text, at) ? "\\" : "", *at);
        }
    }
    fputs(emphasis, out);
}

static void write_cell(const Cell *cell, FILE *out) {
    Formatted room;
    write_text(cell_for_people(cell, &room), cell->tone, false, out);
}

static void write_paragraph(const char *text, Tone tone, FILE *out) {
    if (!text_is_empty(text)) {
        write_text(text, tone, true, out);
        fputs("\n\n", out);
    }
}

static void write_field(const Node *field, FILE *out) {
    fputs("- ", out);
    write_text(field->label, TONE_STRONG, true, out);
    fputs(*field->label ? ": " : "", out);
    write_cell(&field->cell, out);
    if (field->caption) {
        fputs(" (", out);
        write_text(field->caption, TONE_PLAIN, false, out);
        fputc(')', out);
    }
    fputc('\n', out);
}

static void write_table(const Node *table, FILE *out) {
    SCOPED_ARENA(scratch);
    ShownColumns columns = table_shown_columns(&scratch, table);
    EACH (column, &columns) {
        fputs("| ", out);
        write_text(column->label, TONE_PLAIN, false, out);
        fputc(' ', out);
    }
    fputs("|\n", out);
    EACH (column, &columns) {
        fputs(column->right_aligned ? "|---:" : "|:---", out);
    }
    fputs("|\n", out);
    Cell *room = NEW_ARRAY(&scratch, Cell, table->table->column_count);
    for (size_t row = 0; row < table_row_count(table) && !ferror(out); row++) {
        if (!table_row_is_for(table, row, AUDIENCE_MARKDOWN)) {
            continue;
        }
        const Cell *cells = table_row(table, row, room);
        EACH (column, &columns) {
            fputs("| ", out);
            write_cell(&cells[column->index], out);
            fputc(' ', out);
        }
        fputs("|\n", out);
    }
    fputc('\n', out);
}

static void write_fenced(const char *text, FILE *out) {
    SCOPED_ARENA(scratch);
    size_t length = SHORTEST_FENCE;
    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`')) {
        length = strspn(at, "`") >= length ? strspn(at, "`") + 1 : length;
    }
    const char *fence = memset(NEW_ARRAY(&scratch, char, length + 1), '`', length);
    fprintf(out, "%s%s\n%s%s%s\n\n", fence, patch_recognise(text) ? "diff" : "text",
            terminal_harmless_lines(&scratch, text), text_ends_with(text, "\n") ? "" : "\n", fence);
}

static void write_histogram(const Chart *chart, FILE *out) {
    SCOPED_ARENA(scratch);
    StringList lines = histogram_lines(&scratch, chart, HISTOGRAM_WIDTH);
    if (lines.count > 0) {
        write_paragraph(chart->title, TONE_PLAIN, out);
        write_fenced(strings_join(&scratch, &lines, "\n"), out);
    }
}

static void write_blocks(const NodeList *blocks, size_t depth, FILE *out);

static void write_section(const Node *group, size_t depth, FILE *out) {
    SCOPED_ARENA(scratch);
    const char *title = group->cell.text
                            ? text_printf(&scratch, "%s (%s)", group->label, group->cell.text)
                            : group->label;
    title = terminal_harmless(&scratch, title);
    if (group->folded) {
        fputs("<details><summary>", out);
        markup_write(title, out);
        fputs("</summary>\n\n", out);
    } else {
        fprintf(out, "%.*s ", markup_heading_level(depth), "######");
        write_text(title, TONE_PLAIN, false, out);
        fputs("\n\n", out);
    }
    NodeList blocks = node_blocks(&scratch, group, AUDIENCE_MARKDOWN);
    write_blocks(&blocks, depth + 1, out);
    fputs(group->folded ? "</details>\n\n" : "", out);
}

static void write_blocks(const NodeList *blocks, size_t depth, FILE *out) {
    for (size_t i = 0; i < blocks->count; i++) {
        const Node *node = blocks->items[i];
        if (node->kind == NODE_FIELD) {
            write_field(node, out);
            bool last = i + 1 == blocks->count || blocks->items[i + 1]->kind != NODE_FIELD;
            fputs(last ? "\n" : "", out);
        } else if (node->kind == NODE_LINE) {
            write_paragraph(node->cell.text, node->cell.tone, out);
        } else if (node->kind == NODE_VERBATIM) {
            write_fenced(node->cell.text, out);
        } else if (node->kind == NODE_CHART) {
            write_histogram(node->chart, out);
        } else if (node->kind == NODE_TABLE) {
            write_table(node, out);
        } else {
            write_section(node, depth, out);
        }
    }
}

void render_markdown(const Document *document, FILE *out) {
    SCOPED_ARENA(scratch);
    if (document->shows_title) {
        fputs("# ", out);
        write_paragraph(terminal_harmless(&scratch, document->title), TONE_PLAIN, out);
    }
    NodeList blocks = node_blocks(&scratch, document->root, AUDIENCE_MARKDOWN);
    NodeList opening = node_take(&blocks, markup_opening(&blocks));
    write_blocks(&opening, 0, out);
    for (size_t i = 0; i < document->warnings.count && !document->words_its_warnings; i++) {
        const DocWarning *warning = &document->warnings.items[i];
        fputs("> **Warning** (", out);
        write_text(warning->code, TONE_PLAIN, false, out);
        fputs("): ", out);
        write_paragraph(warning->message, TONE_PLAIN, out);
    }
    write_blocks(&blocks, 0, out);
}
