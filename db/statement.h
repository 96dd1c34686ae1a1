/* SQL statements, for db/ alone. Each is prepared once and kept, so one text must not be run again
 * while its rows are being read. Bound text must outlive the statement's use. */
#ifndef DB_STATEMENT_H
#define DB_STATEMENT_H

#include "db/connection.h"
#include "db/transaction.h"
#include "db/value.h"

typedef struct {
    Notebook *notebook;
    sqlite3_stmt *handle;
} Statement;

/* Binds `values` to the first parameters. Until it is closed, a query that has given a row keeps
 * other processes from changing the notebook. */
int sql_query(Notebook *notebook, Statement *statement, const char *sql, ValueList values,
              Error *error);
void sql_close(Statement *statement);
#define SCOPED_STATEMENT(name) CLEANUP(sql_close) Statement name = {0}

/* Keeps other processes from changing the notebook until `hold` is closed. Holds do not nest. */
int sql_hold_still(Notebook *notebook, Statement *hold, Error *error);

/* Parameters count from 1. */
void sql_bind(Statement *statement, int parameter, Value value);
/* 1 for a row, 0 at the end, -1 on failure. After the end it can be bound and stepped again. */
int sql_step(Statement *statement, Error *error);

/* Columns count from 0. NULL gives 0, NaN and NULL. Text is lent until the next step. */
int64_t column_integer(const Statement *statement, int column);
double column_number(const Statement *statement, int column);
const char *column_text(const Statement *statement, int column);
Value column_value(const Statement *statement, int column);

/* Like sql_query, for inserting rows with a parameter for each of `columns`, such as "a, b". */
int sql_start_insert(Notebook *notebook, Statement *statement, const char *table,
                     const char *columns, ValueList values, Error *error);
/* One statement that gives no rows, within the caller's transaction. */
int sql_run(Notebook *notebook, const char *sql, ValueList values, Error *error);
/* The same, in a transaction of its own. */
int sql_write(Notebook *notebook, const char *sql, ValueList values, Error *error);
/* The first column: of the first row, or 0 when there is none; or of every row. */
int sql_integer(Notebook *notebook, const char *sql, ValueList values, int64_t *integer,
                Error *error);
int sql_integers(Notebook *notebook, Arena *arena, const char *sql, ValueList values,
                 IdList *integers, Error *error);
int sql_texts(Notebook *notebook, Arena *arena, const char *sql, ValueList values,
              StringList *texts, Error *error);

#endif
