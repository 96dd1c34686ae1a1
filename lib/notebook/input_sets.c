#include "notebook/input_sets.h"

#include "base/file.h"
#include "base/path.h"
#include "measure/inputs.h"
#include "notebook/consent.h"

#include <math.h>
#include <string.h>

int input_set_of(Project *project, const Definition *definition, FileList *files, Error *error) {
    *files = (FileList){0};
    const char *name = definition_get(definition, SETTING_INPUTS);
    if (!name) {
        return 0;
    }
    InputSetList sets = {0};
    TRY(db_list_input_sets(project->notebook, project->arena, &sets, error));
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

int input_set_load(Project *project, const char *name, InputSet *found, Error *error) {
    InputSetList sets = {0};
    TRY(db_list_input_sets(project->notebook, project->arena, &sets, error));
    StringList names = {0};
    EACH (set, &sets) {
        LIST_ADD(project->arena, &names, set->name);
        if (!text_equal(set->name, name)) {
            continue;
        }
        EACH (file, &set->files) {
            Error problem;
            if (input_hash(project->arena, file, project->root, &problem) < 0) {
                *file = (FileRecord){file->name, file->path, .bytes = NAN};
                project_warn(project, "input-missing", "%s", problem.message);
            }
        }
        *found = *set;
        return 0;
    }
    error_set(error, ERROR_USAGE, "there is no input set called '%s'", name);
    const char *nearest = strings_nearest(&names, name);
    return nearest ? FAIL_HINT(error, "did you mean '%s'?", nearest)
                   : FAIL_HINT(error, "define one with: benchbook inputs SET PATH...");
}

int input_set_define(Project *project, const char *name, const StringList *texts, InputSet *set,
                     Error *error) {
    Arena *arena = project->arena;
    if (!*name || (file_exists(name) && !file_is_folder(name)) || strchr(name, '=')) {
        error_set(error, ERROR_USAGE, "'%s' cannot name an input set", name);
        return FAIL_HINT(error, "put a name before the paths: benchbook inputs SET PATH...");
    }
    *set = (InputSet){name};
    TRY(inputs_parse(arena, texts, project->folder, &set->files, error));
    EACH (file, &set->files) {
        TRY(input_hash(arena, file, project->folder, error));
        const char *path = path_join(arena, project->folder, file->path);
        const char *inside =
            text_equal(project->root, "/") ? NULL : path_inside(project->root, path);
        file->path = inside ? inside : path;
    }
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(project->notebook, &transaction, error));
    TRY(db_save_input_set(project->notebook, set, error));
    TRY(consent_record_inputs(project, set, error));
    return db_commit(&transaction, error);
}
