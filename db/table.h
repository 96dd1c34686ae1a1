/* How a struct of the model lies in a table, for db/ alone. One list of fields gives the SQL, and
 * moves the values in both directions. */
#ifndef DB_TABLE_H
#define DB_TABLE_H

#include "db/statement.h"
#include "model/definition.h"

#include <stddef.h>

typedef enum {
    FIELD_KEY, /* int64_t: the row's id, which SQLite chooses; always the first field */
    FIELD_ID,  /* int64_t, with 0 for NULL */
    FIELD_INTEGER,
    FIELD_INDEX, /* size_t */
    FIELD_FLAG,
    FIELD_NUMBER,
    FIELD_TEXT,
    FIELD_NAME,       /* text that is never NULL */
    FIELD_CHOICE,     /* an enum, stored by its name */
    FIELD_WORDS,      /* StringList */
    FIELD_DEFINITION, /* const Definition * */
} FieldKind;

/* A list of fields ends with a zeroed entry. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of the initialisers */
typedef struct {
    const char *column;
    FieldKind kind;
    size_t offset;
    const char *const *choices;
    size_t choice_count;
    const char *reading; /* SQL to read in place of the column */
    bool read_only;      /* another table holds it */
} StoredField;

#define FIELD_AS(Type, member, column, kind)                                                       \
    { column, FIELD_##kind, offsetof(Type, member) }
#define FIELD(Type, member, kind) FIELD_AS(Type, member, #member, kind)
#define CHOICE(Type, member, names)                                                                \
    { #member, FIELD_CHOICE, offsetof(Type, member), names, COUNT_OF(names) }

typedef struct {
    const char *name;
    size_t size; /* of the struct */
    const StoredField *fields;
    /* For a list within another record: the column with that record's id, and the one that numbers
     * the items. */
    const char *owner;
    const char *position;
} TableMapping;

/* Any LIST of a table's structs. Those of the model are copied to and from it as bytes. */
typedef LIST(char) Rows;

/* Sets the record's key, if it has one. */
int table_insert(Notebook *notebook, const TableMapping *table, void *record, Error *error);
/* The same for a record that names a benchmark (or NULL), in a transaction of its own. */
int table_write(Notebook *notebook, const TableMapping *table, const char *benchmark, void *record,
                Error *error);
/* Stores the items of `list`, which points to a LIST. */
int table_insert_list(Notebook *notebook, const TableMapping *table, int64_t owner,
                      const void *list, Error *error);

/* Starts a query for the table's fields; `tail` is the SQL that follows its name. */
int table_query(Notebook *notebook, Statement *statement, const TableMapping *table,
                const char *tail, ValueList values, Error *error);
/* Steps such a query, as sql_step does, and fills `record`. */
int table_next(Statement *statement, Arena *arena, const TableMapping *table, void *record,
               Error *error);
/* Fills a LIST from a whole query, or with the items of one owner. */
int table_load(Notebook *notebook, Arena *arena, const TableMapping *table, const char *tail,
               ValueList values, void *list, Error *error);
int table_load_list(Notebook *notebook, Arena *arena, const TableMapping *table, int64_t owner,
                    void *list, Error *error);

/* Adds the benchmark if it is new. NULL adds nothing. */
int table_need_benchmark(Notebook *notebook, const char *name, Error *error);

/* A definition as the notebook holds it. Equal definitions give equal text, and NULL gives NULL. */
const char *definition_to_words(Arena *arena, const Definition *definition);
/* False when the text is not a definition. */
bool definition_from_words(Arena *arena, const char *text, Definition *definition);
/* Whether a column of this name could be loaded again if it held the text. */
bool table_can_read(const char *column, const char *text);

#endif
