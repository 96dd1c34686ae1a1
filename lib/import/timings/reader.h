/* What the readers of timing formats share: the run that they build, within the limits. */
#ifndef IMPORT_READER_H
#define IMPORT_READER_H

#include "base/map.h"
#include "import/json.h"
#include "import/timings/line_words.h"
#include "import/timings/options.h"
#include "import/timings/printed.h"
#include "model/run.h"

#define UNNAMED_CASE "default"

/* Rows or columns of one kind that were not read. */
typedef struct {
    const char *what;
    size_t count;
    size_t first_line;
} Omission;

typedef struct {
    Arena *arena;   /* the run's */
    Arena *scratch; /* released once the file is read */
    Source *source;
    const TableOptions *options;
    Run *run;
    Hash identity;  /* of the text; a reader adds whatever else its result depends on */
    const Json *at; /* the value being read; NULL when errors belong to the line last read */
    size_t line;    /* that errors belong to in place of the line last read, or 0 */
    size_t reports; /* the headers that were met, in a file that a tool appended to */

    LIST(Omission) omissions;
    StringList unread_columns;
    Map cases;
    size_t sample_count;
    Map counter_indexes;
    LIST(const Metric *) counters; /* each held once, for all cases */
    size_t counter_count;
} RunReader;

/* A figure beside the times, as the file has it. */
typedef struct {
    const char *name;
    const char *unit;
    int32_t round; /* of its sample, or WHOLE_CASE */
    double value;
} Counter;

/* A format is JSON or text, and sets that pair of functions. */
typedef struct {
    const char *name;
    bool (*matches_json)(const Json *root);
    int (*read_json)(RunReader *reader, const Json *root, Error *error);
    bool (*matches_line)(const char *line); /* one such line is proof enough */
    int (*read_text)(RunReader *reader, Error *error);
} TimingFormat;

extern const TimingFormat benchmark_dot_net_format, cargo_bench_format, catch2_format,
    catch2_xml_format, criterion_csv_format, criterion_format, divan_format, go_bench_format,
    google_benchmark_format, google_console_format, google_csv_format, hyperfine_console_format,
    hyperfine_first_csv_format, hyperfine_format, hyperfine_markdown_format,
    hyperfine_second_csv_format, jmh_csv_format, jmh_format, jmh_text_format, own_json_format,
    perf_stat_format, pyperf_format, pyperf_text_format, pytest_benchmark_format, pytest_csv_format,
    pytest_text_format, ruby_benchmark_format, table_format, time_command_format;

/* Hands on each line of a tool's output, tidied and without the blanks around it. */
int reader_each_line(RunReader *reader, LineReader read, void *context, Error *error);
size_t reader_line(const RunReader *reader);
#define READER_FAIL(reader, error, ...)                                                            \
    FAIL_AT((error), source_name((reader)->source), reader_line(reader), __VA_ARGS__)

/* The case of this name and qualifier, added if it is new; `*item` holds until the next is added.
 * The qualifier, such as Go's package, may be NULL, and shows only where names would repeat. */
int reader_case(RunReader *reader, const char *name, const char *qualifier, Case **item,
                Error *error);
/* The same, where `key` tells cases of one name apart in place of the qualifier. */
int reader_keyed_case(RunReader *reader, const char *name, const char *qualifier, const char *key,
                      Case **item, Error *error);
/* Always adds one. */
int reader_new_case(RunReader *reader, const char *name, const char *qualifier, Case **item,
                    Error *error);
/* Makes the names distinct, once all cases are in. */
void reader_settle_names(RunReader *reader);
void reader_add_parameter(RunReader *reader, Case *item, const char *name, const char *value);
/* Takes the parameters from a name such as "Sort/size=64", with '=' as the `mark`. */
void reader_parameters_from_name(RunReader *reader, Case *item, const char *name, char mark);

/* Fails when this many more samples would pass the limit. */
int reader_check_room(const RunReader *reader, double count, Error *error);
/* A round that does not rise is replaced by the next in line. */
int reader_add_reading(RunReader *reader, Case *item, const Reading *given, Error *error);
int reader_add_time(RunReader *reader, Case *item, double ns, Error *error);
/* A failed sample, unless the case has none yet: then it is only marked as `skipped`. */
int reader_add_failure(RunReader *reader, Case *item, Error *error);
/* For a sample that is in already, and no earlier than any that has the metric. Ignores NaN. */
void reader_set_value(RunReader *reader, Case *item, int32_t round, BuiltIn metric, double value);
/* Turns a time into nanoseconds. `*metric` is NULL for a value to ignore, as one that is not
 * finite. */
int reader_accept_counter(RunReader *reader, Counter *counter, const Metric **metric, Error *error);
/* Accepts it and adds it to its series. */
int reader_add_counter(RunReader *reader, Case *item, Counter counter, Error *error);
/* The summary of its times, to be filled in. It is dropped if the case has samples or is skipped.
 */
Reported *reader_summary(RunReader *reader, Case *item);
/* Makes the case a summary. It needs a median, a mean or an estimate. */
int reader_summarise(RunReader *reader, Case *item, Reported reported, Error *error);
/* A new case that is a summary. */
int reader_add_summary(RunReader *reader, const char *name, Reported reported, Case **item,
                       Error *error);
/* Makes the run's identity depend on how the text was read, and not only on the text. */
void reader_hash_times(RunReader *reader);
/* Of names that differ only in letter case or Unicode form, as a typed table can have. */
void reader_warn_of_twins(RunReader *reader);

/* These two are gathered into `import-partial` warnings. `what` is a literal such as "a total". */
void reader_leave_out(RunReader *reader, const char *what);
void reader_leave_out_column(RunReader *reader, const char *heading);
void reader_warn_of_omissions(RunReader *reader);

/* Keeps the earliest date that it is given and can read. */
void reader_note_date(RunReader *reader, const char *timestamp);
/* Ignores what is not a commit's hash, such as "unversioned". */
void reader_note_commit(RunReader *reader, const char *commit);

/* These fail, calling the value `what`, when it is of another type. They move `reader->at`. */
int reader_expect(RunReader *reader, const Json *value, JsonType type, const char *what,
                  Error *error);
int reader_member(RunReader *reader, const Json *object, const char *key, JsonType type,
                  const Json **member, Error *error);
/* Adds each number of an array as a sample. */
int reader_add_times(RunReader *reader, Case *item, const Json *times, double unit_ns,
                     Error *error);
/* An object's members as sorted NAME=VALUE; a member {"value": x} stands for x. */
StringList reader_json_parameters(RunReader *reader, const Json *object);
/* A copy in the run's arena; NULL when absent or empty. */
const char *reader_keep_string(RunReader *reader, const Json *object, const char *key);

/* An object's "median", "mean", "min", "max" and "stddev". */
Reported reported_from_json(const Json *object, double unit_ns);
/* A status other than 0 fails the sample; NaN changes nothing. */
void sample_set_exit(Sample *sample, double status);
/* Any signal fails the sample; 0 and NaN change nothing. */
void sample_set_signal(Sample *sample, double signal);

#endif
