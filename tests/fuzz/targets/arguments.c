/* A command line, one word a line, and its first word as a REF, a --part, a --param and a --cpu. */
#include "tests/fuzz/fuzz.h"

#include "cli/arguments.h"
#include "cli/parts.h"
#include "measure/ranges.h"
#include "notebook/refs.h"

static void try_ranges(Arena *arena, const char *text) {
    Error error;
    Parameter parameter = {0};
    if (parameter_parse(arena, "--param", text, &parameter, &error) == 0) {
        CHECK(!text_is_empty(parameter.name));
        CHECK(parameter.values.count >= 1 && parameter.values.count <= MOST_CASES);
    }
    IdList cpus = {0};
    if (integers_parse(arena, "--cpu", text, 1023, &cpus, &error) == 0) {
        EACH (cpu, &cpus) {
            CHECK(*cpu >= 0 && *cpu <= 1023);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED_ARENA(arena);
    StringList words = text_split(&arena, fuzz_text(&arena, data, size), '\n');
    Error error;
    Arguments arguments;
    if (arguments_parse(&arena, &words, &arguments, &error) == 0 && arguments.command) {
        arguments_check_operands(&arguments, &error);
    }
    try_ranges(&arena, words.items[0]);

    Project project = fuzz_project(&arena);
    Ref ref;
    if (ref_resolve(&project, NULL, words.items[0], &ref, &error) == 0) {
        CHECK(ref.run_id == 1);
    } else {
        CHECK(error.kind == ERROR_USAGE);
    }
    PartList parts = {0};
    parts_read(&arena, &(StringList){words.items, 1}, &parts, &error);
    return 0;
}
