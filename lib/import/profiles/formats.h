/* The readers of profiles, and what they share. */
#ifndef IMPORT_PROFILES_FORMATS_H
#define IMPORT_PROFILES_FORMATS_H

#include "import/profiles/tally.h"

/* `head` holds the first lines of the file, of which the last may be cut. */
typedef struct {
    const char *name;
    bool (*recognises)(const StringList *head);
    int (*read)(Tally *tally, const StringList *head, Error *error);
    void (*settle)(Tally *tally); /* after the last file; may be NULL */
} ProfileFormat;

extern const ProfileFormat cachegrind_format;
extern const ProfileFormat callgrind_format;
extern const ProfileFormat cprofile_format;
extern const ProfileFormat folded_format;
extern const ProfileFormat gcov_json_format;
extern const ProfileFormat gcov_text_format;
extern const ProfileFormat gprof_format;
extern const ProfileFormat ltrace_table_format;
extern const ProfileFormat ltrace_trace_format;
extern const ProfileFormat memcheck_format;
extern const ProfileFormat opreport_format;
extern const ProfileFormat perf_report_format;
extern const ProfileFormat perf_script_format;
extern const ProfileFormat pprof_format;
extern const ProfileFormat strace_table_format;
extern const ProfileFormat strace_trace_format;

/* Hands each remaining line, less its trailing blanks, to `read_line`. */
int read_each_line(Source *source, LineReader read_line, void *reader, Error *error);

bool any_line(const StringList *head, bool (*matches)(const char *line));
/* Fails at the line last read, or as cut off if the file ends within it. */
int refuse_row(const Tally *tally, const char *tool, Error *error);

const char *skip_blanks(const char *text);
/* And the blanks before it. */
const char *skip_word(const char *text);
/* However the words are spaced. */
bool starts_with_words(const char *line, const char *words);
/* Makes "main.c:12" into "main.c"; false when it ends otherwise. */
bool cut_line_number(char *place, int64_t *number);
/* After any blanks, digits with a decimal point or comma. Returns what follows, or NULL. */
const char *scan_figure(const char *text, double *figure);
/* What a perf event such as "cpu_core/cycles:u/" measures: "time", "cycles", or its bare name. */
const char *perf_event_metric(Arena *arena, const char *event, size_t length);

#endif
