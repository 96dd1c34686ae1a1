#include "render/text_page.h"

#include "render/histogram.h"
#include "render/markup.h"

#include <string.h>

enum {
    NARROWEST_TEXT = 12,
};

static size_t room_after(size_t width, size_t taken) {
    return width > taken + NARROWEST_TEXT ? width - taken : NARROWEST_TEXT;
}

void text_page_start_line(TextPage *page, size_t indent) {
    fprintf(page->out, "%s%*s", page->started && page->wants_blank ? "\n" : "", (int)indent, "");
    page->started = true;
    page->wants_blank = false;
}

static void write_line(TextPage *page, size_t indent, Tone tone, const char *line) {
    text_page_start_line(page, *line ? indent : 0);
    terminal_write(page->terminal, tone, line, page->out);
    fputc('\n', page->out);
}

static bool is_command(const char *text) {
    return text_starts_with(text, "benchbook ") || text_starts_with(text, "git ") ||
           text_starts_with(text, "(cd ");
}

/* The one that ends a sentence, after a colon; or NULL. */
static const char *find_command(const char *text) {
    for (const char *at = strstr(text, ": "); at; at = strstr(at + 1, ": ")) {
        if (is_command(at + 2) && !text_ends_with(at, ".")) {
            return at + 2;
        }
    }
    return NULL;
}

static void write_paragraph(TextPage *page, size_t indent, bool is_indented, Tone tone,
                            const char *text) {
    SCOPED_ARENA(scratch);
    size_t room = room_after(terminal_prose_width(page->terminal), indent);
    room = is_indented && is_command(text) ? SIZE_MAX : room;
    const char *command = terminal_width(text) > room ? find_command(text) : NULL;
    text = command ? text_copy_part(&scratch, text, (size_t)(command - 1 - text)) : text;
    StringList lines = terminal_wrap(&scratch, text, room, page->terminal->columns > 0);
    EACH (line, &lines) {
        write_line(page, indent, tone, *line);
    }
    if (command) {
        write_line(page, indent + TEXT_GAP, tone, command);
    }
}

static void write_prose(TextPage *page, size_t indent, Tone tone, const char *text) {
    if (!*text) {
        page->wants_blank = true;
        return;
    }
    SCOPED_ARENA(scratch);
    StringList paragraphs = text_split(&scratch, terminal_harmless_lines(&scratch, text), '\n');
    EACH (paragraph, &paragraphs) {
        size_t own = strspn(*paragraph, " ");
        write_paragraph(page, indent + own, own > 0, tone,
                        terminal_harmless(&scratch, *paragraph + own));
    }
}

void text_page_pair(TextPage *page, size_t indent, const char *label, size_t label_width, Tone tone,
                    const char *value) {
    SCOPED_ARENA(scratch);
    size_t columns = page->terminal->columns;
    size_t start = indent + label_width + TEXT_GAP;
    bool beside = columns == 0 || start + NARROWEST_TEXT <= columns;
    if (beside) {
        text_page_start_line(page, indent);
        terminal_write(page->terminal, TONE_FAINT, label, page->out);
    } else {
        write_prose(page, indent, TONE_FAINT, label);
        start = indent + TEXT_GAP;
    }
    size_t room = columns ? room_after(columns, start) : SIZE_MAX;
    StringList lines = terminal_wrap(&scratch, value, room, true);
    for (size_t i = 0; i < lines.count; i++) {
        size_t written = i == 0 && beside ? indent + terminal_width(label) : 0;
        write_line(page, start - written, tone, lines.items[i]);
    }
}

static void write_fields(TextPage *page, size_t indent, const Node *const *fields, size_t count) {
    SCOPED_ARENA(scratch);
    size_t label_width = 0;
    for (size_t i = 0; i < count; i++) {
        size_t width = terminal_width(terminal_harmless(&scratch, fields[i]->label));
        label_width = width > label_width ? width : label_width;
    }
    for (size_t i = 0; i < count; i++) {
        Formatted room;
        const char *value = cell_for_people(&fields[i]->cell, &room);
        if (fields[i]->caption) {
            value = text_printf(&scratch, "%s  (%s)", value, fields[i]->caption);
        }
        text_page_pair(page, indent, terminal_harmless(&scratch, fields[i]->label), label_width,
                       fields[i]->cell.tone, terminal_harmless_lines(&scratch, value));
    }
}

static void write_verbatim(TextPage *page, const char *text) {
    text_page_start_line(page, 0);
    if (!page->terminal->interactive) {
        fprintf(page->out, "%s%s", text, text_ends_with(text, "\n") ? "" : "\n");
        return;
    }
    SCOPED_ARENA(scratch);
    StringList lines = text_split(&scratch, terminal_harmless_lines(&scratch, text), '\n');
    lines.count -= text_ends_with(text, "\n");
    PatchReader reader = {0};
    EACH (line, &lines) {
        Tone tone = patch_recognise(text) ? patch_line_tone(&reader, *line) : TONE_PLAIN;
        write_line(page, 0, tone, *line);
    }
}

static void write_histogram(TextPage *page, size_t indent, const Chart *chart) {
    SCOPED_ARENA(scratch);
    size_t room = room_after(terminal_prose_width(page->terminal), indent);
    StringList lines = histogram_lines(&scratch, chart, room);
    if (chart->title && lines.count > 0) {
        write_prose(page, indent, TONE_FAINT, chart->title);
    }
    EACH (line, &lines) {
        write_line(page, indent, TONE_PLAIN, *line);
    }
}

static void write_heading(TextPage *page, size_t indent, const Node *group) {
    SCOPED_ARENA(scratch);
    const char *badge = group->cell.text;
    page->wants_blank = true;
    write_prose(page, indent, TONE_STRONG,
                badge ? text_printf(&scratch, "%s  [%s]", group->label, badge) : group->label);
}

static void write_blocks(TextPage *page, size_t indent, const Node *parent) {
    SCOPED_ARENA(scratch);
    NodeList blocks = node_blocks(&scratch, parent, AUDIENCE_TEXT);
    /* Figures stand in from the margin, even where no heading is above them. */
    size_t inset = indent > 0 ? indent : TEXT_GAP;
    NodeKind last = NODE_LINE;
    while (blocks.count > 0 && !ferror(page->out)) {
        NodeList alike = node_take_alike(&blocks);
        const Node *node = alike.items[0];
        bool figures = node->kind == NODE_TABLE || node->kind == NODE_FIELD;
        page->wants_blank |= last != NODE_LINE && (figures || last != node->kind) &&
                             (node->kind != NODE_LINE || last == NODE_GROUP);
        last = node->kind;
        if (node->kind == NODE_FIELD) {
            write_fields(page, inset, alike.items, alike.count);
        } else if (node->kind == NODE_LINE) {
            write_prose(page, indent, node->cell.tone, node->cell.text);
        } else if (node->kind == NODE_VERBATIM) {
            write_verbatim(page, node->cell.text);
        } else if (node->kind == NODE_CHART) {
            EACH (chart, &alike) {
                write_histogram(page, inset, (*chart)->chart);
            }
        } else if (node->kind == NODE_TABLE) {
            text_page_table(page, inset, node);
        } else {
            write_heading(page, indent, node);
            write_blocks(page, indent + TEXT_GAP, node);
        }
    }
}

void render_text(const Document *document, const Terminal *terminal, FILE *out) {
    write_blocks(&(TextPage){.out = out, .terminal = terminal}, 0, document->root);
}
