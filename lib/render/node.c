#include "render/node.h"

static bool has_labelled_column(const TableLayout *table) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].label) {
            return true;
        }
    }
    return false;
}

static bool shows_something(const Node *node, Audience audience) {
    if (!(node->audiences & audience)) {
        return false;
    }
    switch (node->kind) {
    case NODE_FIELD:
        return node->label != NULL;
    case NODE_LINE:
        return true;
    case NODE_VERBATIM:
        return !text_is_empty(node->cell.text);
    case NODE_CHART:
        return audience == AUDIENCE_HTML || node->chart->kind == CHART_HISTOGRAM;
    case NODE_TABLE:
        return table_row_count(node) > 0 && has_labelled_column(node->table);
    default:
        EACH (child, &node->children) {
            if (shows_something(*child, audience)) {
                return true;
            }
        }
        return node->cell.text != NULL;
    }
}

static void add_blocks(Arena *arena, const Node *parent, Audience audience, NodeList *blocks) {
    EACH (child, &parent->children) {
        const Node *node = *child;
        if (!shows_something(node, audience)) {
            continue;
        }
        if (node->kind == NODE_LIST || (node->kind == NODE_GROUP && !node->label)) {
            add_blocks(arena, node, audience, blocks);
        } else {
            LIST_ADD(arena, blocks, node);
        }
    }
}

NodeList node_blocks(Arena *arena, const Node *parent, Audience audience) {
    NodeList blocks = {0};
    add_blocks(arena, parent, audience, &blocks);
    return blocks;
}

NodeList node_take(NodeList *blocks, size_t count) {
    NodeList taken = {blocks->items, count, 0};
    if (count > 0) {
        *blocks = (NodeList){blocks->items + count, blocks->count - count, 0};
    }
    return taken;
}

NodeList node_take_alike(NodeList *blocks) {
    const Node *first = blocks->items[0];
    size_t count = 1;
    while ((first->kind == NODE_FIELD || first->kind == NODE_CHART) && count < blocks->count &&
           blocks->items[count]->kind == first->kind && blocks->items[count]->tile == first->tile) {
        count++;
    }
    return node_take(blocks, count);
}

size_t table_row_count(const Node *table) {
    return table->children.count + table->table->source_count;
}

const Cell *table_row(const Node *table, size_t row, Cell *room) {
    if (row < table->children.count) {
        return table->children.items[row]->cells;
    }
    for (size_t i = 0; i < table->table->column_count; i++) {
        room[i] = (Cell){.kind = CELL_MISSING};
    }
    table->table->source(table->table->source_context, row - table->children.count, room);
    for (size_t i = 0; table->table->rewrite && i < table->table->column_count; i++) {
        room[i].text = table->table->rewrite(table->table->rewrite_context, room[i].text);
    }
    return room;
}

bool table_row_is_for(const Node *table, size_t row, Audience audience) {
    return row >= table->children.count || (table->children.items[row]->audiences & audience);
}

/* Whether the cell gives the column something to show. */
static bool measure_cell(ShownColumn *column, const Cell *cell) {
    SCOPED_ARENA(scratch);
    size_t width = terminal_width(cell_one_line(&scratch, cell));
    column->width = width > column->width ? width : column->width;
    if (cell_is_missing(cell)) {
        return false;
    }
    column->right_aligned |= !cell_is_text(cell) && cell->kind != CELL_BOOLEAN;
    column->prose |= cell->kind == CELL_TEXT;
    return width > 0;
}

ShownColumns table_shown_columns(Arena *arena, const Node *table) {
    ShownColumns all = {0};
    for (size_t i = 0; i < table->table->column_count; i++) {
        const Column *column = &table->table->columns[i];
        if (column->label) {
            const char *label = terminal_harmless(arena, column->label);
            LIST_ADD(arena, &all,
                     (ShownColumn){i, label, column->right_aligned, column->optional,
                                   .width = terminal_width(label)});
        }
    }
    Cell *room = NEW_ARRAY(arena, Cell, table->table->column_count);
    bool *filled = NEW_ARRAY(arena, bool, table->table->column_count);
    for (size_t row = 0; row < table_row_count(table); row++) {
        const Cell *cells = table_row(table, row, room);
        EACH (column, &all) {
            filled[column->index] |= measure_cell(column, &cells[column->index]);
        }
    }
    ShownColumns shown = {0};
    EACH (column, &all) {
        column->prose &= !column->right_aligned;
        if (filled[column->index] || !column->optional) {
            LIST_ADD(arena, &shown, *column);
        }
    }
    return shown;
}
