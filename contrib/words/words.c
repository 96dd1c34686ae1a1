/* Prints the ten most frequent words of a file. contrib/demo makes it faster. */
#include "../benchbook.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 1 << 24,
    MOST_ENTRIES = 1 << 14,
    SHOWN = 10,
};

typedef struct {
    const char *word;
    int count;
} Entry;

static char text[MOST_BYTES + 1];
static Entry entries[MOST_ENTRIES];

static Entry *find_entry(const char *word) {
    size_t slot = 0;
    while (entries[slot].word && strcmp(entries[slot].word, word) != 0) {
        slot = (slot + 1) % MOST_ENTRIES;
    }
    return &entries[slot];
}

static void split_words(size_t length) {
    for (size_t i = 0; i < length; i++) {
        unsigned char letter = (unsigned char)text[i];
        text[i] = (char)(isalpha(letter) ? tolower(letter) : 0);
    }
}

static void count_words(size_t length) {
    size_t distinct = 0;
    for (size_t i = 0; i < length && distinct < MOST_ENTRIES - 1; i += strlen(text + i) + 1) {
        if (text[i]) {
            Entry *entry = find_entry(text + i);
            entry->word = text + i;
            distinct += entry->count++ == 0;
        }
    }
}

static int by_count(const void *left, const void *right) {
    const Entry *a = left;
    const Entry *b = right;
    return a->count != b->count || a->count == 0 ? b->count - a->count : strcmp(a->word, b->word);
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file) {
        fputs("usage: words FILE\n", stderr);
        return 1;
    }
    benchbook_start("read");
    size_t length = fread(text, 1, MOST_BYTES, file);
    fclose(file);
    benchbook_lap("split");
    split_words(length);
    benchbook_lap("count");
    count_words(length);
    benchbook_lap("rank");
    qsort(entries, MOST_ENTRIES, sizeof *entries, by_count);
    benchbook_stop();
    for (int i = 0; i < SHOWN && entries[i].word; i++) {
        printf("%7d %s\n", entries[i].count, entries[i].word);
    }
    return 0;
}
