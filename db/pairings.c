#include "db/pairings.h"

#include "base/map.h"
#include "db/run_rows.h"
#include "db/table.h"

/* Most runs share a definition, so each is read once. */
typedef struct {
    Arena *arena;
    Map places;
    LIST(const Definition *) list;
} Definitions;

/* NULL for none, and for a damaged one, whose run then links to nothing. */
static const Definition *definition_of(Definitions *known, const char *words) {
    size_t place = 0;
    if (!words) {
        return NULL;
    }
    if (known->list.count == 0 || !map_find(&known->places, words, &place)) {
        place = known->list.count;
        Definition *definition = NEW(known->arena, Definition);
        bool sound = definition_from_words(known->arena, words, definition);
        map_put(known->arena, &known->places, words, place);
        LIST_ADD(known->arena, &known->list, sound ? definition : NULL);
    }
    return known->list.items[place];
}

static PairingSide side_at(Definitions *known, const Statement *row, int column) {
    return (PairingSide){column_integer(row, column),
                         text_copy(known->arena, column_text(row, column + 1)),
                         definition_of(known, column_text(row, column + 2))};
}

#define CONTROL_OF_R REFERENCE_OF("r")
#define R_STANDS_APART OF_HISTORY("r") " OR " OF_REPLICATION("r")

static const char pairings_query[] =
    "SELECT c.id, c.tree, c.definition, r.id, r.tree, r.definition, c.repeats_id, "
    "(SELECT max(round) FROM samples WHERE run_id = r.id AND case_index = 0 AND layout IS NOT -1), "
    "coalesce(r.alpha, 0) FROM runs AS r JOIN runs AS c ON c.id = " CONTROL_OF_R " "
    "WHERE r.benchmark = ? AND r.role <> 'versus' AND NOT r.forgotten AND NOT c.forgotten "
    "AND NOT (" R_STANDS_APART ") AND r.status IN ('complete', 'interrupted') "
    "AND c.status IN ('complete', 'interrupted') ORDER BY r.placed_at DESC, r.id DESC";

int db_list_pairings(Notebook *notebook, Arena *arena, const char *benchmark, PairingList *pairings,
                     Error *error) {
    SCOPED_STATEMENT(row);
    TRY(sql_query(notebook, &row, pairings_query, VALUES(value_text(benchmark)), error));
    Definitions known = {arena};
    *pairings = (PairingList){0};
    int found = 0;
    while ((found = sql_step(&row, error)) > 0) {
        PairingSide control = side_at(&known, &row, 0);
        PairingSide run = side_at(&known, &row, 3);
        LIST_ADD(arena, pairings,
                 (Pairing){control, run, column_integer(&row, 6), (size_t)column_integer(&row, 7),
                           column_number(&row, 8)});
    }
    return found;
}
