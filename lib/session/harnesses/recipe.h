/* What benchbook knows of one harness: how to recognise it, and the arguments for one short
 * measurement. Its report is read by an importer. The user's own flags say how to measure and win
 * over ours; where the report goes is ours to say. */
#ifndef SESSION_HARNESSES_RECIPE_H
#define SESSION_HARNESSES_RECIPE_H

#include "model/case.h"

#include "base/text.h"

typedef struct Harness Harness;

/* One program that holds benchmarks. */
typedef struct {
    const Harness *harness;
    const char *label; /* tells it from the others of one command: a package, a target; or NULL */
    StringList words;  /* the program and the user's arguments */
    const char *folder;
    StringList variables; /* NAME=VALUE, beyond the command's own */
    bool takes_whole_seconds;
} Suite;

typedef LIST(Suite) SuiteList;

/* One execution of a suite, for a recipe to complete. */
typedef struct {
    Arena *arena;
    Suite suite;         /* a copy */
    const char *folder;  /* an empty one, for whatever the harness would keep */
    const char *report;  /* a file in it */
    const char *only;    /* the one benchmark to run, or NULL */
    StringList wanted;   /* with --case, the names that are known to match */
    StringList unwanted; /* and those that are known not to */
} Invocation;

/* What a recipe may use on one side before anything is measured. */
typedef struct {
    Arena *arena;
    const char *folder; /* the side's own, until the session ends */
    void *context;
    /* Executes the suite's words as they are, and gives the standard output. */
    int (*run)(void *context, const Suite *suite, const char **output, Error *error);
    /* The harness that a program was built with, or NULL. */
    const Harness *(*recognise)(void *context, const char *program);
} Workbench;

typedef enum {
    REPORT_PRINTED,
    REPORT_IN_FILE,
    REPORT_AS_LOOPS, /* on the stopwatch's channel */
} ReportPlace;

/* Lists end in NULL. Any list, and any function but `measure`, may be missing. */
struct Harness {
    const char *name;
    bool (*is_command)(const StringList *words);
    const char *const *marks; /* text in a program that was built with it */
    const char *const *signs; /* globs for a line of its results */

    /* Turns the command as it was typed into the programs to execute. */
    int (*prepare)(const Workbench *bench, Suite typed, SuiteList *suites, Error *error);
    void (*measure)(Invocation *invocation);
    ReportPlace report;
    bool (*can_run_one)(const Suite *suite); /* whether `measure` heeds `only` */
    /* Mends a reported case. `cpus` is how many the program may use. */
    void (*tidy)(Arena *arena, const Suite *suite, size_t cpus, Case *item);

    /* Has it print its benchmarks, and gives the name on one such line or NULL. */
    void (*list)(Invocation *invocation);
    const char *(*listed_name)(Arena *arena, const char *line);
    bool lists_families; /* a listed NAME stands for any NAME/... too */
};

extern const Harness benchbook_harness, cargo_harness, catch2_harness, criterion_harness,
    go_harness, google_harness, jmh_harness, pytest_harness;

/* Each flag that `flags` names is met as FLAG, FLAG=VALUE or FLAG VALUE. */
bool suite_has_flag(const Suite *suite, const char *const *flags);
void suite_add(Arena *arena, Suite *suite, const char *const *words);
void invocation_add(Invocation *invocation, const char *const *words);
/* Adds the words unless the user gave the flag with which they start. */
void invocation_suggest(Invocation *invocation, const char *const *words);
/* Removes flags that take a value. */
void invocation_remove(Invocation *invocation, const char *const *flags);
/* Removes the arguments after --bench that are neither flags nor the values of `valued` ones. */
void invocation_remove_filters(Invocation *invocation, const char *const *valued);

/* The index of the word that follows `program` and `verb`, as in "env A=b go test"; or 0. */
size_t words_find_verb(const StringList *words, const char *program, const char *verb);
/* With a backslash before each of the `special` characters. */
const char *escape_with_backslashes(Arena *arena, const char *text, const char *special);
const char *regex_literal(Arena *arena, const char *text);
/* Whether a wanted name starts with this. */
bool invocation_wants_prefix(const Invocation *invocation, const char *prefix);
bool always(const Suite *suite);

/* For a `cargo bench` command: compiles its targets, and gives a suite for each. */
int cargo_compile(const Workbench *bench, Suite typed, SuiteList *suites, Error *error);

#endif
