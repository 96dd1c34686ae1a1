/* Benchmarks and what is remembered for running them. */
#ifndef DB_BENCHMARKS_H
#define DB_BENCHMARKS_H

#include "db/transaction.h"
#include "model/run.h"

typedef struct {
    const char *name;
    const Definition *definition; /* NULL when it has only imported or `versus` runs */
    const char *file_fingerprint; /* of the benchbook.json definition that it last took up */
    const char *used_at;          /* NULL when never used, as for `versus` */
} Benchmark;

typedef LIST(Benchmark) BenchmarkList;

/* The one last used comes first. */
int db_list_benchmarks(Notebook *notebook, Arena *arena, BenchmarkList *benchmarks, Error *error);
/* Makes it the default, creating it if need be. NULL members keep what is stored. */
int db_use_benchmark(Notebook *notebook, const Benchmark *benchmark, Error *error);

/* A seal says that one user agreed to run one definition; see cli/consent.h. */
int db_add_seal(Notebook *notebook, const char *seal, Error *error);
int db_has_seal(Notebook *notebook, const char *seal, bool *found, Error *error);

int db_list_products(Notebook *notebook, Arena *arena, ProductList *products, Error *error);
int db_add_products(Notebook *notebook, const ProductList *products, Error *error);

typedef struct {
    const char *name;
    FileList files; /* names and paths only; paths from the project's root, or absolute */
} InputSet;

typedef LIST(InputSet) InputSetList;

int db_list_input_sets(Notebook *notebook, Arena *arena, InputSetList *sets, Error *error);
int db_save_input_set(Notebook *notebook, const InputSet *set, Error *error);

#endif
