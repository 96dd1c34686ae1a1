/* Divan's tree of summaries, whose branches are three characters wide:
 *   pack      fastest  │ slowest │ median │ mean    │ samples │ iters
 *   ╰─ small  10.1 µs  │ 20.5 µs │ 11 µs  │ 12.1 µs │ 100     │ 100
 * Rates and allocations follow a benchmark on lines that have no branch. */
#include "import/timings/reader.h"

#include <string.h>

#define BAR "│"
#define BRANCH "─ "

typedef struct {
    RunReader *reader;
    StringList path; /* from the root to the latest branch */
} DivanTree;

static bool is_header(const StringList *words) {
    return words_start_with(words, 1, "fastest " BAR " slowest " BAR " median " BAR " mean");
}

static bool matches(const char *line) {
    SCOPED_ARENA(scratch);
    StringList words = strstr(line, "slowest") ? words_of(&scratch, line) : (StringList){0};
    return is_header(&words);
}

static void enter(DivanTree *tree, size_t depth, const char *name) {
    Arena *scratch = tree->reader->scratch;
    tree->path.count = depth < tree->path.count ? depth : tree->path.count;
    LIST_ADD(scratch, &tree->path, text_copy(scratch, name));
}

static size_t count_characters(const char *text, const char *end) {
    size_t count = 0;
    for (; text < end; text++) {
        count += (*text & 0xC0) != 0x80;
    }
    return count;
}

static int read_branch(DivanTree *tree, size_t depth, const char *text, Error *error) {
    SCOPED_ARENA(scratch);
    StringList words = words_of(&scratch, text);
    size_t bar = 0;
    while (bar < words.count && !text_equal(words.items[bar], BAR)) {
        bar++;
    }
    Printed times[4];
    bool has_times = bar > 2 && word_pair_time(&words, bar - 2, &times[0]);
    bool is_ignored = bar > 1 && text_equal(words.items[bar - 1], "(ignored)");
    enter(tree, depth, words_before(&scratch, &words, bar - (has_times ? 2 : is_ignored)));
    if (!has_times && !is_ignored && bar < words.count) {
        return 0;
    }
    Case *item = NULL;
    TRY(reader_new_case(tree->reader, strings_join(&scratch, &tree->path, "/"), NULL, &item,
                        error));
    if (!has_times) {
        item->skipped = is_ignored ? "ignored" : NULL;
        return 0;
    }
    for (size_t i = 1; i < COUNT_OF(times); i++) {
        if (!word_pair_time(&words, bar + 3 * i - 2, &times[i])) {
            return READER_FAIL(tree->reader, error, "'%.80s' does not have four times", item->name);
        }
    }
    Reported reported = reported_nothing();
    reported.min = times[0].value;
    reported.max = times[1].value;
    reported.median = times[2].value;
    reported.mean = times[3].value;
    reported.n = word_count(&words, bar + 10);
    return reader_summarise(tree->reader, item, reported, error);
}

static int read_line(DivanTree *tree, const char *line, Error *error) {
    SCOPED_ARENA(scratch);
    StringList words = words_of(&scratch, line);
    const char *branch = strstr(line, BRANCH);
    if (is_header(&words)) {
        enter(tree, 0, words.items[0]);
    } else if (branch && tree->path.count > 0) {
        return read_branch(tree, 1 + count_characters(line, branch) / 3, branch + strlen(BRANCH),
                           error);
    } else if (strstr(line, BAR) && strpbrk(line, "0123456789")) {
        reader_leave_out(tree->reader, "a line of rates or allocations");
    }
    return 0;
}

/* The blanks that start a line give its depth. */
static int read_file(RunReader *reader, Error *error) {
    DivanTree tree = {reader};
    for (;;) {
        char *line = NULL;
        TRY(source_read_line(reader->source, &line, error));
        if (!line) {
            return 0;
        }
        tidy_line(line);
        TRY(read_line(&tree, line, error));
    }
}

const TimingFormat divan_format = {"divan", .matches_line = matches, .read_text = read_file};
