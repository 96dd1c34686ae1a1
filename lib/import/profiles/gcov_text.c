/* gcov's annotated source, "COUNT:LINE:TEXT", of one file or several in a row.
 * - The count is "-" where there is no code, and "#####" or "=====" where it never ran. "20*" has a
 *   part that never ran, and with -H "1.2k" is rounded. Line 0 is a heading.
 * - Functions and branches need -b. A branch has a count with -c, and else a rounded percentage,
 *   which is not used.
 * - A template's lines come again for each instance, between rows of dashes. Only those have
 *   branches, and their counts are already in the first. */
#include "import/profiles/gcov.h"

#include <math.h>
#include <string.h>

typedef struct {
    Tally *tally;
    const char *file;
    double line;      /* the last */
    double last_line; /* the highest */
    bool is_after_dashes;
    bool has_percentages;
    NumberList taken; /* of the last line's branches */
} GcovListing;

static bool is_source_heading(const char *line) {
    return starts_with_words(line, "-: 0:Source:");
}

static bool recognises(const StringList *head) {
    return any_line(head, is_source_heading);
}

/* Returns what follows it, or NULL. */
static const char *scan_count(const char *text, double *count) {
    static const char prefixes[] = "kMGTPE";
    *count = 0;
    size_t marks = strspn(text, "-#=%$");
    const char *rest = marks > 0 ? text + marks : scan_figure(text, count);
    const char *prefix = rest && *rest ? strchr(prefixes, *rest) : NULL;
    if (prefix) {
        *count = round(*count * pow(1000, (double)(prefix - prefixes + 1)));
        rest++;
    }
    return rest ? rest + (*rest == '*') : NULL;
}

static int end_line(GcovListing *reader, Error *error) {
    TRY(gcov_add_branches(reader->tally, reader->file, reader->line, &reader->taken, error));
    reader->taken.count = 0;
    return 0;
}

static int end_file(GcovListing *reader, Error *error) {
    if (reader->file && reader->last_line == 0) {
        error_set_at(error, reader->tally->name, 0, "it has no line of %s", reader->file);
        return FAIL_HINT(error, "the file is cut off, or gcov did not find the source: run it in "
                                "the folder where the compiler ran");
    }
    return end_line(reader, error);
}

static int read_source_line(GcovListing *reader, double count, double number, const char *text,
                            Error *error) {
    const char *file = text_after(text, "Source:");
    if (number == 0 && file) {
        TRY(end_file(reader, error));
        reader->file = text_copy(reader->tally->arena, file);
        reader->last_line = 0;
    }
    TRY(end_line(reader, error));
    reader->line = number;
    if (number <= reader->last_line) {
        return 0;
    }
    reader->last_line = number;
    TRY(gcov_add_line(reader->tally, reader->file, number, count, error));
    if (count > 0 && !text_equal(text, "/*EOF*/")) {
        ProfileLine *line;
        TRY(tally_line(reader->tally, reader->file, (int64_t)number, &line, error));
        line->text = text_copy(reader->tally->arena, text);
    }
    return 0;
}

/* "function NAME called 10 returned 100% blocks executed 83%" */
static int read_function(GcovListing *reader, char *name, Error *error) {
    char *called = NULL;
    for (char *at = name; (at = strstr(at, " called ")); at++) {
        called = at;
    }
    double calls = 0;
    const char *rest = called ? scan_count(called + strlen(" called "), &calls) : NULL;
    if (!rest || !text_starts_with(rest, " returned")) {
        return refuse_row(reader->tally, "gcov", error);
    }
    *called = '\0';
    return gcov_add_function(reader->tally, name, calls, error);
}

/* "branch  0 taken 650000 (fallthrough)", or "branch  1 never executed" */
static void read_branch(GcovListing *reader, const char *line) {
    double count = 0;
    const char *taken = strstr(line, " taken ");
    const char *rest = taken ? scan_count(taken + strlen(" taken "), &count) : NULL;
    reader->has_percentages |= rest && *rest == '%';
    if (!reader->has_percentages) {
        LIST_ADD(reader->tally->arena, &reader->taken, count);
    }
}

static int read_line(void *context, char *line, Error *error) {
    static const char *const unused[] = {"call ", "unconditional ", "condition", "-----", "path"};
    GcovListing *reader = context;
    if (!reader->file && !is_source_heading(line)) {
        return 0;
    }
    line += skip_blanks(line) - line;
    bool names_instance = reader->is_after_dashes && text_ends_with(line, ":");
    reader->is_after_dashes = text_starts_with(line, "-----");
    double count;
    double number;
    const char *rest = scan_count(line, &count);
    if (rest && *rest == ':' && (rest = scan_figure(rest + 1, &number))) {
        return *rest == ':' ? read_source_line(reader, count, number, rest + 1, error)
               : text_starts_with(rest, "-block") ? 0
                                                  : refuse_row(reader->tally, "gcov", error);
    }
    if (text_starts_with(line, "function ")) {
        return read_function(reader, line + strlen("function "), error);
    }
    if (text_starts_with(line, "branch ")) {
        read_branch(reader, line);
        return 0;
    }
    bool is_unused = *line == '\0' || names_instance;
    for (size_t i = 0; i < COUNT_OF(unused); i++) {
        is_unused |= text_starts_with(line, unused[i]);
    }
    return is_unused ? 0 : refuse_row(reader->tally, "gcov", error);
}

static int read_listing(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    GcovListing reader = {.tally = tally};
    TRY(read_each_line(tally->source, read_line, &reader, error));
    tally_doubt_end(tally);
    return end_file(&reader, error);
}

const ProfileFormat gcov_text_format = {"gcov", recognises, read_listing, gcov_settle};
