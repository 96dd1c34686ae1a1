#include "import/profiles/gcov.h"

#include <math.h>
#include <string.h>

enum {
    MOST_BRANCH_TEXT = 400 /* a macro can put thousands of branches on one line */
};

int gcov_add_function(Tally *tally, const char *name, double calls, Error *error) {
    size_t index;
    if (calls > 0) {
        TRY(tally_function(tally, name, &index, error));
        tally_costs(tally, index)->self = NAN;
        tally_count_calls(tally, index, calls);
        figures_add(tally->arena, &tally->totals, "calls", calls);
    }
    return 0;
}

static int find_line(Tally *tally, const char *file, double number, ProfileLine **line,
                     Error *error) {
    if (!(number >= 1 && number <= INT32_MAX)) {
        return SOURCE_FAIL(tally->source, error, "%g is not the number of a line", number);
    }
    return tally_line(tally, file, (int64_t)number, line, error);
}

int gcov_add_line(Tally *tally, const char *file, double number, double count, Error *error) {
    ProfileLine *line = NULL;
    if (count > 0) {
        TRY(find_line(tally, file, number, &line, error));
        tally_add(&line->count, count);
        tally_add(&line->self, count);
        tally->whole += count;
    }
    return 0;
}

int gcov_add_branches(Tally *tally, const char *file, double number, const NumberList *taken,
                      Error *error) {
    double in_all = 0;
    EACH (count, taken) {
        in_all += *count;
    }
    if (!(in_all > 0)) {
        return 0;
    }
    ProfileLine *line = NULL;
    TRY(find_line(tally, file, number, &line, error));
    const char *earlier = line->branches ? line->branches : "";
    size_t known = 0;
    for (const char *at = earlier; *at; at = skip_word(at)) {
        known++;
    }
    SCOPED_BUFFER(text);
    if (known != taken->count) {
        buffer_add_text(&text, earlier);
        earlier = NULL;
    }
    EACH (count, taken) {
        double before = 0;
        earlier = earlier ? scan_figure(earlier, &before) : NULL;
        buffer_printf(&text, "%s%.0f", text.length > 0 ? " " : "", before + *count);
    }
    if (text.length <= MOST_BRANCH_TEXT) {
        line->branches = buffer_copy(tally->arena, &text);
    }
    return 0;
}

void gcov_settle(Tally *tally) {
    tally->metric = "line executions";
    tally->total = tally->whole;
    figures_add(tally->arena, &tally->totals, "line_executions", tally->whole);
}
