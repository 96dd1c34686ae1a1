#include "analysis/chain.h"

#include "base/format.h"

static const size_t none = SIZE_MAX;

static const char *state_of(Arena *arena, const PairingSide *side) {
    if (!side->tree || !side->definition) {
        return text_copy(arena, format_id('r', side->run_id).text);
    }
    Definition essence = definition_with(side->definition, TRAIT_HARMLESS, &(Definition){0});
    return text_printf(arena, "%s %s", side->tree, definition_fingerprint(&essence).hex);
}

const char *chain_state(Arena *arena, const Run *run) {
    return state_of(arena, &(PairingSide){run->id, run->code.tree, run->definition});
}

typedef struct {
    size_t earlier; /* the next pairing that ends in the same state */
    size_t onward;  /* the pairing after this one on the way to the current state */
} ChainLink;

typedef struct {
    Arena *arena;
    ChainLink *links;
    Map newest_into; /* from a state to the newest pairing that ends in it */
    LIST(size_t) queue;
} ChainSearch;

/* Queues the pairings that end in `state`, the first time that it is reached. */
static void reach(ChainSearch *search, const char *state, size_t onward) {
    size_t first = none;
    map_find(&search->newest_into, state, &first);
    for (size_t i = first; i != none; i = search->links[i].earlier) {
        search->links[i].onward = onward;
        LIST_ADD(search->arena, &search->queue, i);
    }
    map_put(search->arena, &search->newest_into, state, none);
}

IdList chain_find(Arena *arena, const PairingList *pairings, const Run *baseline,
                  const Run *current) {
    SCOPED_ARENA(scratch);
    ChainSearch search = {&scratch, NEW_ARRAY(&scratch, ChainLink, pairings->count)};
    for (size_t i = pairings->count; i-- > 0;) {
        const char *state = state_of(&scratch, &pairings->items[i].run);
        search.links[i].earlier = none;
        map_find(&search.newest_into, state, &search.links[i].earlier);
        map_put(&scratch, &search.newest_into, state, i);
    }
    const char *start = chain_state(&scratch, baseline);
    reach(&search, chain_state(&scratch, current), none);
    IdList path = {0};
    for (size_t next = 0; next < search.queue.count; next++) {
        size_t index = search.queue.items[next];
        const Pairing *pairing = &pairings->items[index];
        const char *from = state_of(&scratch, &pairing->control);
        /* Only a run that is a state of its own is known by its id. */
        Formatted repeated = format_id('r', pairing->repeats_id);
        if (text_equal(from, start) || text_equal(repeated.text, start)) {
            for (; index != none; index = search.links[index].onward) {
                LIST_ADD(arena, &path, pairings->items[index].run.run_id);
            }
            break;
        }
        reach(&search, from, index);
        reach(&search, repeated.text, index);
    }
    return path;
}
