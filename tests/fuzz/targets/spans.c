/* The spans that a program reports, and the page and the trace that are made of them. */
#include "tests/fuzz/fuzz.h"

#include "import/spans.h"
#include "pages/timeline_section.h"
#include "pages/trace_page.h"
#include "render/render.h"

static void render_away(const Node *page) {
    FILE *out = fopen("/dev/null", "w");
    CHECK(out);
    render_document(page, &(Terminal){0}, out);
    fclose(out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED_ARENA(arena);
    SCOPED_SOURCE(source);
    source = fuzz_source(data, size);
    Profile *profile = NULL;
    WarningList warnings = {0};
    Error error;
    if (!source || spans_read(&arena, source, "spans", &profile, &warnings, &error) < 0) {
        return 0;
    }
    double start_ns = 0;
    EACH (span, &profile->spans) {
        CHECK(*span->name && span->process >= 1 && span->process <= span->thread);
        CHECK(span->start_ns >= start_ns && span->duration_ns >= 0 && !(span->waited_ns < 0));
        start_ns = span->start_ns;
    }
    Node *page = doc_new(&arena, "", FORMAT_HTML);
    timeline_section(page, profile, 10);
    render_away(page);
    page = doc_new(&arena, "", FORMAT_JSON);
    trace_page(page, NULL, &(ProfileList){&profile, 1});
    render_away(page);
    return 0;
}
