#include "notebook/project.h"

#include "base/file.h"
#include "base/path.h"
#include "db/benchmarks.h"

static const char notebook_outside_git[] = ".benchbook/notebook.db";

/* The nearest folder that has a notebook, else `folder` itself. */
static const char *find_holder(Arena *arena, const char *folder) {
    for (const char *above = folder;; above = path_parent(arena, above)) {
        if (file_exists(path_join(arena, above, notebook_outside_git))) {
            return above;
        }
        if (text_equal(above, "/")) {
            return folder;
        }
    }
}

/* Absolute, with the links among its folders resolved as the system would. */
static const char *named_path(const Project *project, const char *named) {
    Arena *arena = project->arena;
    const char *name = path_name(named);
    const char *folder = path_real(arena, text_printf(arena, "%.*s.", (int)(name - named), named));
    return folder ? path_join(arena, folder, name) : path_join(arena, project->folder, named);
}

int project_locate(Project *project, const char *folder, const char *named, Error *error) {
    Arena *arena = project->arena;
    project->folder = path_real(arena, folder);
    if (!project->folder) {
        error_set_errno(error, "cannot find the current folder");
        return FAIL_HINT(error, "change to a folder that exists");
    }
    project->repo = vcs_open(project->folder);
    if (!text_is_empty(named)) {
        project->notebook_path = named_path(project, named);
    } else if (project->repo) {
        project->notebook_path =
            path_join(arena, vcs_common_dir(project->repo), "benchbook/notebook.db");
    } else {
        project->notebook_path =
            path_join(arena, find_holder(arena, project->folder), notebook_outside_git);
    }
    project->root = project->repo ? vcs_work_tree(project->repo) : NULL;
    if (!project->root) {
        const char *parent = path_parent(arena, project->notebook_path);
        bool held = text_equal(path_name(parent), ".benchbook");
        project->root = held ? path_parent(arena, parent) : "/";
    }
    return 0;
}

int project_open_notebook(Project *project, Error *error) {
    if (project->notebook) {
        return 0;
    }
    TRY(db_open(project->notebook_path, &project->notebook, error));
    SCOPED_ARENA(scratch);
    DefinitionList definitions;
    TRY(db_list_definitions(project->notebook, &scratch, true, &definitions, error));
    EACH (definition, &definitions) {
        secrets_add(project->arena, &project->secrets, definition);
    }
    return 0;
}

bool project_masks_to(const Project *project, const Definition *own, const Definition *masked) {
    SCOPED_ARENA(scratch);
    Definition leaving = secrets_mask_definition(&scratch, &project->secrets, own);
    StringList *variables = &leaving.values[SETTING_ENV];
    for (size_t i = 0; i < variables->count; i++) {
        const char *whole = own->values[SETTING_ENV].items[i];
        if (strings_contain(&masked->values[SETTING_ENV], whole)) {
            variables->items[i] = whole;
        }
    }
    return definition_equal(&leaving, masked) && !definition_equal(own, masked);
}

void project_close(Project *project) {
    if (project->notebook) {
        db_close(&project->notebook);
    }
    if (project->repo) {
        vcs_close(&project->repo);
    }
}

const char *project_file_path(const Project *project) {
    return text_equal(project->root, "/")
               ? NULL
               : path_join(project->arena, project->root, "benchbook.json");
}

const char *project_first_command(const Project *project) {
    const char *path = project_file_path(project);
    return path && file_exists(path) ? "benchbook run --all" : "benchbook run -- COMMAND [ARG]...";
}

void project_say(const Project *project, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *remark = text_vprintf(project->arena, format, arguments);
    va_end(arguments);
    if (project->user.say) {
        project->user.say(project->user.context, remark);
    }
}

void project_warn(const Project *project, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vprintf(project->arena, format, arguments);
    va_end(arguments);
    if (project->user.warn) {
        project->user.warn(project->user.context, code, message);
    }
}

void project_warn_all(const Project *project, const WarningList *warnings) {
    EACH (warning, warnings) {
        project_warn(project, warning->code, "%s", warning->message);
    }
}
