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
    bool is_local;                /* its definition was chosen here, and not only merged in */
} Benchmark;

typedef LIST(Benchmark) BenchmarkList;

/* The one last used comes first. */
int db_list_benchmarks(Notebook *notebook, Arena *arena, BenchmarkList *benchmarks, Error *error);
/* Makes it the default, creating it if need be. NULL members keep what is stored, and an empty
 * fingerprint clears it. */
int db_use_benchmark(Notebook *notebook, const Benchmark *benchmark, Error *error);
int db_set_file_fingerprint(Notebook *notebook, const char *benchmark, const char *fingerprint,
                            Error *error);

typedef LIST(Definition) DefinitionList;

/* Each that any benchmark or run has had, once; or only those that set a variable. */
int db_list_definitions(Notebook *notebook, Arena *arena, bool only_with_env,
                        DefinitionList *definitions, Error *error);
/* Those that one benchmark has had. */
int db_list_definitions_of(Notebook *notebook, Arena *arena, const char *benchmark,
                           DefinitionList *definitions, Error *error);

/* A seal says that one user agreed to run one definition or input set; see notebook/consent.h. */
int db_add_seal(Notebook *notebook, const char *seal, Error *error);
int db_list_seals(Notebook *notebook, Arena *arena, StringList *seals, Error *error);

int db_list_products(Notebook *notebook, Arena *arena, ProductList *products, Error *error);
int db_add_products(Notebook *notebook, const ProductList *products, Error *error);

typedef struct {
    const char *name;
    FileList files;       /* names and paths only; paths from the project's root, or absolute */
    bool is_defined_here; /* it was not merged in */
    bool has_changed;     /* another version of it has other files */
} InputSet;

typedef LIST(InputSet) InputSetList;

int db_list_input_sets(Notebook *notebook, Arena *arena, InputSetList *sets, Error *error);
int db_save_input_set(Notebook *notebook, const InputSet *set, Error *error);

#endif
