#include "measure/inputs.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "cli/context.h"
#include "db/benchmarks.h"

#include <math.h>
#include <string.h>

static void list_sets(Context *context, const InputSetList *sets) {
    static const Column columns[] = {{"name", "set"}, {"count", "inputs"}, {"names", "names"}};
    Node *table = doc_table(context->page, "sets", columns, COUNT_OF(columns));
    EACH (set, sets) {
        StringList names = {0};
        EACH (file, &set->files) {
            LIST_ADD(context->arena, &names, file->name);
        }
        doc_row(table, (Cell[]){cell_text(set->name), cell_count((double)names.count),
                                cell_text(strings_summarise(context->arena, &names, 8))});
    }
    if (sets->count == 0) {
        doc_line(context->page, TONE_PLAIN,
                 "No input set has a name yet. Give one: benchbook inputs SET PATH...");
    }
}

static void show_set(Context *context, const InputSet *set) {
    static const Column columns[] = {
        {"name", "input"}, {"path", "path"}, {"bytes", "size"}, {"sha256"}, {NULL, "SHA-256"}};
    doc_field(context->page, "name", NULL, cell_text(set->name));
    doc_line(context->page, TONE_STRONG, "%s  (benchbook run --inputs %s)", set->name,
             words_quote(context->arena, set->name));
    Node *table = doc_table(context->page, "inputs", columns, COUNT_OF(columns));
    EACH (file, &set->files) {
        const char *digest = file->sha256 ? text_copy_part(context->arena, file->sha256, 12) : NULL;
        doc_row(table,
                (Cell[]){cell_text(file->name), cell_text(file->path), cell_size(file->bytes),
                         cell_text(file->sha256), cell_text(digest)});
    }
}

static int show_stored_set(Context *context, const InputSetList *sets, const char *name,
                           Error *error) {
    StringList names = {0};
    EACH (set, sets) {
        LIST_ADD(context->arena, &names, set->name);
        if (!text_equal(set->name, name)) {
            continue;
        }
        EACH (file, &set->files) {
            Error problem;
            if (input_hash(context->arena, file, context->root, &problem) < 0) {
                *file = (FileRecord){file->name, file->path, .bytes = NAN};
                doc_warn(context->page, "input-missing",
                         text_copy(context->arena, problem.message));
            }
        }
        show_set(context, set);
        return 0;
    }
    error_set(error, ERROR_USAGE, "there is no input set called '%s'", name);
    const char *nearest = strings_nearest(&names, name);
    return nearest ? FAIL_HINT(error, "did you mean '%s'?", nearest)
                   : FAIL_HINT(error, "define one with: benchbook inputs SET PATH...");
}

static int define_set(Context *context, const char *name, const StringList *texts, Error *error) {
    Arena *arena = context->arena;
    if (!*name || (file_exists(name) && !file_is_folder(name)) || strchr(name, '=')) {
        error_set(error, ERROR_USAGE, "'%s' cannot name an input set", name);
        return FAIL_HINT(error, "put a name before the paths: benchbook inputs SET PATH...");
    }
    InputSet set = {name};
    TRY(inputs_parse(arena, texts, context->folder, &set.files, error));
    EACH (file, &set.files) {
        TRY(input_hash(arena, file, context->folder, error));
        const char *path = path_join(arena, context->folder, file->path);
        const char *inside =
            text_equal(context->root, "/") ? NULL : path_inside(context->root, path);
        file->path = inside ? inside : path;
    }
    TRY(db_save_input_set(context->notebook, &set, error));
    show_set(context, &set);
    return 0;
}

static int run_inputs(Context *context, Error *error) {
    const StringList *operands = &context->operands;
    Notebook *notebook = NULL;
    TRY(context_notebook(context, &notebook, error));
    if (operands->count > 1) {
        return define_set(context, operands->items[0],
                          &(StringList){operands->items + 1, operands->count - 1}, error);
    }
    InputSetList sets;
    TRY(db_list_input_sets(notebook, context->arena, &sets, error));
    if (operands->count == 1) {
        return show_stored_set(context, &sets, operands->items[0], error);
    }
    list_sets(context, &sets);
    return 0;
}

const Command inputs_command = {
    .name = "inputs",
    .rank = 110,
    .usage = "[SET [[NAME=]PATH]...]",
    .summary = "List, show or define a named set of inputs",
    .description = "A set holds files or folders that `run --inputs SET` turns into cases. "
                   "Defining it again replaces it. Each run records the size and SHA-256 that its "
                   "inputs had then; this command shows those that they have now.",
    .examples =
        (const Example[]){
            {"Define a set", "benchbook inputs texts small.txt big=corpus/all.txt"},
            {"Show it", "benchbook inputs texts"},
            {"List the sets", "benchbook inputs"},
            {0},
        },
    .most_operands = ANY_NUMBER,
    .operand_completion = COMPLETE_FILE,
    .run = run_inputs,
};
