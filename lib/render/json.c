/* JSON is written here and not by a library, which would hold the whole tree in memory and round
 * the numbers. Objects are indented, but a row that comes from a source takes one line. */
#include "base/utf8.h"
#include "render/document.h"
#include "render/node.h"

#include <string.h>

/* A key with either a cell or a node. The key is NULL once it has been written. */
typedef struct {
    const char *key;
    const Cell *cell;
    const Node *node;
} Member;

typedef LIST(Member) MemberList;

typedef struct {
    FILE *out;
    Buffer *room; /* for one string at a time */
    size_t depth;
    bool on_one_line;
    bool first; /* nothing is written yet in the open object or array */
} Writer;

static void write_node(Writer *writer, const Node *node);

static void write_string(Writer *writer, const char *text) {
    buffer_truncate(writer->room, 0);
    json_add_string(writer->room, text);
    fwrite_unlocked(writer->room->data, 1, writer->room->length, writer->out);
}

static void write_cell(Writer *writer, const Cell *cell) {
    if (cell_is_missing(cell)) {
        fputs_unlocked("null", writer->out);
    } else if (cell_is_text(cell)) {
        write_string(writer, cell->text);
    } else {
        cell_write_exact(cell, writer->out);
    }
}

static void break_line(const Writer *writer) {
    putc_unlocked('\n', writer->out);
    for (size_t i = 0; i < 2 * writer->depth; i++) {
        putc_unlocked(' ', writer->out);
    }
}

static void start_item(Writer *writer) {
    if (!writer->first) {
        putc_unlocked(',', writer->out);
    }
    if (!writer->on_one_line) {
        break_line(writer);
    } else if (!writer->first) {
        putc_unlocked(' ', writer->out);
    }
    writer->first = false;
}

static void open_bracket(Writer *writer, char bracket) {
    putc_unlocked(bracket, writer->out);
    writer->depth++;
    writer->first = true;
}

static void close_bracket(Writer *writer, char bracket) {
    writer->depth--;
    if (!writer->first && !writer->on_one_line) {
        break_line(writer);
    }
    putc_unlocked(bracket, writer->out);
    writer->first = false;
}

/* Writes, as one object, the members whose keys start with the `skip` bytes of `prefix`. */
static void write_members(Writer *writer, Member *members, size_t count, const char *prefix,
                          size_t skip) {
    open_bracket(writer, '{');
    for (size_t i = 0; i < count; i++) {
        const char *key = members[i].key;
        if (!key || (skip > 0 && strncmp(key, prefix, skip) != 0)) {
            continue;
        }
        const char *end = strchrnul(key + skip, '.');
        start_item(writer);
        SCOPED_ARENA(scratch);
        write_string(writer, *end ? text_copy_part(&scratch, key + skip, (size_t)(end - key) - skip)
                                  : key + skip);
        fputs_unlocked(": ", writer->out);
        if (*end) {
            write_members(writer, members + i, count - i, key, (size_t)(end - key) + 1);
        } else if (members[i].cell) {
            write_cell(writer, members[i].cell);
        } else {
            write_node(writer, members[i].node);
        }
        members[i].key = NULL;
    }
    close_bracket(writer, '}');
}

/* A key that is given twice keeps its first place and takes its last value. */
static void add_member(Arena *arena, MemberList *members, Member member) {
    EACH (earlier, members) {
        if (text_equal(earlier->key, member.key)) {
            *earlier = member;
            return;
        }
    }
    LIST_ADD(arena, members, member);
}

static void add_children(Arena *arena, MemberList *members, const Node *group) {
    EACH (child, &group->children) {
        const Node *node = *child;
        if (!(node->audiences & AUDIENCE_JSON)) {
            continue;
        }
        if (node->key) {
            add_member(arena, members, (Member){.key = node->key, .node = node});
        } else if (node->kind == NODE_GROUP) {
            add_children(arena, members, node);
        }
    }
}

static void write_table(Writer *writer, const Node *node) {
    const TableLayout *table = node->table;
    SCOPED_ARENA(scratch);
    Cell *room = NEW_ARRAY(&scratch, Cell, table->column_count);
    MemberList members = {0};
    open_bracket(writer, '[');
    for (size_t row = 0; row < table_row_count(node) && !ferror_unlocked(writer->out); row++) {
        if (!table_row_is_for(node, row, AUDIENCE_JSON)) {
            continue;
        }
        const Cell *cells = table_row(node, row, room);
        members.count = 0;
        for (size_t i = 0; i < table->column_count; i++) {
            LIST_ADD(&scratch, &members, (Member){table->columns[i].key, &cells[i], NULL});
        }
        if (row < node->children.count) {
            add_children(&scratch, &members, node->children.items[row]);
        }
        start_item(writer);
        writer->on_one_line = row >= node->children.count;
        write_members(writer, members.items, members.count, "", 0);
        writer->on_one_line = false;
    }
    close_bracket(writer, ']');
}

static void write_list(Writer *writer, const Node *list) {
    open_bracket(writer, '[');
    EACH (child, &list->children) {
        NodeKind kind = (*child)->kind;
        if (((*child)->audiences & AUDIENCE_JSON) && kind != NODE_LINE && kind != NODE_CHART) {
            start_item(writer);
            write_node(writer, *child);
        }
    }
    close_bracket(writer, ']');
}

static void write_node(Writer *writer, const Node *node) {
    if (node->kind == NODE_GROUP) {
        SCOPED_ARENA(scratch);
        MemberList members = {0};
        add_children(&scratch, &members, node);
        write_members(writer, members.items, members.count, "", 0);
    } else if (node->kind == NODE_LIST) {
        write_list(writer, node);
    } else if (node->kind == NODE_TABLE) {
        write_table(writer, node);
    } else {
        write_cell(writer, &node->cell);
    }
}

void render_json(const Document *document, FILE *out) {
    SCOPED_ARENA(scratch);
    const Column columns[] = {{.key = "code"}, {.key = "message"}};
    Node *warnings =
        doc_table(doc_new(&scratch, "", FORMAT_JSON), NULL, columns, COUNT_OF(columns));
    EACH (warning, &document->warnings) {
        doc_row(warnings, (Cell[]){cell_text(warning->code), cell_text(warning->message)});
    }
    Cell version = cell_count(1);
    MemberList members = {0};
    if (!document->is_foreign) {
        add_member(&scratch, &members, (Member){.key = "version", .cell = &version});
    }
    add_children(&scratch, &members, document->root);
    if (!document->is_foreign) {
        add_member(&scratch, &members, (Member){.key = "warnings", .node = warnings});
    }
    SCOPED_BUFFER(room);
    write_members(&(Writer){out, &room}, members.items, members.count, "", 0);
    fputc('\n', out);
}
