#include "cli/run_code.h"

#include "base/path.h"
#include "db/benchmarks.h"
#include "measure/inputs.h"
#include "measure/plan.h"

int run_code_input_set(Context *context, const Definition *definition, FileList *files,
                       Error *error) {
    *files = (FileList){0};
    const char *name = definition_get(definition, SETTING_INPUTS);
    if (!name) {
        return 0;
    }
    Notebook *notebook = NULL;
    InputSetList sets = {0};
    TRY(context_notebook(context, &notebook, error));
    TRY(db_list_input_sets(notebook, context->arena, &sets, error));
    EACH (set, &sets) {
        if (text_equal(set->name, name)) {
            *files = set->files;
            return 0;
        }
    }
    error_set(error, ERROR_USAGE, "there is no input set called '%s'", name);
    return FAIL_HINT(
        error, "`benchbook inputs` lists the sets, and `benchbook inputs SET PATH...` defines one");
}

static void add_if_below_root(Context *context, StringList *paths, const char *absolute) {
    const char *below = absolute ? path_inside(context->root, absolute) : NULL;
    if (below && !text_equal(below, ".")) {
        LIST_ADD(context->arena, paths, below);
    }
}

StringList run_code_own_output(Context *context) {
    StringList paths = {0};
    const char *named = option_value(context, "output");
    add_if_below_root(context, &paths,
                      named ? path_join(context->arena, context->folder, named) : NULL);
    add_if_below_root(context, &paths, path_real(context->arena, "/dev/stdout"));
    add_if_below_root(context, &paths, path_real(context->arena, "/dev/stderr"));
    return paths;
}

static void leave_out_inputs(Context *context, const Definition *definition, StringList *left_out) {
    Arena *arena = context->arena;
    const char *folder = plan_folder(arena, definition, context->root);
    FileList set;
    Error ignored; /* an unknown set is for `run` to refuse */
    run_code_input_set(context, definition, &set, &ignored);
    EACH (file, &set) {
        add_if_below_root(context, left_out, path_join(arena, context->root, file->path));
    }
    EACH (text, &definition->values[SETTING_INPUT]) {
        const char *path = NULL;
        input_split(arena, *text, folder, &path);
        path = path_join(arena, folder, path);
        if (!path_inside(path, folder)) {
            add_if_below_root(context, left_out, path);
        }
    }
}

int run_code_rules(Context *context, const Definition *definition, SnapshotRules *rules,
                   Error *error) {
    bool builds = definition && definition_get(definition, SETTING_BUILD);
    *rules = (SnapshotRules){.without_compiled = builds, .left_out = run_code_own_output(context)};
    Notebook *notebook = NULL;
    ProductList products = {0};
    TRY(context_notebook(context, &notebook, error));
    TRY(db_list_products(notebook, context->arena, &products, error));
    EACH (product, &products) {
        if (builds || !product->by_build) {
            LIST_ADD(context->arena, &rules->left_out, product->path);
        }
    }
    if (definition) {
        leave_out_inputs(context, definition, &rules->left_out);
    }
    return 0;
}

int run_code_capture(Context *context, const Definition *definition, Code *code, Error *error) {
    *code = (Code){0};
    if (context->repo) {
        SnapshotRules rules;
        TRY(run_code_rules(context, definition, &rules, error));
        vcs_capture(context->repo, context->arena, &rules, code, NULL);
    }
    return 0;
}
