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

#include "render/audience.h"
#include "render/chart.h"

typedef struct Node Node;
typedef struct Document Document;

/* Returns the root. `title` names the HTML page. */
Node *doc_new(Arena *arena, const char *title, Format format);
/* Replaces the title, and shows it as the top heading in Markdown and HTML. */
void doc_set_title(Node *node, const char *title);
/* For JSON in another tool's format, which gets no "version" and no "warnings". */
void doc_set_foreign(Node *node);
Arena *doc_arena(const Node *node);
/* Goes to "warnings" in JSON and to standard error; a repeat of the same warning is dropped. */
void doc_warn(Node *node, const char *code, const char *format, ...) PRINTF_LIKE(3);
/* For a page that puts its warnings in lines of its own in Markdown and HTML. */
void doc_leave_warnings_to_page(Node *node);

/* With a key it is a JSON object of its own; without, its keys join its parent's. With a title it
 * is a section with a heading. */
Node *doc_group(Node *parent, const char *key, const char *title);
/* A JSON array. Its children are groups (objects) or fields (bare values), whose keys go unused. */
Node *doc_list(Node *parent, const char *key);
/* An array of texts, for programs alone. */
void doc_texts(Node *parent, const char *key, const StringList *texts);
void doc_field(Node *parent, const char *key, const char *label, Cell cell);
/* A key figure. In HTML, neighbouring tiles form a row of large figures; elsewhere it is a field.
 * `caption` may be NULL. */
void doc_tile(Node *parent, const char *key, const char *label, Cell cell, const char *caption);
/* So that it can be pasted, a command of ours or of git is never wrapped where it is an indented
 * line or ends the line after a colon; nor, if it fits, between backticks. */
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

/* Limits a node, and all below it, to some formats; 0 leaves it to CSV. Returns the node. */
Node *doc_only_for(Node *node, unsigned audiences);
/* A group without key or title, limited in the same way. */
Node *doc_group_for(Node *parent, unsigned audiences);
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

/* Passes every text of a finished document through `rewrite`, but for keys. The rows of
 * doc_rows_from pass as they are rendered, so `context` must last until then. */
void doc_rewrite_texts(Node *page, TextRewriter rewrite, void *context);

#endif
