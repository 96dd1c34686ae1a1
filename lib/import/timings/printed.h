/* Numbers and times as tools print them and people type them. */
#ifndef IMPORT_PRINTED_H
#define IMPORT_PRINTED_H

#include <stdbool.h>
#include <stddef.h>

#define SECOND_NS 1e9

typedef struct {
    double value;
    double step;       /* of its last digit */
    char decimal_mark; /* the one that its spelling proves, or 0 */
    char doubtful;     /* the mark in "1,234" or "1.234", which may group thousands; else 0 */
    bool has_unit;     /* `value` and `step` are then nanoseconds */
    bool is_clock;     /* "1:02.5" */
} Printed;

enum {
    EITHER_MARK = 0 /* a doubtful mark is the decimal one */
};

/* Each reads the start of `text` and returns what follows, or NULL. `decimal_mark` settles only a
 * doubtful number. */
const char *printed_number(const char *text, char decimal_mark, Printed *number);
/* A number, with or without a unit: also "1m30.5s", "1:30.5" and "0:01:30". */
const char *printed_time(const char *text, char decimal_mark, Printed *time);

/* `value` × `unit`, without the rounding error that would make 0.122 s a fraction of a ns off. */
double scaled(double value, double unit);

const char *after_blanks(const char *text);
/* Cuts spaces, tabs and no-break spaces from both ends, in place. */
char *trim_blanks(char *text);
/* Removes a terminal's colour codes, in place. */
void strip_colours(char *text);
/* Undoes what copying a line from a terminal or a web page does to it: colours, no-break spaces. */
void tidy_line(char *line);

#endif
