#include "pages/inputs_page.h"

#include "base/words.h"

void input_sets_page(Node *page, const InputSetList *sets) {
    static const Column columns[] = {{"name", "set"}, {"count", "inputs"}, {"names", "names"}};
    Node *table = doc_table(page, "sets", columns, COUNT_OF(columns));
    EACH (set, sets) {
        StringList names = {0};
        EACH (file, &set->files) {
            LIST_ADD(doc_arena(page), &names, file->name);
        }
        doc_row(table, (Cell[]){cell_text(set->name), cell_count((double)names.count),
                                cell_text(strings_summarise(doc_arena(page), &names, 8))});
    }
    if (sets->count == 0) {
        doc_line(page, TONE_PLAIN,
                 "No input set has a name yet. Give one: benchbook inputs SET PATH...");
    }
}

void input_set_page(Node *page, const InputSet *set) {
    static const Column columns[] = {
        {"name", "input"}, {"path", "path"}, {"bytes", "size"}, {"sha256"}, {NULL, "SHA-256"}};
    doc_field(page, "name", NULL, cell_text(set->name));
    doc_line(page, TONE_STRONG, "%s  (benchbook run --inputs %s)", set->name,
             words_quote(doc_arena(page), set->name));
    Node *table = doc_table(page, "inputs", columns, COUNT_OF(columns));
    EACH (file, &set->files) {
        const char *digest =
            file->sha256 ? text_copy_part(doc_arena(page), file->sha256, 12) : NULL;
        doc_row(table,
                (Cell[]){cell_text(file->name), cell_text(file->path), cell_size(file->bytes),
                         cell_text(file->sha256), cell_text(digest)});
    }
}
