#include "import/table/heading.h"

#include "base/buffer.h"
#include "base/quantity.h"

#include <string.h>

enum {
    LONGEST_HEADING = 200
};

/* Each list is phrases between bars. */
static const struct {
    Holds holds;
    const char *phrases;
} whole_headings[] = {
    {HOLDS_CASE, "|case|case name|name|benchmark|benchmark name|bench|command|cmd|test|test name|"
                 "test case|input|input file|file|label|variant|algorithm|algo|method|function|"
                 "implementation|impl|program|scenario|workload|query|version|mode|config|"
                 "commit|revision|branch|"},
    {HOLDS_PARAMETER, "|n|size|input size|problem size|threads|num threads|nthreads|workers|cores|"
                      "procs|processes|jobs|scale|batch|batch size|concurrency|"},
    {HOLDS_ROUND, "|round|run|trial|iteration|iter|sample|rep|repeat|repetition|attempt|index|i|"
                  "id|no|nr|number|run no|run number|run id|#|"},
    {HOLDS_SAMPLE_COUNT, "|runs|samples|rounds|trials|"},
    {HOLDS_UNIT, "|unit|units|time unit|"},
    {HOLDS_EXIT, "|exit|exit code|exitcode|exit status|return code|returncode|rc|"},
    {HOLDS_SIGNAL, "|signal|"},
    {HOLDS_TIMED_OUT, "|timed out|"},
    {HOLDS_FAILED, "|failed|error occurred|"},
    {HOLDS_SLICED, "|time sliced|"},
    {HOLDS_SUCCEEDED, "|success|ok|passed|"},
    {HOLDS_STATUS, "|status|outcome|"},
    {HOLDS_WARMUP, "|warmup|warm up|is warmup|"},
};

/* The first of these that has any word of the heading decides. */
static const struct {
    const char *words;
    Holds holds;
    BuiltIn metric;
} single_words[] = {
    {"|date|datetime|timestamp|stamp|start|started|end|ended|finished|note|notes|"
     "comment|comments|remark|remarks|timeout|limit|error|relative|speedup|",
     HOLDS_OTHER},
    {"|user|usr|utime|", HOLDS_METRIC, METRIC_USER},
    {"|sys|system|stime|", HOLDS_METRIC, METRIC_SYSTEM},
    {"|rss|maxrss|memory|mem|", HOLDS_METRIC, METRIC_MAX_RSS},
    {"|cpu|", HOLDS_OTHER},
    {"|stddev|stdev|std|sd|deviation|", HOLDS_STDDEV},
    {"|median|p50|", HOLDS_MEDIAN},
    {"|mean|average|avg|", HOLDS_MEAN},
    {"|min|minimum|fastest|", HOLDS_MIN},
    {"|max|maximum|slowest|", HOLDS_MAX},
    {"|wall|walltime|wallclock|real|realtime|elapsed|", HOLDS_WALL_TIME},
    {"|time|times|timing|timings|duration|runtime|latency|took|", HOLDS_TIME},
};

static bool is_listed(const char *list, const char *phrase) {
    size_t length = strlen(phrase);
    for (const char *at = list; at[1]; at = strchr(at + 1, '|')) {
        if (strncmp(at + 1, phrase, length) == 0 && at[1 + length] == '|') {
            return true;
        }
    }
    return false;
}

static bool is_between(char character, char first, char last) {
    return character >= first && character <= last;
}

/* "WallTime_[ms]" gives "wall", "time", "(" and "ms"; a slash is the word "per". */
static StringList split_words(Arena *arena, const char *text) {
    SCOPED_BUFFER(spaced);
    for (const char *at = text; *at; at++) {
        if (text_starts_with(at, "（") || text_starts_with(at, "）")) {
            buffer_add_text(&spaced, " ( ");
            at += strlen("（") - 1;
            continue;
        }
        bool is_capital = is_between(*at, 'A', 'Z');
        if (is_capital && at > text && is_between(at[-1], 'a', 'z') &&
            is_between(at[1], 'a', 'z')) {
            buffer_add_char(&spaced, ' ');
        }
        if (is_capital || is_between(*at, 'a', 'z') || is_between(*at, '0', '9') || *at & 0x80) {
            buffer_add_char(&spaced, (char)(is_capital ? *at + ('a' - 'A') : *at));
        } else {
            buffer_add_text(&spaced, *at == '/' ? " per " : strchr("([", *at) ? " ( " : " ");
        }
    }
    StringList pieces = text_split(arena, buffer_text(&spaced), ' ');
    StringList words = {0};
    EACH (piece, &pieces) {
        if (**piece) {
            LIST_ADD(arena, &words, *piece);
        }
    }
    return words;
}

/* "milli seconds" and "mSec" are one word each, or they would pass for seconds. */
static void join_prefixes(Arena *arena, StringList *words) {
    size_t kept = 0;
    EACH (word, words) {
        const char *prefix = kept > 0 ? words->items[kept - 1] : "";
        if (is_listed("|milli|micro|nano|pico|m|u|µ|μ|n|", prefix) &&
            is_listed("|s|sec|secs|second|seconds|", *word)) {
            words->items[kept - 1] =
                text_printf(arena, "%s%s", prefix, strlen(prefix) > 2 ? "seconds" : "s");
        } else {
            words->items[kept++] = *word;
        }
    }
    words->count = kept;
}

static bool is_number(const char *word) {
    return *word && word[strspn(word, "0123456789")] == '\0';
}

static bool names_a_time(const char *word) {
    return is_listed("|time|duration|t|elapsed|wall|real|runtime|latency|", word);
}

/* Takes the unit out of the words. "min" is a unit only in brackets, "m" and "h" also after a word
 * for time, and any unit after "per" makes a rate, as in "ops/s" but not "time/s". After a number
 * in brackets, as in "(1/100 s)", it is only a part of the unit. */
static double take_unit(StringList *words, double (*size_of)(const char *), bool *is_rate) {
    double unit = 0;
    size_t kept = 0;
    const char *previous = "";
    bool has_bracket = false;
    EACH (word, words) {
        const char *text = *word;
        bool bracketed = is_listed("|(|in|", previous);
        bool after_time = kept > 0 && names_a_time(words->items[0]);
        has_bracket |= text_equal(text, "(");
        bool doubtful = (text_equal(text, "min") && !bracketed) ||
                        (has_bracket && is_number(previous)) ||
                        (is_listed("|m|h|b|", text) && !bracketed && !after_time);
        double size = doubtful ? 0 : size_of(text);
        *is_rate |= size > 0 && is_listed("|per|ops|", previous) && !after_time;
        unit = size > 0 ? size : unit;
        if (size == 0 && !is_listed("|(|in|per|", text)) {
            words->items[kept++] = text;
        }
        previous = text;
    }
    words->count = kept;
    return unit;
}

static bool names_an_aggregate(const StringList *words) {
    EACH (word, words) {
        if (is_listed("|total|sum|percentile|q1|q3|iqr|mad|ci|", *word) ||
            (**word == 'p' && is_number(*word + 1))) {
            return true;
        }
    }
    return false;
}

static void classify(Heading *heading, const StringList *words) {
    for (size_t i = 0; i < COUNT_OF(whole_headings) && heading->unit == 0; i++) {
        if (is_listed(whole_headings[i].phrases,
                      words->count > 0 ? heading->words : heading->text)) {
            heading->holds = whole_headings[i].holds;
            return;
        }
    }
    for (size_t i = 0; i < COUNT_OF(single_words); i++) {
        EACH (word, words) {
            if (is_listed(single_words[i].words, *word)) {
                heading->holds = single_words[i].holds;
                heading->metric = single_words[i].metric;
                return;
            }
        }
    }
    heading->holds = heading->unit > 0 ? HOLDS_TIME : HOLDS_UNKNOWN;
}

Heading heading_read(Arena *arena, const char *text) {
    Heading heading = {.text = text, .words = ""};
    if (strlen(text) > LONGEST_HEADING) {
        return heading;
    }
    const char *parameter = text_after(text, "parameter_"); /* as hyperfine writes it */
    if (parameter) {
        return (Heading){text, parameter, HOLDS_PARAMETER};
    }
    StringList words = split_words(arena, text);
    join_prefixes(arena, &words);
    const char *key = strings_join(arena, &words, "_");
    bool is_rate = false;
    heading.unit = take_unit(&words, quantity_time_unit, &is_rate);
    heading.words = strings_join(arena, &words, " ");
    if (is_rate) {
        return (Heading){text, heading.words, HOLDS_OTHER};
    }
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        if (!built_in_metrics[metric].unit && text_equal(built_in_metrics[metric].key, key)) {
            return (Heading){text, heading.words, HOLDS_METRIC, metric, 1};
        }
    }
    classify(&heading, &words);
    heading.names_round = words.count == 2 && is_number(words.items[1]) &&
                          is_listed("|run|round|trial|sample|attempt|rep|", words.items[0]);
    heading.is_aggregate = names_an_aggregate(&words);
    if (heading.holds == HOLDS_METRIC && heading.metric == METRIC_MAX_RSS) {
        heading.unit = take_unit(&words, quantity_size_unit, &is_rate);
        /* The kernel, ps and GNU time all write kB for KiB. */
        heading.unit = heading.unit == 1000 ? 1024 : heading.unit;
    }
    return heading;
}
