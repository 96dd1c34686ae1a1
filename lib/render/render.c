#include "render/render.h"

#include "render/node.h"

const char *const format_names[FORMAT_COUNT] = {"text", "markdown", "json", "csv", "html"};

void render_document(const Node *page, const Terminal *terminal, FILE *out) {
    const Document *document = page->document;
    switch (document->format) {
    case FORMAT_MARKDOWN:
        render_markdown(document, out);
        break;
    case FORMAT_JSON:
        render_json(document, out);
        break;
    case FORMAT_CSV:
        render_csv(document, terminal, out);
        break;
    case FORMAT_HTML:
        render_html(document, out);
        break;
    default:
        render_text(document, terminal, out);
    }
}

void render_warnings(const Node *page, const Terminal *terminal, FILE *out) {
    EACH (warning, &page->document->warnings) {
        SCOPED_ARENA(scratch);
        const char *text = text_printf(&scratch, "%s [%s]", warning->message, warning->code);
        terminal_remark(terminal, TONE_DOUBTFUL, "warning:", text, out);
    }
}
