#include "db/table.h"

#include "base/buffer.h"
#include "base/words.h"
#include "model/run.h"

_Static_assert(sizeof(RunStatus) == sizeof(unsigned), "FIELD_CHOICE takes an enum for an unsigned");

const char *definition_to_words(Arena *arena, const Definition *definition) {
    if (!definition) {
        return NULL;
    }
    StringList words = {0};
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        EACH (value, &definition->values[setting]) {
            LIST_ADD(
                arena, &words,
                text_printf(arena, "%s=%s", settings[setting].name, words_quote(arena, *value)));
        }
    }
    return strings_join(arena, &words, " ");
}

bool definition_from_words(Arena *arena, const char *text, Definition *definition) {
    *definition = (Definition){0};
    StringList words = {0};
    Error ignored;
    if (words_split(arena, text, &words, &ignored) < 0) {
        return false;
    }
    EACH (word, &words) {
        size_t length = strcspn(*word, "=");
        Setting setting = setting_named(text_copy_part(arena, *word, length));
        if (setting == SETTING_COUNT || (*word)[length] != '=') {
            return false;
        }
        LIST_ADD(arena, &definition->values[setting], *word + length + 1);
    }
    return true;
}

bool table_can_read(const char *column, const char *text) {
    SCOPED_ARENA(scratch);
    Error ignored;
    if (text_is_one_of(column, WORDS("parameters", "files_read", "files_untracked", "shares",
                                     "limits", "accepted", "cases", "warnings"))) {
        return words_split(&scratch, text, &(StringList){0}, &ignored) == 0;
    }
    return !text_equal(column, "definition") ||
           definition_from_words(&scratch, text, &(Definition){0});
}

static Value field_value(Arena *arena, const StoredField *field, const void *record) {
    const void *member = (const char *)record + field->offset;
    switch (field->kind) {
    case FIELD_KEY:
        break;
    case FIELD_ID:
        return value_id(*(const int64_t *)member);
    case FIELD_INTEGER:
        return value_integer(*(const int64_t *)member);
    case FIELD_INDEX:
        return value_integer((int64_t)(*(const size_t *)member));
    case FIELD_FLAG:
        return value_integer(*(const bool *)member);
    case FIELD_NUMBER:
        return value_number(*(const double *)member);
    case FIELD_TEXT:
    case FIELD_NAME:
        return value_text(*(const char *const *)member);
    case FIELD_CHOICE:
        return value_text(field->choices[*(const unsigned *)member]);
    case FIELD_WORDS:
        return value_text(((const StringList *)member)->count ? words_join(arena, member) : NULL);
    case FIELD_DEFINITION:
        return value_text(definition_to_words(arena, *(const Definition *const *)member));
    }
    return (Value){0};
}

/* False when the text is none that benchbook would have stored. */
static bool read_text(Arena *arena, const StoredField *field, const char *text, void *member) {
    Error ignored;
    switch (field->kind) {
    case FIELD_CHOICE: {
        int choice = enum_named(field->choices, field->choice_count, text);
        *(unsigned *)member = (unsigned)choice;
        return choice >= 0;
    }
    case FIELD_WORDS:
        return !text || words_split(arena, text, member, &ignored) == 0;
    case FIELD_DEFINITION: {
        Definition *definition = text ? NEW(arena, Definition) : NULL;
        *(const Definition **)member = definition;
        return !text || definition_from_words(arena, text, definition);
    }
    default:
        *(const char **)member = text_copy(arena, text);
        return text || field->kind != FIELD_NAME;
    }
}

static bool read_field(Arena *arena, const StoredField *field, const Statement *row, int column,
                       void *member) {
    switch (field->kind) {
    case FIELD_KEY:
    case FIELD_ID:
    case FIELD_INTEGER:
        *(int64_t *)member = column_integer(row, column);
        return true;
    case FIELD_INDEX:
        *(size_t *)member = (size_t)column_integer(row, column);
        return true;
    case FIELD_FLAG:
        *(bool *)member = column_integer(row, column) != 0;
        return true;
    case FIELD_NUMBER:
        *(double *)member = column_number(row, column);
        return true;
    default:
        return read_text(arena, field, column_text(row, column), member);
    }
}

static void add_column(Buffer *columns, const char *column) {
    buffer_add_text(columns, columns->length ? ", " : "");
    buffer_add_text(columns, column);
}

static int start_insert(Notebook *notebook, Statement *statement, const TableMapping *table,
                        ValueList owner, Error *error) {
    SCOPED_BUFFER(columns);
    if (table->owner) {
        buffer_printf(&columns, "%s, %s", table->owner, table->position);
    }
    for (const StoredField *field = table->fields; field->column; field++) {
        if (!field->read_only) {
            add_column(&columns, field->column);
        }
    }
    return sql_start_insert(notebook, statement, table->name, columns.data, owner, error);
}

static int insert_fields(Statement *statement, const TableMapping *table, int parameter,
                         const void *record, Error *error) {
    SCOPED_ARENA(scratch);
    for (const StoredField *field = table->fields; field->column; field++) {
        if (!field->read_only) {
            sql_bind(statement, parameter++, field_value(&scratch, field, record));
        }
    }
    return sql_step(statement, error);
}

int table_insert(Notebook *notebook, const TableMapping *table, void *record, Error *error) {
    SCOPED_STATEMENT(statement);
    TRY(start_insert(notebook, &statement, table, NO_VALUES, error));
    TRY(insert_fields(&statement, table, 1, record, error));
    if (table->fields[0].kind == FIELD_KEY) {
        int64_t id = sqlite3_last_insert_rowid(notebook->sqlite);
        memcpy((char *)record + table->fields[0].offset, &id, sizeof id);
    }
    return 0;
}

int table_need_benchmark(Notebook *notebook, const char *name, Error *error) {
    if (!name) {
        return 0;
    }
    return sql_run(notebook, "INSERT INTO benchmarks (name) VALUES (?) ON CONFLICT DO NOTHING",
                   VALUES(value_text(name)), error);
}

int table_write(Notebook *notebook, const TableMapping *table, const char *benchmark, void *record,
                Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(table_need_benchmark(notebook, benchmark, error));
    TRY(table_insert(notebook, table, record, error));
    return db_commit(&transaction, error);
}

int table_insert_list(Notebook *notebook, const TableMapping *table, int64_t owner,
                      const void *list, Error *error) {
    Rows rows;
    memcpy(&rows, list, sizeof rows);
    SCOPED_STATEMENT(statement);
    if (rows.count > 0) {
        TRY(start_insert(notebook, &statement, table, VALUES(value_integer(owner)), error));
    }
    for (size_t i = 0; i < rows.count; i++) {
        sql_bind(&statement, 2, value_integer((int64_t)i));
        TRY(insert_fields(&statement, table, 3, rows.items + i * table->size, error));
    }
    return 0;
}

int table_query(Notebook *notebook, Statement *statement, const TableMapping *table,
                const char *tail, ValueList values, Error *error) {
    SCOPED_BUFFER(columns);
    for (const StoredField *field = table->fields; field->column; field++) {
        add_column(&columns, field->reading ? field->reading : field->column);
    }
    SCOPED_BUFFER(sql);
    buffer_printf(&sql, "SELECT %s FROM %s %s", buffer_text(&columns), table->name, tail);
    return sql_query(notebook, statement, sql.data, values, error);
}

int table_next(Statement *statement, Arena *arena, const TableMapping *table, void *record,
               Error *error) {
    int found = sql_step(statement, error);
    if (found <= 0) {
        return found;
    }
    memset(record, 0, table->size);
    int column = 0;
    for (const StoredField *field = table->fields; field->column; field++) {
        if (!read_field(arena, field, statement, column++, (char *)record + field->offset)) {
            error_set(error, ERROR_SYSTEM, "the notebook %s is damaged: %s.%s holds a wrong value",
                      statement->notebook->path, table->name, field->column);
            return FAIL_HINT(error, "restore a backup, or mend that row with sqlite3");
        }
    }
    return 1;
}

int table_load(Notebook *notebook, Arena *arena, const TableMapping *table, const char *tail,
               ValueList values, void *list, Error *error) {
    SCOPED_STATEMENT(statement);
    TRY(table_query(notebook, &statement, table, tail, values, error));
    SCOPED_BUFFER(records);
    int found = 0;
    do {
        records.length += found ? table->size : 0;
        buffer_reserve(&records, table->size);
        found = table_next(&statement, arena, table, records.data + records.length, error);
    } while (found > 0);
    Rows rows = {.count = records.length / table->size};
    if (rows.count > 0) {
        rows.items =
            memcpy(arena_alloc(arena, rows.count, table->size), records.data, records.length);
        rows.capacity = rows.count;
    }
    memcpy(list, &rows, sizeof rows);
    return found;
}

int table_load_list(Notebook *notebook, Arena *arena, const TableMapping *table, int64_t owner,
                    void *list, Error *error) {
    SCOPED_BUFFER(tail);
    buffer_printf(&tail, "WHERE %s = ? ORDER BY %s", table->owner, table->position);
    return table_load(notebook, arena, table, tail.data, VALUES(value_integer(owner)), list, error);
}
