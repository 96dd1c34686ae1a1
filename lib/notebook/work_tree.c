#include "notebook/work_tree.h"

#include "base/path.h"
#include "db/benchmarks.h"
#include "measure/inputs.h"
#include "measure/plan.h"
#include "notebook/input_sets.h"

static void add_if_below_root(Project *project, StringList *paths, const char *absolute) {
    const char *below = absolute ? path_inside(project->root, absolute) : NULL;
    if (below && !text_equal(below, ".")) {
        LIST_ADD(project->arena, paths, below);
    }
}

StringList work_tree_own_output(Project *project) {
    StringList paths = {0};
    EACH (path, &project->own_output) {
        add_if_below_root(project, &paths, *path);
    }
    return paths;
}

static void leave_out_inputs(Project *project, const Definition *definition, StringList *left_out) {
    Arena *arena = project->arena;
    const char *folder = plan_folder(arena, definition, project->root);
    FileList set;
    /* An unknown set is for `run` to refuse. */
    input_set_of(project, definition, &set, IGNORED_ERROR);
    EACH (file, &set) {
        add_if_below_root(project, left_out, path_join(arena, project->root, file->path));
    }
    EACH (text, &definition->values[SETTING_INPUT]) {
        const char *path = NULL;
        input_split(arena, *text, folder, &path);
        path = path_join(arena, folder, path);
        if (!path_inside(path, folder)) {
            add_if_below_root(project, left_out, path);
        }
    }
}

static void leave_out_results(Project *project, const Definition *definition,
                              StringList *left_out) {
    const char *folder = plan_folder(project->arena, definition, project->root);
    StringList results = definition->values[SETTING_WRITES];
    results.capacity = 0; /* so that adding copies them */
    if (definition_stdout_file(definition)) {
        LIST_ADD(project->arena, &results, definition_stdout_file(definition));
    }
    EACH (path, &results) {
        add_if_below_root(project, left_out, path_join(project->arena, folder, *path));
    }
}

int work_tree_rules(Project *project, const Definition *definition, SnapshotRules *rules,
                    Error *error) {
    bool builds = definition && definition_get(definition, SETTING_BUILD);
    *rules = (SnapshotRules){.without_compiled = builds, .left_out = work_tree_own_output(project)};
    ProductList products = {0};
    TRY(db_list_products(project->notebook, project->arena, &products, error));
    EACH (product, &products) {
        if (builds || !product->by_build) {
            LIST_ADD(project->arena, &rules->left_out, product->path);
        }
    }
    if (definition) {
        leave_out_inputs(project, definition, &rules->left_out);
        leave_out_results(project, definition, &rules->left_out);
    }
    return 0;
}

int work_tree_capture(Project *project, const Definition *definition, Code *code, Error *error) {
    *code = (Code){0};
    if (project->repo) {
        SnapshotRules rules;
        TRY(work_tree_rules(project, definition, &rules, error));
        vcs_capture(project->repo, project->arena, &rules, code, NULL);
    }
    return 0;
}

int work_tree_look(Project *project, const Definition *definition, Code *code, Error *error) {
    SnapshotRules rules;
    TRY(work_tree_rules(project, definition, &rules, error));
    EACH (look, &project->looks) {
        if (look->rules.without_compiled == rules.without_compiled &&
            strings_equal(&look->rules.left_out, &rules.left_out)) {
            *code = look->code;
            return 0;
        }
    }
    TRY(work_tree_capture(project, definition, code, error));
    LIST_ADD(project->arena, &project->looks, ((WorkTreeLook){rules, *code}));
    return 0;
}
