/* What a benchmark remembers: the options of `run`, as text, by their long names. Everything that
 * stores, compares or amends a definition goes through the one table of settings. */
#ifndef MODEL_DEFINITION_H
#define MODEL_DEFINITION_H

#include "base/hash.h"
#include "base/text.h"

typedef enum {
    SETTING_COMMAND, /* argv; with SETTING_SHELL, one line of shell text */
    SETTING_SHELL,
    SETTING_FOLDER, /* from the project's root, or absolute; unset is the root */
    SETTING_BUILD,
    SETTING_SETUP,
    SETTING_PREPARE,
    SETTING_CLEANUP,
    SETTING_VERIFY,
    SETTING_INPUT, /* [NAME=]PATH, from the folder or absolute */
    SETTING_INPUTS,
    SETTING_PARAM,
    SETTING_ENV, /* NAME=VALUE, or NAME to take the value from the environment */
    SETTING_STDIN,
    SETTING_WORK,
    SETTING_UNIT,
    SETTING_WARMUP,
    SETTING_TIMEOUT,
    SETTING_IGNORE_FAILURE, /* "all", or codes such as "1,2" */
    SETTING_CPU,
    SETTING_NICE,
    SETTING_SHOW_OUTPUT,
    SETTING_NO_OUTPUT_CHECK,
    SETTING_STDOUT, /* "pipe", "null" or a path; unset is "pipe" */
    SETTING_WRITES, /* paths, from the folder or absolute, like the next */
    SETTING_CARRY,
    SETTING_METRIC, /* NAME[:higher]=REGEX */
    SETTING_JUDGE,  /* this and the next two are its criteria, which change nothing that runs */
    SETTING_LIMIT,
    SETTING_THRESHOLD,
    SETTING_HARNESS, /* its name, "auto", or "none" to time a harness like any command */
    SETTING_SERVER,
    SETTING_READY,
    SETTING_TIME_SLICE, /* like the criteria, it is no part of a run's definition */
    SETTING_LAYOUTS,    /* like the criteria, no part of a run's definition */
    SETTING_COUNT,
} Setting;

typedef enum {
    SHAPE_FLAG, /* no value, or the one value "true" */
    SHAPE_SINGLE,
    SHAPE_LIST,
} SettingShape;

typedef struct {
    const char *name;
    SettingShape shape;
} SettingInfo;

extern const SettingInfo settings[SETTING_COUNT];

typedef struct {
    StringList values[SETTING_COUNT];
} Definition;

/* SETTING_COUNT for an unknown name. */
Setting setting_named(const char *name);
/* The option that clears a flag: "no-shell", "output-check". */
const char *setting_opposite(Arena *arena, Setting flag);
/* The first value, or NULL when unset. */
const char *definition_get(const Definition *definition, Setting setting);
/* Replaces the setting with one value; NULL or "" clears it. */
void definition_set(Arena *arena, Definition *definition, Setting setting, const char *value);
/* The file that timed executions write to, or NULL. */
const char *definition_stdout_file(const Definition *definition);
bool definition_has_harness(const Definition *definition);
/* What is left of it in a run, which keeps its criteria apart. */
Definition definition_without_criteria(const Definition *definition);
/* `definition`, but judged as `other` is. */
Definition definition_with_criteria_of(const Definition *definition, const Definition *other);
/* The names of the settings that differ, criteria aside. */
StringList definition_changes(Arena *arena, const Definition *before, const Definition *after);
/* Whether none does. Either may be NULL. */
bool definition_equal(const Definition *left, const Definition *right);
/* Equal, and in their criteria too. */
bool definition_identical(const Definition *left, const Definition *right);
/* Whether a gate could pass under it what would fail under `former`, on the same code. */
bool definition_checks_less(const Definition *definition, const Definition *former);
/* Equal for identical definitions, in every release. */
Digest definition_fingerprint(const Definition *definition);
/* Gives each variable that has only a name the value that `other` has for it, if any. */
void definition_supply_env(Arena *arena, Definition *definition, const Definition *other);
/* The command as one would type it. */
const char *definition_command_line(Arena *arena, const Definition *definition);

/* The arguments of `run` that turn one definition into the other, when typed in the folder of `to`.
 */
const char *definition_amendment(Arena *arena, const Definition *from, const Definition *to);

#endif
