#include "import/profiles/stack_tree.h"

#include "base/buffer.h"
#include "base/text.h"
#include "stats/summary.h"

#include <string.h>

enum {
    MOST_WHILE_READING = 20 * STACKS_MOST_FRAMES
};

static uint64_t hash_node(const void *item) {
    const StackNode *node = item;
    return lookup_hash_pair(node->parent, node->function);
}

static bool same_node(const void *left_item, const void *right_item) {
    const StackNode *left = left_item;
    const StackNode *right = right_item;
    return left->parent == right->parent && left->function == right->function;
}

/* Keeps at most `most` frames. None outweighs its parent, so the heaviest form a tree. */
static void prune(StackTree *tree, size_t most) {
    SCOPED_ARENA(scratch);
    StackNode *nodes = tree->nodes.items;
    size_t count = tree->nodes.count;
    if (count - 1 <= most) {
        return;
    }
    NumberList weights = {0};
    for (size_t i = 1; i < count; i++) {
        LIST_ADD(&scratch, &weights, nodes[i].inclusive);
    }
    stats_sort(&weights);
    double too_light = weights.items[weights.count - most - 1];
    uint32_t *places = NEW_ARRAY(&scratch, uint32_t, count);
    uint32_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        StackNode node = nodes[i];
        bool has_parent = node.parent == 0 || places[node.parent] != 0;
        node.parent = places[node.parent];
        if (node.inclusive > too_light) {
            places[i] = kept;
            nodes[kept++] = node;
        } else if (has_parent) {
            nodes[node.parent].cut += node.inclusive;
        }
    }
    tree->nodes.count = kept;
}

void stack_tree_add(Arena *arena, StackTree *tree, const size_t *frames, size_t count,
                    double weight) {
    if (tree->nodes.count == 0) {
        LIST_ADD(arena, &tree->nodes, (StackNode){.function = UINT32_MAX});
    }
    if (tree->nodes.count > MOST_WHILE_READING) {
        prune(tree, MOST_WHILE_READING / 4);
    }
    size_t at = 0;
    tree->nodes.items[0].inclusive += weight;
    for (size_t depth = 1; depth <= count && depth <= STACKS_DEEPEST; depth++) {
        StackNode child = {(uint32_t)at, (uint32_t)frames[count - depth]};
        at =
            LOOKUP(arena, &tree->lookup, ((LookupKey){hash_node, same_node}), &tree->nodes, &child);
        if (at == tree->nodes.count) {
            LIST_ADD(arena, &tree->nodes, child);
        }
        tree->nodes.items[at].inclusive += weight;
    }
    StackNode *last = &tree->nodes.items[at];
    *(count > STACKS_DEEPEST ? &last->cut : &last->self) += weight;
}

static size_t bytes_as_text(const StackTree *tree, const ProfileFunction *functions) {
    SCOPED_ARENA(scratch);
    size_t *lengths = NEW_ARRAY(&scratch, size_t, tree->nodes.count);
    size_t bytes = sizeof PROFILE_OTHER_FRAMES;
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const StackNode *node = &tree->nodes.items[i];
        lengths[i] = lengths[node->parent] + strlen(functions[node->function].name) + 1;
        bytes += node->self > 0 ? lengths[i] : 0;
        bytes += node->cut > 0 ? lengths[i] + sizeof PROFILE_OTHER_FRAMES : 0;
    }
    return bytes;
}

/* With a ';' after each frame. */
static void spell(const StackTree *tree, size_t at, const ProfileFunction *functions,
                  Buffer *text) {
    if (at == 0) {
        buffer_truncate(text, 0);
        return;
    }
    const StackNode *node = &tree->nodes.items[at];
    spell(tree, node->parent, functions, text);
    size_t start = text->length;
    buffer_printf(text, "%s;", functions[node->function].name);
    for (size_t i = start; i + 1 < text->length; i++) {
        if (text->data[i] == ';') {
            text->data[i] = ':';
        }
    }
}

void stack_tree_finish(Arena *arena, StackTree *tree, const ProfileFunction *functions,
                       Profile *profile) {
    if (tree->nodes.count == 0) {
        return;
    }
    prune(tree, STACKS_MOST_FRAMES);
    while (bytes_as_text(tree, functions) > STACKS_MOST_BYTES) {
        prune(tree, (tree->nodes.count - 1) * 3 / 4);
    }
    SCOPED_BUFFER(text);
    double whole = tree->nodes.items[0].inclusive;
    EACH (node, &tree->nodes) {
        if (node->self > 0 || node->cut > 0) {
            spell(tree, (size_t)(node - tree->nodes.items), functions, &text);
        }
        if (node->self > 0) {
            LIST_ADD(arena, &profile->stacks,
                     (ProfileStack){text_copy_part(arena, text.data, text.length - 1),
                                    node->self / whole});
        }
        if (node->cut > 0) {
            LIST_ADD(
                arena, &profile->stacks,
                (ProfileStack){text_printf(arena, "%s" PROFILE_OTHER_FRAMES, buffer_text(&text)),
                               node->cut / whole});
        }
    }
}
