/* benchbook.json: what is read can be written and read again unchanged. */
#include "tests/fuzz/fuzz.h"

#include "import/benchmarks_file.h"

static bool read_bytes(Arena *arena, const void *bytes, size_t size, FileBenchmarkList *list) {
    SCOPED_SOURCE(source);
    source = fuzz_source(bytes, size);
    Error error;
    return source && benchmarks_file_read(arena, source, list, &error) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED_ARENA(arena);
    FileBenchmarkList first = {0};
    FileBenchmarkList second = {0};
    if (!read_bytes(&arena, data, size, &first)) {
        return 0;
    }
    SCOPED_BUFFER(text);
    benchmarks_file_write(&first, &text);
    CHECK(read_bytes(&arena, text.data, text.length, &second) && second.count == first.count);
    EACH (before, &first) {
        bool kept = false;
        EACH (after, &second) {
            kept |= definition_equal(&before->definition, &after->definition) &&
                    before->goals.count == after->goals.count;
        }
        CHECK(kept);
    }
    return 0;
}
