/* What a command has to say, as one tree that every format is rendered from.
 *
 * A field or column has a `key`, for programs (JSON and CSV), and a `label`, for people (text,
 * Markdown and HTML). Either may be NULL, which hides it from that audience. A key with a dot,
 * "wall_ns.median", nests in JSON. Lines and charts are for people alone.
 *
 * Strings are borrowed, so they must live as long as the document's arena. They are plain text:
 * renderers escape them. */
#ifndef RENDER_DOCUMENT_H
#define RENDER_DOCUMENT_H

#include "base/text.h"

typedef enum {
    TONE_PLAIN,
    TONE_STRONG,
    TONE_FAINT,
    TONE_GOOD,
    TONE_BAD,
    TONE_DOUBTFUL,
} Tone;

typedef enum {
    CELL_MISSING, /* null for programs, "-" for people; so are NaN, infinity and NULL text */
    CELL_TEXT,
    CELL_BOOLEAN,
    CELL_COUNT,
    CELL_NUMBER,
    CELL_DURATION, /* nanoseconds */
    CELL_SIZE,     /* bytes */
    CELL_FRACTION, /* 0 to 1, shown as a percentage */
    CELL_FACTOR,
    CELL_SPEEDUP, /* like a factor, but below 1 it reads "1.25× slower" */
    CELL_TIMESTAMP,
} CellKind;

typedef struct {
    CellKind kind;
    Tone tone;
    double number;
    const char *text;
} Cell;

Cell cell_missing(void);
Cell cell_text(const char *text);
Cell cell_boolean(bool value);
Cell cell_count(double count);
Cell cell_number(double number);
Cell cell_duration(double ns);
Cell cell_size(double bytes);
Cell cell_fraction(double fraction);
Cell cell_factor(double factor);
Cell cell_speedup(double speedup);
Cell cell_timestamp(const char *timestamp);
/* "r7"; missing for id 0. */
Cell cell_id(Arena *arena, char letter, int64_t id);
Cell cell_toned(Cell cell, Tone tone);

typedef struct {
    const char *key;
    const char *label;
    bool right_aligned; /* for text; numbers always are */
    bool optional;      /* left out for people when all its cells are missing, or room is short */
} Column;

typedef struct Node Node;
typedef struct Chart Chart;
typedef struct Document Document;

/* Fills the cells of one row of a table that is too long to hold in memory. */
typedef void (*RowSource)(const void *context, size_t row, Cell *cells);

/* `title` names the HTML page. */
Document *doc_new(Arena *arena, const char *title);
/* Replaces the title, and shows it as the top heading in Markdown and HTML. */
void doc_set_title(Node *node, const char *title);
Node *doc_root(Document *document);
/* The arena and the document of any node. */
Arena *doc_arena(const Node *node);
Document *doc_of(const Node *node);
/* Goes to "warnings" in JSON and to standard error; a repeat of the same warning is dropped. */
void doc_warn(Node *node, const char *code, const char *message);

/* With a key it is a JSON object of its own; without, its keys join its parent's. With a title it
 * is a section with a heading. */
Node *doc_group(Node *parent, const char *key, const char *title);
/* A JSON array. Its children are groups (objects) or fields (bare values), whose keys go unused. */
Node *doc_list(Node *parent, const char *key);
void doc_field(Node *parent, const char *key, const char *label, Cell cell);
/* A key figure. In HTML, neighbouring tiles form a row of large figures; elsewhere it is a field.
 * `caption` may be NULL. */
void doc_tile(Node *parent, const char *key, const char *label, Cell cell, const char *caption);
void doc_line(Node *parent, Tone tone, const char *format, ...) PRINTF_LIKE(3);
/* Text whose lines are kept as they are, such as a patch. In a pipe it is written byte for byte. */
void doc_verbatim(Node *parent, const char *key, const char *text);
void doc_chart(Node *parent, const Chart *chart);

/* In JSON an array of objects; a NULL key keeps it out. The columns are copied. */
Node *doc_table(Node *parent, const char *key, const Column *columns, size_t column_count);
/* Copies one cell for each column. Returns a group whose keys join the row's object in JSON. */
Node *doc_row(Node *table, const Cell *cells);
/* Takes the table's rows from `source` as it is rendered. */
void doc_rows_from(Node *table, size_t count, RowSource source, const void *context);

typedef enum {
    AUDIENCE_TEXT = 1,
    AUDIENCE_MARKDOWN = 2,
    AUDIENCE_HTML = 4,
    AUDIENCE_JSON = 8,
    AUDIENCE_PEOPLE = AUDIENCE_TEXT | AUDIENCE_MARKDOWN | AUDIENCE_HTML,
} Audience;

/* Limits a node, and all below it, to some formats; 0 leaves it to CSV. Returns the node. */
Node *doc_only_for(Node *node, unsigned audiences);
/* Whether anything limited to these formats will be rendered, so costly parts can be left out.
 * CSV counts as AUDIENCE_JSON here, and 0 asks for CSV alone. */
bool doc_wants(const Node *node, unsigned audiences);
/* Folds a titled group away in Markdown and HTML. Returns the node. */
Node *doc_folded(Node *group);
/* Puts a word such as "kept" beside a titled group's heading. In HTML a group with a badge is a
 * card. Returns the node. */
Node *doc_badge(Node *group, Tone tone, const char *text);
/* CSV holds one table: the last one chosen here; else the first with a key; else one row of the
 * root's keyed fields. Choosing a group gives one row of its fields. */
void doc_choose_csv(Node *node);
/* Keeps the table just chosen, if any, so that the next, with the same columns, goes below it. A
 * first column called `key` gives each table's `name`. */
void doc_keep_csv(Node *node, const char *key, const char *name);

#endif
