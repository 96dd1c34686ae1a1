/* The inside of a document, for the renderers only. */
#ifndef RENDER_NODE_H
#define RENDER_NODE_H

#include "base/map.h"
#include "render/audience.h"
#include "render/chart.h"
#include "render/terminal.h"

typedef struct Node Node;
typedef struct Document Document;

typedef enum {
    NODE_GROUP,
    NODE_LIST,
    NODE_FIELD,
    NODE_LINE,
    NODE_VERBATIM,
    NODE_CHART,
    NODE_TABLE, /* its children are its rows */
} NodeKind;

typedef struct {
    Column *columns;
    size_t column_count;
    RowSource source;
    const void *source_context;
    size_t source_count;
    TextRewriter rewrite; /* for the source's texts, or NULL */
    void *rewrite_context;
} TableLayout;

struct Node {
    NodeKind kind;
    Document *document;
    const char *key;
    const char *label; /* also a group's title */
    unsigned audiences;
    bool folded;
    bool tile;
    const char *caption;
    Cell cell; /* a field's value, the text of a line or verbatim, or a group's badge */
    const Chart *chart;
    TableLayout *table;
    Cell *cells; /* of a row */
    LIST(Node *) children;
};

typedef struct {
    const char *code;
    const char *message;
} DocWarning;

typedef struct {
    const char *name;
    const Node *table;
} CsvPart;

struct Document {
    Arena *arena;
    const char *title;
    bool shows_title;
    bool is_foreign;
    Format format;
    Node *root;
    const Node *csv_choice;
    const char *csv_part_key;
    LIST(CsvPart) csv_parts;
    LIST(DocWarning) warnings;
    Map warned;
    bool words_its_warnings; /* so Markdown and HTML do not list them */
};

typedef LIST(const Node *) NodeList;

/* What people see below `parent`, in order: groups without a title, and lists, give way to their
 * children, and whatever would show nothing is left out. */
NodeList node_blocks(Arena *arena, const Node *parent, Audience audience);
/* Splits off the first `count` blocks. */
NodeList node_take(NodeList *blocks, size_t count);
/* Splits off the first block, with those after it that belong to it: fields, tiles or charts. */
NodeList node_take_alike(NodeList *blocks);

size_t table_row_count(const Node *table);
/* A row's cells, lent. `room` has space for one row. */
const Cell *table_row(const Node *table, size_t row, Cell *room);

/* A column as people see it. */
typedef struct {
    size_t index;
    const char *label;
    bool right_aligned;
    bool optional;
    bool prose;   /* it holds text, which may be wrapped */
    size_t width; /* of its widest cell or its label, on a terminal */
} ShownColumn;

typedef LIST(ShownColumn) ShownColumns;

ShownColumns table_shown_columns(Arena *arena, const Node *table);
/* False for a row that doc_only_for keeps from this audience. */
bool table_row_is_for(const Node *table, size_t row, Audience audience);

void render_text(const Document *document, const Terminal *terminal, FILE *out);
void render_markdown(const Document *document, FILE *out);
void render_json(const Document *document, FILE *out);
void render_csv(const Document *document, const Terminal *terminal, FILE *out);
void render_html(const Document *document, FILE *out);

#endif
