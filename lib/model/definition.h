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
    SETTING_INPUT, /* [NAME=]PATH */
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
    SETTING_WRITES,
    SETTING_CARRY,
    SETTING_METRIC, /* NAME[:higher]=REGEX */
    SETTING_JUDGE,
    SETTING_LIMIT,
    SETTING_THRESHOLD,
    SETTING_HARNESS, /* its name, "auto", or "none" to time a harness like any command */
    SETTING_SERVER,
    SETTING_READY,
    SETTING_TIME_SLICE,
    SETTING_LAYOUTS,
    SETTING_COUNT,
} Setting;

typedef enum {
    SHAPE_FLAG, /* no value, or the one value "true" */
    SHAPE_SINGLE,
    SHAPE_LIST,
} SettingShape;

typedef enum {
    TRAIT_RUNS = 1 << 0,      /* the command, or a line for the shell */
    TRAIT_PATHS = 1 << 1,     /* from the folder, or absolute */
    TRAIT_PER_CASE = 1 << 2,  /* {input} and the parameters are filled in */
    TRAIT_PER_SIDE = 1 << 3,  /* so are the names of a matrix */
    TRAIT_UNMASKED = 1 << 4,  /* so is {env:NAME} */
    TRAIT_TODAYS = 1 << 5,    /* old code is measured with today's value */
    TRAIT_HARMLESS = 1 << 6,  /* under another value, the program is still the same */
    TRAIT_CRITERION = 1 << 7, /* it says how a run is judged, and is no part of its definition */
    TRAIT_CHECK = 1 << 8,     /* a gate may pass more when a value goes */
    TRAIT_WAIVER = 1 << 9,    /* or when one comes */
} SettingTrait;

typedef struct {
    const char *name;
    SettingShape shape;
    unsigned traits;
} SettingInfo;

extern const SettingInfo settings[SETTING_COUNT];

typedef struct {
    StringList values[SETTING_COUNT];
} Definition;

/* SETTING_COUNT for an unknown name. */
Setting setting_named(const char *name);
/* Whether it has all of them. */
bool setting_has(Setting setting, unsigned traits);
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
/* `definition`, but for the settings of this trait, which are as in `other`. */
Definition definition_with(const Definition *definition, SettingTrait trait,
                           const Definition *other);
/* The values of the settings that have all these traits. */
StringList definition_texts(Arena *arena, const Definition *definition, unsigned traits);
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
