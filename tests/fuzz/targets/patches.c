/* A patch that came with an import, as it is taken apart and searched on its way out again. */
#include "tests/fuzz/fuzz.h"

#include "notebook/secret_files.h"
#include "vcs/patch.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED_ARENA(arena);
    const char *next = (const char *)data;
    PatchParts parts = patch_split(&arena, next, size);
    EACH (part, &parts) {
        CHECK(part->start == next && part->length > 0);
        next += part->length;
        SCOPED_BUFFER(contents);
        if (part->kind == PART_FILE && patch_part_contents(part, &contents)) {
            CHECK(part->old_path && strlen(buffer_text(&contents)) == contents.length);
            file_looks_secret(part->path, buffer_text(&contents));
        }
    }
    CHECK(next == (const char *)data + size);
    return 0;
}
