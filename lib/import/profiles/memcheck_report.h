/* One report in memcheck's log: a heading, and the stack at which it happened. */
#ifndef IMPORT_PROFILES_MEMCHECK_REPORT_H
#define IMPORT_PROFILES_MEMCHECK_REPORT_H

#include "model/profile.h"

typedef enum {
    REPORT_OTHER, /* no finding, such as memory that is still reachable */
    REPORT_ERROR,
    REPORT_LEAK,
    REPORT_POSSIBLE_LEAK,
} ReportKind;

typedef enum {
    OWNER_NONE,
    OWNER_SYSTEM,
    OWNER_UNSURE,
    OWNER_PROGRAM,
} Owner;

typedef struct {
    ReportKind kind;
    ProfileFinding finding; /* at the innermost frame that seems to be the program's own */
    Owner owner;            /* of that frame */
    const char *identity;   /* the kind and the stack's addresses */
} MemcheckReport;

MemcheckReport report_start(const char *heading);
/* `frame` is "0x1091D5: overrun (known.c:25)", and is changed. */
void report_add_frame(Arena *arena, MemcheckReport *report, char *frame);
/* After any blanks, digits with commas between. Returns what follows, or NULL. */
const char *scan_grouped(const char *text, double *count);

#endif
