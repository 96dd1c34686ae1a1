#include "render/document.h"

#include "render/node.h"

#include <string.h>

static Node *new_node(Document *document, NodeKind kind, const char *key, const char *label) {
    Node *node = NEW(document->arena, Node);
    *node = (Node){
        .kind = kind,
        .document = document,
        .key = key,
        .label = label,
        .audiences = AUDIENCE_PEOPLE | AUDIENCE_JSON,
    };
    return node;
}

static Node *add_node(Node *parent, NodeKind kind, const char *key, const char *label) {
    Node *node = new_node(parent->document, kind, key, label);
    LIST_ADD(doc_arena(parent), &parent->children, node);
    return node;
}

static void *copy_items(Arena *arena, const void *items, size_t count, size_t size) {
    return memcpy(arena_alloc(arena, count, size), items, count * size);
}

Node *doc_new(Arena *arena, const char *title, Format format) {
    Document *document = NEW(arena, Document);
    *document = (Document){.arena = arena, .title = title, .format = format};
    document->root = new_node(document, NODE_GROUP, NULL, NULL);
    return document->root;
}

void doc_set_title(Node *node, const char *title) {
    node->document->title = title;
    node->document->shows_title = true;
}

void doc_set_foreign(Node *node) {
    node->document->is_foreign = true;
}

Arena *doc_arena(const Node *node) {
    return node->document->arena;
}

void doc_warn(Node *node, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vprintf(doc_arena(node), format, arguments);
    va_end(arguments);
    Document *document = node->document;
    SCOPED_ARENA(scratch);
    const char *whole = text_printf(&scratch, "%s %s", code, message);
    if (!map_find(&document->warned, whole, NULL)) {
        map_put(document->arena, &document->warned, whole, 0);
        LIST_ADD(document->arena, &document->warnings, (DocWarning){code, message});
    }
}

void doc_leave_warnings_to_page(Node *node) {
    node->document->words_its_warnings = true;
}

Node *doc_group(Node *parent, const char *key, const char *title) {
    return add_node(parent, NODE_GROUP, key, title);
}

Node *doc_list(Node *parent, const char *key) {
    return add_node(parent, NODE_LIST, key, NULL);
}

void doc_field(Node *parent, const char *key, const char *label, Cell cell) {
    add_node(parent, NODE_FIELD, key, label)->cell = cell;
}

void doc_tile(Node *parent, const char *key, const char *label, Cell cell, const char *caption) {
    Node *tile = add_node(parent, NODE_FIELD, key, label);
    tile->cell = cell;
    tile->tile = true;
    tile->caption = caption;
}

void doc_line(Node *parent, Tone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vprintf(doc_arena(parent), format, arguments);
    va_end(arguments);
    add_node(parent, NODE_LINE, NULL, NULL)->cell = cell_toned(cell_text(text), tone);
}

void doc_verbatim(Node *parent, const char *key, const char *text) {
    add_node(parent, NODE_VERBATIM, key, NULL)->cell = cell_text(text);
}

void doc_chart(Node *parent, const Chart *chart) {
    add_node(parent, NODE_CHART, NULL, NULL)->chart =
        copy_items(doc_arena(parent), chart, 1, sizeof *chart);
}

Node *doc_table(Node *parent, const char *key, const Column *columns, size_t column_count) {
    Node *node = add_node(parent, NODE_TABLE, key, NULL);
    node->table = NEW(doc_arena(parent), TableLayout);
    node->table->columns = copy_items(doc_arena(parent), columns, column_count, sizeof *columns);
    node->table->column_count = column_count;
    return node;
}

Node *doc_row(Node *table, const Cell *cells) {
    Node *row = add_node(table, NODE_GROUP, NULL, NULL);
    row->cells = copy_items(doc_arena(table), cells, table->table->column_count, sizeof *cells);
    return row;
}

void doc_rows_from(Node *table, size_t count, RowSource source, const void *context) {
    table->table->source = source;
    table->table->source_context = context;
    table->table->source_count = count;
}

Node *doc_only_for(Node *node, unsigned audiences) {
    node->audiences = audiences;
    return node;
}

Node *doc_group_for(Node *parent, unsigned audiences) {
    return doc_only_for(doc_group(parent, NULL, NULL), audiences);
}

void doc_texts(Node *parent, const char *key, const StringList *texts) {
    Node *list = doc_list(parent, key);
    EACH (text, texts) {
        doc_field(list, NULL, NULL, cell_text(*text));
    }
}

bool doc_wants(const Node *node, unsigned audiences) {
    static const unsigned audience_of[FORMAT_COUNT] = {
        [FORMAT_TEXT] = AUDIENCE_TEXT, [FORMAT_MARKDOWN] = AUDIENCE_MARKDOWN,
        [FORMAT_JSON] = AUDIENCE_JSON, [FORMAT_CSV] = AUDIENCE_JSON,
        [FORMAT_HTML] = AUDIENCE_HTML,
    };
    Format format = node->document->format;
    return audiences ? (audiences & audience_of[format]) != 0 : format == FORMAT_CSV;
}

Node *doc_folded(Node *group) {
    group->folded = true;
    return group;
}

Node *doc_badge(Node *group, Tone tone, const char *text) {
    group->cell = cell_toned(cell_text(text), tone);
    return group;
}

void doc_choose_csv(Node *node) {
    node->document->csv_choice = node;
}

void doc_keep_csv(Node *node, const char *key, const char *name) {
    Document *document = node->document;
    if (document->csv_choice) {
        document->csv_part_key = key;
        LIST_ADD(document->arena, &document->csv_parts, (CsvPart){name, document->csv_choice});
        document->csv_choice = NULL;
    }
}

static ChartLane rewrite_lane(Arena *arena, const ChartLane *old, TextRewriter rewrite,
                              void *context) {
    ChartLane lane = {rewrite(context, old->title), old->rows};
    EACH (name, &old->row_names) {
        LIST_ADD(arena, &lane.row_names, rewrite(context, *name));
    }
    EACH (item, &old->boxes) {
        ChartBox box = *item;
        box.label = rewrite(context, box.label);
        box.tip = rewrite(context, box.tip);
        LIST_ADD(arena, &lane.boxes, box);
    }
    return lane;
}

/* Series and points are borrowed, and may be constants. */
static const Chart *rewrite_chart(Arena *arena, const Chart *old, TextRewriter rewrite,
                                  void *context) {
    Chart *chart = copy_items(arena, old, 1, sizeof *old);
    chart->title = rewrite(context, chart->title);
    chart->series.count = chart->series.capacity = 0;
    EACH (item, &old->series) {
        ChartSeries series = *item;
        series.name = rewrite(context, series.name);
        series.points.count = series.points.capacity = 0;
        EACH (point, &item->points) {
            LIST_ADD(arena, &series.points, *point);
            LIST_LAST(&series.points)->label = rewrite(context, point->label);
        }
        LIST_ADD(arena, &chart->series, series);
    }
    chart->lanes.count = chart->lanes.capacity = 0;
    EACH (lane, &old->lanes) {
        LIST_ADD(arena, &chart->lanes, rewrite_lane(arena, lane, rewrite, context));
    }
    return chart;
}

static void rewrite_node(Node *node, size_t cell_count, TextRewriter rewrite, void *context) {
    node->label = rewrite(context, node->label);
    node->caption = rewrite(context, node->caption);
    node->cell.text = rewrite(context, node->cell.text);
    for (size_t i = 0; node->cells && i < cell_count; i++) {
        node->cells[i].text = rewrite(context, node->cells[i].text);
    }
    if (node->chart) {
        node->chart = rewrite_chart(doc_arena(node), node->chart, rewrite, context);
    }
    if (node->table) {
        node->table->rewrite = rewrite;
        node->table->rewrite_context = context;
    }
    size_t column_count = node->table ? node->table->column_count : 0;
    for (size_t i = 0; i < column_count; i++) {
        node->table->columns[i].label = rewrite(context, node->table->columns[i].label);
    }
    EACH (child, &node->children) {
        rewrite_node(*child, column_count, rewrite, context);
    }
}

void doc_rewrite_texts(Node *page, TextRewriter rewrite, void *context) {
    Document *document = page->document;
    document->title = rewrite(context, document->title);
    EACH (warning, &document->warnings) {
        warning->message = rewrite(context, warning->message);
    }
    rewrite_node(document->root, 0, rewrite, context);
}
