#include "import/numbers.h"

#include "base/quantity.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <regex.h>
#include <string.h>
#include <strings.h>

static const char blanks[] = " \t\n\v\f;|\"'[](){}";

typedef struct {
    Arena *arena;
    Numbers *numbers;
    size_t words_with_numbers;
    const char *doubtful; /* a word such as "1,5", which is one number or two */
    bool has_bare;
} NumberReader;

typedef struct {
    Measure measure;
    double scale;
    const char *name;
} TypedUnit;

/* MEASURE_PLAIN for a word that is no unit. */
static TypedUnit unit_named(Arena *scratch, const char *name) {
    static const char *const factors[] = {"x", "X", "×", "%", NULL};
    static const char *const rates[] = {"mph", "kph", "fps", "rps", "qps",  "tps",
                                        "Hz",  "kHz", "MHz", "GHz", "MIPS", NULL};
    const char *slash = strchr(name, '/');
    if (text_is_one_of(name, factors)) {
        return (TypedUnit){MEASURE_SPEEDUP, 1};
    }
    /* "5M" is more likely millions than minutes. */
    if (quantity_time_unit(name) > 0 && !text_equal(name, "M")) {
        return (TypedUnit){MEASURE_TIME, quantity_time_unit(name)};
    }
    if (quantity_size_unit(name) > 0) {
        return (TypedUnit){MEASURE_SIZE, quantity_size_unit(name)};
    }
    if (slash && isalpha((unsigned char)*name)) {
        const char *top = text_copy_part(scratch, name, (size_t)(slash - name));
        double period = quantity_time_unit(slash + 1);
        if (quantity_size_unit(top) > 0 && period > 0 && !text_ends_with(top, "b")) {
            return (TypedUnit){MEASURE_RATE, quantity_size_unit(top) * 1e9 / period};
        }
        if (period > 0) {
            return (TypedUnit){MEASURE_RATE, 1, name};
        }
    }
    return (TypedUnit){text_is_one_of(name, rates) ? MEASURE_RATE : MEASURE_PLAIN, 1, name};
}

static int refuse(const char *word, Error *error) {
    error_set(error, ERROR_USAGE, "'%.60s' is not a number", word);
    return FAIL_HINT(error, "give numbers alone, like 15 30, or each with its unit, like 1.1x, "
                            "200ms or 50MB/s");
}

static int add_number(NumberReader *reader, double number, const char *unit_name, Error *error) {
    SCOPED_ARENA(scratch);
    Numbers *numbers = reader->numbers;
    TypedUnit unit = *unit_name ? unit_named(&scratch, unit_name) : (TypedUnit){MEASURE_PLAIN, 1};
    bool agrees = true;
    if (unit.measure == MEASURE_PLAIN) {
        reader->has_bare = true;
    } else if (numbers->measure == MEASURE_PLAIN) {
        numbers->measure = unit.measure;
        numbers->unit = text_copy(reader->arena, unit.name);
    } else {
        agrees = numbers->measure == unit.measure && text_equal(numbers->unit, unit.name);
    }
    if (!agrees || (reader->has_bare && numbers->measure > MEASURE_SPEEDUP)) {
        error_set(error, ERROR_USAGE, "%g%s%s is not in the same kind of unit as those before it",
                  number, *unit_name ? " " : "", unit_name);
        return FAIL_HINT(error, "give every number a unit of one kind, or none at all");
    }
    if (text_equal(unit_name, "%")) {
        numbers->has_percentages = true;
        number = (100 + number) / 100;
    }
    if (!isfinite(number * unit.scale) || numbers->values.count >= NUMBERS_MOST) {
        return isfinite(number * unit.scale)
                   ? FAIL(error, ERROR_USAGE, "there are more than %d numbers", NUMBERS_MOST)
                   : FAIL(error, ERROR_USAGE, "%g %s is too large", number, unit_name);
    }
    LIST_ADD(reader->arena, &numbers->values, number * unit.scale);
    return 0;
}

/* "1,5", "1,234.5" and "1.234,5". */
static bool may_be_one_number(const char *word) {
    regex_t pattern;
    if (!strchr(word, ',') || strlen(word) > 64 ||
        regcomp(&pattern,
                "^[-+]?([0-9]+,[0-9]+|[0-9]{1,3}(,[0-9]{3})+(\\.[0-9]+)?|"
                "[0-9]{1,3}(\\.[0-9]{3})+,[0-9]+)([eE][-+]?[0-9]+)?[^0-9]*$",
                REG_EXTENDED | REG_NOSUB) != 0) {
        return false;
    }
    bool matches = regexec(&pattern, word, 0, NULL, 0) == 0;
    regfree(&pattern);
    return matches;
}

/* A no-break space is a blank, except between digits, where it groups thousands. */
static void soften_spaces(char *line) {
    for (char *at = line; (at = strstr(at, "\u00a0")) != NULL; at += 2) {
        if (at == line || !isdigit((unsigned char)at[-1]) || !isdigit((unsigned char)at[2])) {
            at[0] = at[1] = ' ';
        }
    }
}

/* Cuts the line into pieces in place. */
static int split_line(NumberReader *reader, Arena *scratch, char *line, StringList *pieces,
                      Error *error) {
    soften_spaces(line);
    char *more_words = NULL;
    for (char *word = strtok_r(line, blanks, &more_words); word;
         word = strtok_r(NULL, blanks, &more_words)) {
        reader->words_with_numbers += strpbrk(word, "0123456789") != NULL;
        if (!reader->doubtful && may_be_one_number(word)) {
            reader->doubtful = text_copy(reader->arena, word);
        }
        char *more = NULL;
        for (char *piece = strtok_r(word, ",", &more); piece; piece = strtok_r(NULL, ",", &more)) {
            if (pieces->count / 2 >= NUMBERS_MOST) {
                return FAIL(error, ERROR_USAGE, "there are more than %d numbers", NUMBERS_MOST);
            }
            LIST_ADD(scratch, pieces, piece);
        }
    }
    if (reader->doubtful && reader->words_with_numbers > 1) {
        error_set(error, ERROR_USAGE, "'%s' could be one number or several", reader->doubtful);
        return FAIL_HINT(error, "use a point as the decimal mark, no commas between thousands, and "
                                "a blank after a comma between numbers");
    }
    return 0;
}

static int add_pieces(NumberReader *reader, Arena *scratch, const StringList *pieces,
                      Error *error) {
    for (size_t i = 0; i < pieces->count; i++) {
        double number = 0;
        const char *unit = quantity_scan(pieces->items[i], &number);
        if (!unit || (*unit && unit_named(scratch, unit).measure == MEASURE_PLAIN)) {
            return refuse(pieces->items[i], error);
        }
        const char *next = i + 1 < pieces->count ? pieces->items[i + 1] : "0";
        if (!*unit && !isdigit((unsigned char)*next) &&
            unit_named(scratch, next).measure != MEASURE_PLAIN) {
            unit = pieces->items[++i];
        }
        TRY(add_number(reader, number, unit, error));
    }
    return 0;
}

static int require_some(const Numbers *numbers, Error *error) {
    if (numbers->values.count > 0) {
        return 0;
    }
    if (numbers->heading) {
        return refuse(numbers->heading, error);
    }
    error_set(error, ERROR_USAGE, "there are no numbers");
    return FAIL_HINT(error, "give them as arguments, as in benchbook mean 15 30, or pipe them in");
}

int numbers_from_words(Arena *arena, const StringList *words, Numbers *numbers, Error *error) {
    SCOPED_ARENA(scratch);
    NumberReader reader = {arena, numbers};
    StringList pieces = {0};
    *numbers = (Numbers){0};
    TRY(split_line(&reader, &scratch, strings_join(&scratch, words, " "), &pieces, error));
    TRY(add_pieces(&reader, &scratch, &pieces, error));
    return require_some(numbers, error);
}

/* Words such as "time (ms)". A missing or damaged number is no heading. */
static bool is_heading(const StringList *pieces) {
    static const char *const missing[] = {"nan", "inf", "infinity", "na", "n/a", "null"};
    EACH (piece, pieces) {
        double number = 0;
        bool is_word = isalpha((unsigned char)**piece) || !strpbrk(*piece, "0123456789");
        for (size_t i = 0; i < COUNT_OF(missing); i++) {
            is_word = is_word && strcasecmp(*piece + (**piece == '-'), missing[i]) != 0;
        }
        if (!is_word || quantity_scan(*piece, &number)) {
            return false;
        }
    }
    return pieces->count > 0;
}

static int read_line(NumberReader *reader, char *line, Error *error) {
    SCOPED_ARENA(scratch);
    Numbers *numbers = reader->numbers;
    StringList pieces = {0};
    if (text_starts_with(line, "```")) {
        return 0;
    }
    /* A spreadsheet's "#N/A" or "#DIV/0!" is a missing number, and no comment. */
    char *comment = strchr(line, '#');
    if (comment && !isupper((unsigned char)comment[1])) {
        *comment = '\0';
    }
    TRY(split_line(reader, &scratch, line, &pieces, error));
    if (numbers->values.count == 0 && !comment && is_heading(&pieces)) {
        numbers->heading = strings_join(reader->arena, &pieces, " ");
        reader->words_with_numbers = 0;
        return 0;
    }
    size_t before = numbers->values.count;
    TRY(add_pieces(reader, &scratch, &pieces, error));
    if (numbers->heading && before > 0 && numbers->values.count > before + 1) {
        error_set(error, ERROR_USAGE, "this is a table of several columns");
        return FAIL_HINT(error, "pass one column, as in: cut -d, -f2 FILE | benchbook mean");
    }
    return 0;
}

int numbers_from_source(Arena *arena, Source *source, Numbers *numbers, Error *error) {
    NumberReader reader = {arena, numbers};
    *numbers = (Numbers){0};
    for (;;) {
        char *line = NULL;
        TRY(source_read_line(source, &line, error));
        if (!line) {
            return require_some(numbers, error);
        }
        if (read_line(&reader, line, error) < 0) {
            return FAIL_CONTEXT(error, "%s: line %zu", source_name(source),
                                source_line_number(source));
        }
    }
}
