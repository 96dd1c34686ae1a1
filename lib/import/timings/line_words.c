#include "import/timings/line_words.h"

#include "base/quantity.h"
#include "import/timings/options.h"

#include <math.h>
#include <string.h>

StringList words_of(Arena *arena, const char *line) {
    StringList words = {0};
    const char *at = strlen(line) > 2 * (size_t)TIMINGS_LONGEST_NAME ? "" : after_blanks(line);
    while (*at) {
        const char *end = at;
        while (*end && after_blanks(end) == end) {
            end++;
        }
        LIST_ADD(arena, &words, text_copy_part(arena, at, (size_t)(end - at)));
        at = after_blanks(end);
    }
    return words;
}

const char *word_at(const StringList *words, size_t at) {
    return at < words->count ? words->items[at] : "";
}

bool words_start_with(const StringList *words, size_t at, const char *phrase) {
    for (; *phrase; phrase += *phrase == ' ') {
        const char *word = word_at(words, at++);
        if (strlen(word) != strcspn(phrase, " ") || !text_starts_with(phrase, word)) {
            return false;
        }
        phrase += strlen(word);
    }
    return true;
}

const char *words_before(Arena *arena, const StringList *words, size_t at) {
    return strings_join(arena, &(StringList){words->items, at < words->count ? at : words->count},
                        " ");
}

double word_number(const StringList *words, size_t at, char decimal_mark) {
    Printed number;
    const char *rest = printed_number(word_at(words, at), decimal_mark, &number);
    return rest && !*rest ? number.value : (double)NAN;
}

double word_count(const StringList *words, size_t at) {
    double number = word_number(words, at, '.');
    return number == floor(number) ? number : (double)NAN;
}

bool word_pair_time(const StringList *words, size_t at, Printed *time) {
    const char *rest = printed_number(word_at(words, at), '.', time);
    double unit = rest && !*rest ? quantity_time_unit(word_at(words, at + 1)) : 0;
    time->value = scaled(time->value, unit);
    time->step = scaled(time->step, unit);
    return unit > 0;
}
