#include "db/statement.h"

#include "base/buffer.h"
#include "base/text.h"

int sql_query(Notebook *notebook, Statement *statement, const char *sql, ValueList values,
              Error *error) {
    TRY(notebook_connect(notebook, error));
    size_t index = notebook->statements.count;
    if (!map_find(&notebook->statement_index, sql, &index)) {
        sqlite3_stmt *handle = NULL;
        if (sqlite3_prepare_v3(notebook->sqlite, sql, -1, SQLITE_PREPARE_PERSISTENT, &handle,
                               NULL) != SQLITE_OK) {
            return FAIL_SQLITE(notebook, error);
        }
        LIST_ADD(&notebook->arena, &notebook->statements, handle);
        map_put(&notebook->arena, &notebook->statement_index, sql, index);
    }
    *statement = (Statement){notebook, notebook->statements.items[index]};
    for (size_t i = 0; i < values.count; i++) {
        sql_bind(statement, (int)i + 1, values.items[i]);
    }
    return 0;
}

void sql_close(Statement *statement) {
    if (statement->handle) {
        sqlite3_reset(statement->handle);
        sqlite3_clear_bindings(statement->handle);
        statement->handle = NULL;
    }
}

int sql_hold_still(Notebook *notebook, Statement *hold, Error *error) {
    TRY(sql_query(notebook, hold, "SELECT count(*) FROM sqlite_master", NO_VALUES, error));
    return sql_step(hold, error) < 0 ? -1 : 0;
}

void sql_bind(Statement *statement, int parameter, Value value) {
    switch (value.kind) {
    case VALUE_NULL:
        sqlite3_bind_null(statement->handle, parameter);
        break;
    case VALUE_INTEGER:
        sqlite3_bind_int64(statement->handle, parameter, value.integer);
        break;
    case VALUE_NUMBER:
        sqlite3_bind_double(statement->handle, parameter, value.number);
        break;
    case VALUE_TEXT:
        sqlite3_bind_text64(statement->handle, parameter, value.text, value.length, SQLITE_STATIC,
                            SQLITE_UTF8);
        break;
    }
}

int sql_step(Statement *statement, Error *error) {
    int code = sqlite3_step(statement->handle);
    if (code == SQLITE_ROW) {
        return 1;
    }
    int result = code == SQLITE_DONE ? 0 : FAIL_SQLITE(statement->notebook, error);
    sqlite3_reset(statement->handle);
    return result;
}

int64_t column_integer(const Statement *statement, int column) {
    return sqlite3_column_int64(statement->handle, column);
}

double column_number(const Statement *statement, int column) {
    sqlite3_value *value = sqlite3_column_value(statement->handle, column);
    int type = sqlite3_value_type(value);
    double number =
        type == SQLITE_INTEGER || type == SQLITE_FLOAT ? sqlite3_value_double(value) : (double)NAN;
    return isfinite(number) ? number : (double)NAN;
}

const char *column_text(const Statement *statement, int column) {
    return (const char *)sqlite3_column_text(statement->handle, column);
}

Value column_value(const Statement *statement, int column) {
    switch (sqlite3_column_type(statement->handle, column)) {
    case SQLITE_NULL:
        return (Value){0};
    case SQLITE_INTEGER:
        return value_integer(column_integer(statement, column));
    case SQLITE_FLOAT:
        return value_number(column_number(statement, column));
    default: {
        Value value = value_text(column_text(statement, column));
        value.length = (size_t)sqlite3_column_bytes(statement->handle, column);
        return value;
    }
    }
}

int sql_start_insert(Notebook *notebook, Statement *statement, const char *table,
                     const char *columns, ValueList values, Error *error) {
    SCOPED_BUFFER(sql);
    buffer_printf(&sql, "INSERT INTO %s (%s) VALUES (?", table, columns);
    for (const char *comma = columns; (comma = strchr(comma, ',')); comma++) {
        buffer_add_text(&sql, ", ?");
    }
    buffer_add_char(&sql, ')');
    return sql_query(notebook, statement, sql.data, values, error);
}

int sql_run(Notebook *notebook, const char *sql, ValueList values, Error *error) {
    int64_t unused = 0;
    return sql_integer(notebook, sql, values, &unused, error);
}

int sql_write(Notebook *notebook, const char *sql, ValueList values, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(sql_run(notebook, sql, values, error));
    return db_commit(&transaction, error);
}

int sql_integer(Notebook *notebook, const char *sql, ValueList values, int64_t *integer,
                Error *error) {
    SCOPED_STATEMENT(statement);
    TRY(sql_query(notebook, &statement, sql, values, error));
    int found = sql_step(&statement, error);
    *integer = found > 0 ? column_integer(&statement, 0) : 0;
    return found < 0 ? -1 : 0;
}

int sql_integers(Notebook *notebook, Arena *arena, const char *sql, ValueList values,
                 IdList *integers, Error *error) {
    *integers = (IdList){0};
    SCOPED_STATEMENT(statement);
    TRY(sql_query(notebook, &statement, sql, values, error));
    int found = 0;
    while ((found = sql_step(&statement, error)) > 0) {
        LIST_ADD(arena, integers, column_integer(&statement, 0));
    }
    return found;
}

int sql_texts(Notebook *notebook, Arena *arena, const char *sql, ValueList values,
              StringList *texts, Error *error) {
    *texts = (StringList){0};
    SCOPED_STATEMENT(statement);
    TRY(sql_query(notebook, &statement, sql, values, error));
    int found = 0;
    while ((found = sql_step(&statement, error)) > 0) {
        if (column_text(&statement, 0)) {
            LIST_ADD(arena, texts, text_copy(arena, column_text(&statement, 0)));
        }
    }
    return found;
}
