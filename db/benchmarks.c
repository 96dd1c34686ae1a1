#include "db/benchmarks.h"

#include "base/clock.h"
#include "base/random.h"
#include "db/table.h"

static const StoredField benchmark_fields[] = {
    FIELD(Benchmark, name, NAME),
    {"definition", FIELD_DEFINITION, offsetof(Benchmark, definition),
     .reading = "coalesce(definition, (SELECT definition FROM definitions WHERE benchmark = name "
                "ORDER BY used_at DESC, definition))"},
    FIELD(Benchmark, file_fingerprint, TEXT),
    FIELD(Benchmark, used_at, TEXT),
    {"is_local", FIELD_FLAG, offsetof(Benchmark, is_local), .reading = "definition IS NOT NULL"},
    {0},
};

static const StoredField product_fields[] = {
    FIELD(Product, path, NAME),
    FIELD(Product, by_build, FLAG),
    {0},
};

static const StoredField file_fields[] = {
    FIELD(FileRecord, name, NAME),
    FIELD(FileRecord, path, NAME),
    {0},
};

static const TableMapping benchmark_table = {"benchmarks", sizeof(Benchmark), benchmark_fields};
static const TableMapping product_table = {"products", sizeof(Product), product_fields};
static const TableMapping set_files = {"input_set_files", sizeof(FileRecord), file_fields,
                                       "input_set_id", "position"};

int db_list_benchmarks(Notebook *notebook, Arena *arena, BenchmarkList *benchmarks, Error *error) {
    return table_load(notebook, arena, &benchmark_table,
                      "ORDER BY use_order DESC, used_at DESC, name", NO_VALUES, benchmarks, error);
}

int db_use_benchmark(Notebook *notebook, const Benchmark *benchmark, Error *error) {
    SCOPED_ARENA(scratch);
    const char *definition = definition_to_words(&scratch, benchmark->definition);
    const char *now = benchmark->used_at ? benchmark->used_at : timestamp_now(&scratch);
    ValueList values = VALUES(value_text(benchmark->name), value_text(definition), value_text(now),
                              value_text(benchmark->file_fingerprint));
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(table_need_benchmark(notebook, benchmark->name, error));
    TRY(sql_run(notebook,
                "UPDATE benchmarks SET definition = coalesce(?2, definition), used_at = ?3, "
                "file_fingerprint = nullif(coalesce(?4, file_fingerprint), ''), "
                "use_order = (SELECT coalesce(max(use_order), 0) + 1 FROM benchmarks) "
                "WHERE name = ?1",
                values, error));
    if (definition) {
        TRY(sql_run(notebook,
                    "INSERT INTO definitions (benchmark, definition, used_at) VALUES (?1, ?2, ?3) "
                    "ON CONFLICT DO UPDATE SET used_at = ?3",
                    (ValueList){values.items, 3}, error));
    }
    return db_commit(&transaction, error);
}

int db_set_file_fingerprint(Notebook *notebook, const char *benchmark, const char *fingerprint,
                            Error *error) {
    return sql_write(notebook, "UPDATE benchmarks SET file_fingerprint = ? WHERE name = ?",
                     VALUES(value_text(fingerprint), value_text(benchmark)), error);
}

/* One that cannot be read is reported when its run or benchmark is loaded. */
static int load_definitions(Notebook *notebook, Arena *arena, const char *sql, ValueList values,
                            DefinitionList *definitions, Error *error) {
    StringList texts;
    TRY(sql_texts(notebook, arena, sql, values, &texts, error));
    *definitions = (DefinitionList){0};
    EACH (text, &texts) {
        Definition definition;
        if (definition_from_words(arena, *text, &definition)) {
            LIST_ADD(arena, definitions, definition);
        }
    }
    return 0;
}

int db_list_definitions(Notebook *notebook, Arena *arena, bool only_with_env,
                        DefinitionList *definitions, Error *error) {
    /* Every command asks for the first kind, so runs_with_env has this very condition. */
    const char *condition = only_with_env ? "GLOB '* env=*'" : "IS NOT NULL";
    const char *sql =
        text_printf(arena,
                    "SELECT definition FROM definitions WHERE definition %s UNION "
                    "SELECT * FROM (SELECT DISTINCT definition FROM runs WHERE definition %s)",
                    condition, condition);
    return load_definitions(notebook, arena, sql, NO_VALUES, definitions, error);
}

int db_list_definitions_of(Notebook *notebook, Arena *arena, const char *benchmark,
                           DefinitionList *definitions, Error *error) {
    return load_definitions(notebook, arena,
                            "SELECT definition FROM definitions WHERE benchmark = ?",
                            VALUES(value_text(benchmark)), definitions, error);
}

int db_add_seal(Notebook *notebook, const char *seal, Error *error) {
    return sql_write(notebook, "INSERT OR IGNORE INTO seals (seal) VALUES (?)",
                     VALUES(value_text(seal)), error);
}

int db_list_seals(Notebook *notebook, Arena *arena, StringList *seals, Error *error) {
    return sql_texts(notebook, arena, "SELECT seal FROM seals", NO_VALUES, seals, error);
}

int db_list_products(Notebook *notebook, Arena *arena, ProductList *products, Error *error) {
    return table_load(notebook, arena, &product_table, "ORDER BY path", NO_VALUES, products, error);
}

int db_add_products(Notebook *notebook, const ProductList *products, Error *error) {
    if (products->count == 0) {
        return 0;
    }
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    EACH (product, products) {
        TRY(sql_run(notebook,
                    "INSERT INTO products (path, by_build) VALUES (?1, ?2) "
                    "ON CONFLICT DO UPDATE SET by_build = 1 WHERE ?2 > by_build",
                    VALUES(value_text(product->path), value_integer(product->by_build)), error));
    }
    return db_commit(&transaction, error);
}

int db_list_input_sets(Notebook *notebook, Arena *arena, InputSetList *sets, Error *error) {
    *sets = (InputSetList){0};
    SCOPED_STATEMENT(rows);
    TRY(sql_query(notebook, &rows,
                  "SELECT DISTINCT name, first_value(id) OVER (PARTITION BY name "
                  "ORDER BY defined_here * id DESC, defined_at DESC, uid), "
                  "max(defined_here) OVER named, min(files) OVER named <> max(files) OVER named "
                  "FROM (SELECT *, (SELECT coalesce(group_concat(quote(name) || quote(path)), '') "
                  "FROM input_set_files WHERE input_set_id = id) AS files FROM input_sets) "
                  "WHERE name IS NOT NULL WINDOW named AS (PARTITION BY name) ORDER BY name",
                  NO_VALUES, error));
    int found = 0;
    while ((found = sql_step(&rows, error)) > 0) {
        InputSet set = {.name = text_copy(arena, column_text(&rows, 0)),
                        .is_defined_here = column_integer(&rows, 2),
                        .has_changed = column_integer(&rows, 3)};
        TRY(table_load_list(notebook, arena, &set_files, column_integer(&rows, 1), &set.files,
                            error));
        EACH (file, &set.files) {
            file->bytes = NAN;
        }
        LIST_ADD(arena, sets, set);
    }
    return found;
}

int db_save_input_set(Notebook *notebook, const InputSet *set, Error *error) {
    SCOPED_ARENA(scratch);
    const char *uid = random_uid(&scratch);
    const char *now = timestamp_now(&scratch);
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(sql_run(notebook,
                "INSERT INTO input_sets (uid, name, defined_at, defined_here) VALUES (?, ?, ?, 1)",
                VALUES(value_text(uid), value_text(set->name), value_text(now)), error));
    int64_t id = sqlite3_last_insert_rowid(notebook->sqlite);
    TRY(table_insert_list(notebook, &set_files, id, &set->files, error));
    return db_commit(&transaction, error);
}
