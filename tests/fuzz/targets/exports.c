/* An export is merged, its newest runs must load, and the merge is rolled back. */
#include "tests/fuzz/fuzz.h"

#include "db/runs.h"
#include "notebook/merging.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED_ARENA(arena);
    SCOPED_SOURCE(source);
    source = fuzz_source(data, size);
    if (!source || !merging_recognises(source)) {
        return 0;
    }
    Merge merge;
    Project project = fuzz_project(&arena);
    Error error;
    SCOPED_TRANSACTION(transaction);
    CHECK(db_begin(project.notebook, &transaction, &error) == 0);
    if (merging_import(&project, source, &merge, &error) == 0) {
        IdList ids = {0};
        CHECK(db_find_runs(project.notebook, &arena, &(RunFilter){.limit = 4}, &ids, &error) == 0);
        EACH (id, &ids) {
            Run *run = NULL;
            CHECK(db_load_run(project.notebook, &arena, *id, RUN_WITH_SAMPLES, &run, &error) == 0);
        }
    }
    return 0;
}
