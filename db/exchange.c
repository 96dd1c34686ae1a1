#include "db/exchange.h"

#include "db/table.h"

Value record_value(const Record *record, const char *name) {
    EACH (entry, &record->entries) {
        if (text_equal(entry->name, name)) {
            return entry->value;
        }
    }
    return (Value){0};
}

bool record_definition(Arena *arena, Value value, Definition *definition) {
    return value.text && definition_from_words(arena, value.text, definition);
}

Value record_definition_value(Arena *arena, const Definition *definition) {
    return value_text(definition_to_words(arena, definition));
}
