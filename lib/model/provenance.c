#include "model/provenance.h"

#include "base/text.h"
#include "base/words.h"

#include <math.h>

Machine machine_unknown(void) {
    return (Machine){.cores = NAN, .memory_bytes = NAN, .load = NAN};
}

const char *code_describe(Arena *arena, const Code *code) {
    if (!code->commit) {
        return code->snapshot ? "uncommitted code" : "unknown code";
    }
    if (!code->snapshot && code->remark) {
        return text_printf(arena, "%.7s + unrecorded edits", code->commit);
    }
    size_t files = (size_t)code->changed_files;
    if (code->dirty && files > 0) {
        return text_printf(arena, "%.7s + edits to %zu file%s", code->commit, files,
                           text_plural(files));
    }
    if (code->dirty) {
        return text_printf(arena, "%.7s + edits", code->commit);
    }
    return code->branch ? text_printf(arena, "%.7s (%s)", code->commit, code->branch)
                        : text_printf(arena, "%.7s", code->commit);
}

StringList code_untracked_files(Arena *arena, const Code *code) {
    StringList paths = {0};
    if (code->untracked) {
        words_split(arena, code->untracked, &paths, IGNORED_ERROR);
    }
    return paths;
}

bool code_same(const Code *left, const Code *right) {
    return left->tree && text_equal(left->tree, right->tree);
}

bool code_is_plain_commit(const Code *code) {
    return code->commit && !code->snapshot && !code->dirty && !code->remark;
}
