/* The table of instruments. */
#ifndef SESSION_INSTRUMENTS_TABLE_H
#define SESSION_INSTRUMENTS_TABLE_H

/* Each is NAME_instrument in NAME.c. The first two are tried when none is named. */
/* clang-format off */
#define INSTRUMENTS(ROW) \
    ROW(perf)            \
    ROW(callgrind)       \
    ROW(gprof)           \
    ROW(gcov)            \
    ROW(cachegrind)      \
    ROW(memcheck)        \
    ROW(strace)          \
    ROW(ltrace)          \
    ROW(timeline)        \
    /* the end */
/* clang-format on */

#define INSTRUMENT_CHOICE(name) "|" #name
/* "perf|callgrind|..." */
#define INSTRUMENT_CHOICES (&INSTRUMENTS(INSTRUMENT_CHOICE)[1])

#endif
