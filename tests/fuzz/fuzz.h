/* What the fuzz targets share. Beyond not crashing, each checks what its parser promises. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "import/timings.h"
#include "notebook/project.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void fuzz_check(bool holds, const char *condition, const char *file, int line);
#define CHECK(condition) fuzz_check((condition), #condition, __FILE__, __LINE__)

/* The input up to its first NUL, as an argument would be. */
char *fuzz_text(Arena *arena, const uint8_t *data, size_t size);
/* NULL when it cannot be opened, as for damaged gzip data. */
Source *fuzz_source(const uint8_t *data, size_t size);
/* Outside git, with a notebook in $TMPDIR that stays open and holds one run. */
Project fuzz_project(Arena *arena);
/* Reads timings, and checks that what comes out is a run that the rest of benchbook can trust. */
void fuzz_timings(const uint8_t *data, size_t size, const TableOptions *options);

#endif
