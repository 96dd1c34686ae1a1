#include "measure/plan.h"

#include "base/buffer.h"
#include "base/path.h"
#include "base/process.h"
#include "base/quantity.h"
#include "base/words.h"
#include "measure/inputs.h"
#include "measure/ranges.h"
#include "measure/variables.h"

#include <math.h>
#include <string.h>

enum {
    MOST_WARMUPS = 1000000,
    HIGHEST_CPU = 1023,
};

const char *plan_folder(Arena *arena, const Definition *definition, const char *root) {
    const char *folder = definition_get(definition, SETTING_FOLDER);
    return path_join(arena, root, folder ? folder : ".");
}

bool plan_uses(const Definition *definition, const char *name) {
    SCOPED_ARENA(scratch);
    StringList texts = definition_texts(&scratch, definition, TRAIT_PER_CASE);
    return strstr(strings_join(&scratch, &texts, " "), text_printf(&scratch, "{%s}", name)) != NULL;
}

const char *plan_value_at(Arena *arena, const StringList *values, const char *text,
                          size_t *length) {
    *length = *text == '{' ? strcspn(text + 1, "{}=") + 2 : 0;
    return *length > 2 && text[*length - 1] == '}'
               ? environment_value(values, text_copy_part(arena, text + 1, *length - 2))
               : NULL;
}

const char *plan_fill(Arena *arena, const char *text, const StringList *values, bool shell) {
    SCOPED_BUFFER(filled);
    for (const char *at = text; *at; at++) {
        size_t length = 0;
        const char *value = plan_value_at(arena, values, at, &length);
        /* ${name} belongs to the shell. */
        if (!value || (shell && at > text && at[-1] == '$')) {
            buffer_add_char(&filled, *at);
            continue;
        }
        if (shell) {
            value = words_quote_within(arena, value, words_quoting_at(text, (size_t)(at - text)));
        }
        buffer_add_text(&filled, value);
        at += length - 1;
    }
    return buffer_copy(arena, &filled);
}

static int read_ignored_exits(Arena *arena, Plan *plan, Error *error) {
    const char *text = definition_get(plan->definition, SETTING_IGNORE_FAILURE);
    IdList codes = {0};
    if (text) {
        TRY(integers_parse(arena, "--ignore-failure", text_equal(text, "all") ? "0-255" : text, 255,
                           &codes, error));
    }
    EACH (code, &codes) {
        /* A shell's ways of saying that the program never ran. */
        plan->ignored_exits[*code] = *code != 126 && *code != 127;
    }
    return 0;
}

static int read_surroundings(Arena *arena, Plan *plan, Error *error) {
    const Definition *definition = plan->definition;
    const char *text = NULL;
    int64_t warmups = 1;
    int64_t nice = 0;
    if ((text = definition_get(definition, SETTING_WARMUP))) {
        TRY(quantity_parse_integer("--warmup", text, 0, MOST_WARMUPS, &warmups, error));
    }
    if ((text = definition_get(definition, SETTING_TIMEOUT))) {
        TRY(quantity_parse_duration("--timeout", text, &plan->timeout_ns, error));
    }
    if ((text = definition_get(definition, SETTING_CPU))) {
        TRY(integers_parse(arena, "--cpu", text, HIGHEST_CPU, &plan->cpus, error));
    }
    if ((text = definition_get(definition, SETTING_NICE))) {
        TRY(quantity_parse_integer("--nice", text, -20, 19, &nice, error));
        plan->has_nice = true;
    }
    plan->warmups = (size_t)warmups;
    plan->nice = (int)nice;
    TRY(variables_supply(arena, definition, &plan->supplied, error));
    if (definition_get(definition, SETTING_READY) && !definition_get(definition, SETTING_SERVER)) {
        error_set(error, ERROR_USAGE,
                  "--ready asks whether a server is up, and there is no --server");
        return FAIL_HINT(error, "give both, or clear it with --ready ''");
    }
    return read_ignored_exits(arena, plan, error);
}

static int gather_inputs(Arena *arena, Plan *plan, const FileList *set, Error *error) {
    StringList texts = {0};
    EACH (file, set) {
        const char *path =
            file->path[0] == '/' || text_equal(plan->root, "/")
                ? path_join(arena, plan->root, file->path)
                : path_relative(arena, plan->folder, path_join(arena, plan->root, file->path));
        LIST_ADD(arena, &texts,
                 strchr(file->name, '/') ? path : text_printf(arena, "%s=%s", file->name, path));
    }
    LIST_ADD_ALL(arena, &texts, &plan->definition->values[SETTING_INPUT]);
    TRY(inputs_parse(arena, &texts, plan->folder, &plan->inputs, error));
    if (plan->inputs.count == 0 && plan_uses(plan->definition, "input")) {
        error_set(error, ERROR_USAGE, "the benchmark uses {input}, but has no inputs");
        return FAIL_HINT(error, "name them with --input PATH or --inputs SET");
    }
    return 0;
}

/* Replaces each case by one for every value of the parameter. */
static int multiply_cases(Arena *arena, Plan *plan, const char *text, Error *error) {
    Parameter parameter;
    TRY(parameter_parse(arena, "--param", text, &parameter, error));
    if (environment_value(&plan->cases.items[0].parameters, parameter.name)) {
        error_set(error, ERROR_USAGE, "--param %s is given twice", parameter.name);
        return FAIL_HINT(error, "list all its values at once, as in %s=1,2,4", parameter.name);
    }
    if (text_equal(parameter.name, "port") && definition_get(plan->definition, SETTING_SERVER)) {
        error_set(error, ERROR_USAGE,
                  "--param port: with --server, {port} is chosen for each side");
        return FAIL_HINT(error, "leave the parameter out, or give it another name");
    }
    if (plan->cases.count * parameter.values.count > MOST_CASES) {
        error_set(error, ERROR_USAGE, "--param %s makes more than the limit of %d cases",
                  parameter.name, MOST_CASES);
        return FAIL_HINT(error, "every combination of inputs and values is a case: give fewer");
    }
    Plan before = *plan;
    memset(&plan->cases, 0, sizeof plan->cases);
    EACH (old, &before.cases) {
        EACH (value, &parameter.values) {
            PlannedCase item = *old;
            const char *setting = text_printf(arena, "%s=%s", parameter.name, *value);
            item.parameters.capacity = 0; /* so that adding copies them */
            LIST_ADD(arena, &item.parameters, setting);
            item.name = item.name ? text_printf(arena, "%s %s", item.name, setting) : setting;
            LIST_ADD(arena, &plan->cases, item);
        }
    }
    return 0;
}

/* An amount of work is a number, or a size such as 50MB. */
static int read_work(Arena *arena, const char *text, PlannedCase *item, Error *error) {
    const char *filled = plan_fill(arena, text, &item->parameters, false);
    const char *unit = quantity_scan(filled, &item->work);
    item->work *= !unit ? 0 : *unit ? quantity_size_unit(unit + (*unit == ' ')) : 1;
    if (!(item->work > 0) || !isfinite(item->work)) {
        error_set(error, ERROR_USAGE, "--work: '%s' is not an amount above zero", filled);
        return FAIL_HINT(error, "write it like 5000, 20MB or {n}, and name the unit with --unit");
    }
    return 0;
}

int plan_make(Arena *arena, const Definition *definition, const char *root, const FileList *set,
              Plan *plan, Error *error) {
    *plan = (Plan){
        .definition = definition, .root = root, .folder = plan_folder(arena, definition, root)};
    if (definition->values[SETTING_COMMAND].count == 0) {
        error_set(error, ERROR_USAGE, "there is no command to time");
        return FAIL_HINT(error, "put it after --, as in: benchbook run -- ./program");
    }
    TRY(read_surroundings(arena, plan, error));
    TRY(gather_inputs(arena, plan, set, error));
    EACH (input, &plan->inputs) {
        LIST_ADD(arena, &plan->cases,
                 (PlannedCase){.name = input->name, .input = input, .work = NAN});
    }
    if (plan->cases.count == 0) {
        LIST_ADD(arena, &plan->cases, (PlannedCase){.work = NAN});
    }
    EACH (text, &definition->values[SETTING_PARAM]) {
        TRY(multiply_cases(arena, plan, *text, error));
    }
    const char *work = definition_get(definition, SETTING_WORK);
    EACH (item, &plan->cases) {
        item->name = item->name ? item->name : "default";
        if (work) {
            TRY(read_work(arena, work, item, error));
        }
    }
    return 0;
}

/* A bare number counts items; a size, like an input, counts bytes. */
static const char *work_unit(const Definition *definition) {
    const char *work = definition_get(definition, SETTING_WORK);
    const char *unit = definition_get(definition, SETTING_UNIT);
    if (!work || (unit && quantity_size_unit(unit) == 1)) {
        return NULL;
    }
    bool is_size = text_ends_with(work, "B") || text_ends_with(work, "b");
    return unit ? unit : is_size ? NULL : "items";
}

void plan_describe(Arena *arena, const Plan *plan, Run *run) {
    Definition *definition = NEW(arena, Definition);
    *definition = definition_without_criteria(plan->definition);
    run->definition = definition;
    const char *stdout_to = definition_get(plan->definition, SETTING_STDOUT);
    run->stdout_to = stdout_to ? stdout_to : "pipe";
    run->inputs = plan->inputs;
    EACH (planned, &plan->cases) {
        Case *item = run_add_case(arena, run, planned->name);
        item->parameters = planned->parameters;
        item->work = planned->work;
        item->work_unit = work_unit(plan->definition);
        if (planned->input) {
            item->input = planned->input->name;
            item->work = isnan(item->work) ? planned->input->bytes : item->work;
        }
    }
}
