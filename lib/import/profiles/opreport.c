/* OProfile's symbol summary, `opreport -l`. Of several events side by side, the first.
 * - The heading names the columns: [vma,] figures, [linenr info,] [image name,] [app name,] symbol.
 * - A column that is too wide pushes the rest along, so they are told apart by their blanks. Those
 *   that hold blanks end in a bracket: "(no location information)", "anon (tgid:1 range:...)".
 * - A small percentage is written as "6.8e-04". With --details, indented rows follow each symbol.
 * - With --threshold the rows do not add up to 100%, which looks just like a cut. */
#include "import/profiles/formats.h"

#include "base/quantity.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

typedef struct {
    Tally *tally;
    bool in_table;
    bool has_event;
    size_t indent;
    bool has_address;
    size_t figures;
    size_t percent_column;
    size_t places; /* the columns between the figures and the symbol */
    double samples;
    double percent;
} SymbolSummary;

static bool is_heading(const char *line) {
    return (starts_with_words(line, "samples") || starts_with_words(line, "vma samples")) &&
           strchr(line, '%') && strstr(line, "symbol name");
}

static bool is_image_heading(const char *line) {
    return starts_with_words(line, "samples| %|");
}

static bool recognises(const StringList *head) {
    return any_line(head, is_heading) || any_line(head, is_image_heading);
}

static void read_event(SymbolSummary *reader, const char *text) {
    char *event = text_copy_part(reader->tally->arena, text, strcspn(text, " "));
    bool counts_cycles =
        strcasestr(event, "CLK_UNHALTED") ||
        text_is_one_of(event, WORDS("CPU_CYCLES", "CYCLES", "GLOBAL_POWER_EVENTS", "PM_RUN_CYC"));
    reader->tally->metric = counts_cycles ? "cycles" : event;
    reader->has_event = true;
}

static void read_heading(SymbolSummary *reader, const char *line) {
    reader->in_table = true;
    reader->indent = (size_t)(skip_blanks(line) - line);
    reader->has_address = starts_with_words(line, "vma");
    for (const char *word = skip_blanks(line); *word; word = skip_blanks(skip_word(word))) {
        if (*word == '%' && reader->percent_column == 0) {
            reader->percent_column = reader->figures;
        }
        reader->figures += *word == '%' || text_starts_with(word, "samples");
        reader->places += text_starts_with(word, "linenr") || text_starts_with(word, "image") ||
                          text_starts_with(word, "app");
    }
}

static const char *skip_place(const char *text) {
    text = skip_blanks(text);
    const char *end = skip_word(text);
    const char *bracket = strchr(text, ')');
    return bracket && (*text == '(' || text_starts_with(end, " (tgid:")) ? bracket + 1 : end;
}

static int read_row(SymbolSummary *reader, const char *line, Error *error) {
    Tally *tally = reader->tally;
    const char *at = reader->has_address ? skip_word(line) : line;
    double samples = 0;
    double percent = 0;
    for (size_t i = 0; i < reader->figures; i++) {
        double figure;
        if (!(at = quantity_scan(skip_blanks(at), &figure)) || figure < 0 || !isblank(*at)) {
            return refuse_row(tally, "opreport", error);
        }
        samples = i == 0 ? figure : samples;
        percent = i == reader->percent_column ? figure : percent;
    }
    const char *image = at;
    for (size_t i = 0; i < reader->places; i++) {
        image = skip_blanks(at);
        at = skip_place(at);
    }
    const char *name = skip_blanks(at);
    if (*name == '\0') {
        return refuse_row(tally, "opreport", error);
    }
    if (text_equal(name, "(no symbols)") && at > image) {
        name = text_printf(tally->arena, "[%.*s]", (int)(at - image), image);
    }
    size_t index;
    TRY(tally_function(tally, name, &index, error));
    tally_costs(tally, index)->self += samples;
    reader->samples += samples;
    reader->percent += percent;
    return 0;
}

static int read_line(void *context, char *line, Error *error) {
    SymbolSummary *reader = context;
    const char *text = skip_blanks(line);
    if (is_image_heading(line) || (reader->in_table && text_starts_with(text, "-----"))) {
        SOURCE_FAIL(reader->tally->source, error, "this is opreport's %s",
                    *text == '-' ? "call graph" : "summary by image, with no functions");
        return FAIL_HINT(error, "give the output of `opreport -l`");
    }
    if (reader->figures == 0 && is_heading(line)) {
        read_heading(reader, line);
    } else if (!reader->has_event && text_starts_with(text, "Counted ")) {
        read_event(reader, text + strlen("Counted "));
    } else if (reader->in_table && *text == '\0') {
        reader->in_table = reader->samples == 0;
    } else if (reader->in_table && (size_t)(text - line) <= reader->indent) {
        return read_row(reader, line, error);
    }
    return 0;
}

static int read_opreport(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    SymbolSummary reader = {.tally = tally};
    TRY(read_each_line(tally->source, read_line, &reader, error));
    if (reader.percent == 0) {
        return tally_cut_off(tally, "it has no rows", error);
    }
    bool is_part = reader.percent < 99.9;
    if (is_part) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "its rows add up to %.1f%%, so it is cut off or was made with --threshold",
                     reader.percent);
    }
    tally_doubt_end(tally);
    tally->whole = is_part ? round(reader.samples * 100 / reader.percent) : reader.samples;
    tally->total = tally->samples = tally->whole;
    return 0;
}

const ProfileFormat opreport_format = {"opreport", recognises, read_opreport};
