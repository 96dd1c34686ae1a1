#include "db/record_shape.h"

#include "base/clock.h"
#include "db/table.h"

#include <stdio.h>

static const double largest_exact_integer = 9007199254740992.0;

static ValueKind kind_of(const char *target, const char *declared_type) {
    if (target || text_equal(declared_type, "TEXT")) {
        return VALUE_TEXT;
    }
    return text_equal(declared_type, "INTEGER") ? VALUE_INTEGER : VALUE_NUMBER;
}

static void write_inserts(Arena *arena, RecordShape *shape, const StringList *slots) {
    StringList names = {0};
    StringList changes = {0};
    EACH (column, &shape->columns) {
        const char *name = column->name;
        LIST_ADD(arena, &names, name);
        LIST_ADD(arena, &changes, text_printf(arena, "%s = excluded.%s", name, name));
    }
    const RecordType *type = shape->type;
    shape->names = strings_join(arena, &names, ", ");
    const char *insert = text_printf(arena, "INSERT INTO %s (%s) VALUES (%s)", type->table,
                                     shape->names, strings_join(arena, slots, ", "));
    shape->insert = type->on_conflict
                        ? text_printf(arena, "%s ON CONFLICT %s", insert, type->on_conflict)
                        : insert;
    shape->overwrite = text_printf(arena, "%s ON CONFLICT DO UPDATE SET %s", insert,
                                   strings_join(arena, &changes, ", "));
}

static int load_shape(Notebook *notebook, Arena *arena, const RecordType *type, RecordShape *shape,
                      Error *error) {
    *shape = (RecordShape){.type = type};
    StringList slots = {0};
    if (type->owner_column) {
        LIST_ADD(arena, &shape->columns, (ShapeColumn){.name = type->owner_column});
        LIST_ADD(arena, &slots, "?");
    }
    SCOPED_STATEMENT(rows);
    TRY(sql_query(notebook, &rows,
                  "SELECT name, type, \"notnull\", dflt_value, (SELECT \"table\" "
                  "FROM pragma_foreign_key_list(?1) WHERE \"from\" = name AND name GLOB '*_id') "
                  "FROM pragma_table_info(?1)",
                  VALUES(value_text(type->table)), error));
    int found = 0;
    while ((found = sql_step(&rows, error)) > 0) {
        const char *name = text_copy(arena, column_text(&rows, 0));
        const char *usual = column_text(&rows, 3);
        const char *target = text_copy(arena, column_text(&rows, 4));
        if (text_equal(name, "id") || text_equal(name, type->owner_column) ||
            text_is_one_of(name, type->local)) {
            continue;
        }
        const char *entry_name =
            text_copy_part(arena, name, strlen(name) - (target ? strlen("_id") : 0));
        LIST_ADD(arena, &shape->columns,
                 (ShapeColumn){name, entry_name, target, kind_of(target, column_text(&rows, 1)),
                               column_integer(&rows, 2) && !usual});
        LIST_ADD(arena, &slots, usual ? text_printf(arena, "coalesce(?, %s)", usual) : "?");
    }
    write_inserts(arena, shape, &slots);
    return found;
}

int shapes_load(Arena *arena, ShapeList *shapes, Error *error) {
    *shapes = (ShapeList){0};
    CLEANUP(notebook_close) Notebook *empty = NULL;
    TRY(notebook_open_private(&empty, error));
    for (const RecordType *type = record_types; type->name; type++) {
        RecordShape shape;
        TRY(load_shape(empty, arena, type, &shape, error));
        LIST_ADD(arena, shapes, shape);
    }
    return 0;
}

/* Timestamps are compared as text, so they must all be written in one way. */
static bool rewrite_timestamp(ShapeColumn *column) {
    SCOPED_ARENA(scratch);
    const char *usual = timestamp_from_seconds(&scratch, timestamp_to_seconds(column->value.text));
    if (usual) {
        snprintf(column->timestamp, sizeof column->timestamp, "%s", usual);
        column->value = value_text(column->timestamp);
    }
    return usual != NULL;
}

/* What its value should have been, or NULL when it is right. */
static const char *check_value(ShapeColumn *column) {
    Value *value = &column->value;
    if (value->kind == VALUE_NULL) {
        return NULL;
    }
    if (column->kind != VALUE_TEXT) {
        bool is_whole = value->kind == VALUE_NUMBER && value->number == trunc(value->number) &&
                        fabs(value->number) <= largest_exact_integer;
        *value = is_whole ? value_integer((int64_t)value->number) : *value;
        if (column->kind == VALUE_INTEGER) {
            return value->kind == VALUE_INTEGER ? NULL : "a whole number";
        }
        return value->kind == VALUE_TEXT ? "a number" : NULL;
    }
    if (value->kind != VALUE_TEXT ||
        (strlen(value->text) != value->length && !text_equal(column->name, "patch"))) {
        return "text";
    }
    if (text_ends_with(column->name, "_at")) {
        return rewrite_timestamp(column) ? NULL : "an RFC 3339 timestamp";
    }
    return table_can_read(column->name, value->text) ? NULL : "a list of NAME=VALUE words";
}

int shape_read(RecordShape *shape, const Record *record, Error *error) {
    EACH (column, &shape->columns) {
        column->value = (Value){0};
    }
    size_t next = 0; /* entries usually come in the order of the columns */
    EACH (entry, &record->entries) {
        ShapeColumn *column = NULL;
        for (size_t tried = 0; !column && tried < shape->columns.count; tried++) {
            ShapeColumn *candidate = &shape->columns.items[next++ % shape->columns.count];
            column = text_equal(candidate->entry_name, entry->name) ? candidate : NULL;
        }
        if (!column || column->value.kind != VALUE_NULL) {
            return FAIL(error, ERROR_SYSTEM, "this %s has %s key \"%s\"", record->type,
                        column ? "a second" : "the unknown", entry->name);
        }
        column->value = entry->value;
        const char *expected = check_value(column);
        if (expected) {
            return FAIL(error, ERROR_SYSTEM, "\"%s\" of this %s is not %s", entry->name,
                        record->type, expected);
        }
    }
    EACH (column, &shape->columns) {
        if (column->is_required && column->value.kind == VALUE_NULL) {
            return FAIL(error, ERROR_SYSTEM, "this %s has no \"%s\"", record->type,
                        column->entry_name);
        }
    }
    return 0;
}

ShapeColumn *shape_column(const RecordShape *shape, const char *name) {
    EACH (column, &shape->columns) {
        if (text_equal(column->name, name)) {
            return column;
        }
    }
    return NULL;
}

int shape_run(Notebook *notebook, const RecordShape *shape, const char *sql, int64_t id,
              Error *error) {
    SCOPED_STATEMENT(statement);
    TRY(sql_query(notebook, &statement, sql, NO_VALUES, error));
    int count = sqlite3_bind_parameter_count(statement.handle);
    for (int i = 1; i <= count; i++) {
        const char *name = sqlite3_bind_parameter_name(statement.handle, i);
        const ShapeColumn *column =
            name ? shape_column(shape, name + 1) : &shape->columns.items[i - 1];
        sql_bind(&statement, i, column ? column->value : value_integer(id));
    }
    return sql_step(&statement, error);
}
