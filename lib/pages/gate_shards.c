#include "pages/gate_shards.h"

#include "base/format.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_NAMED = 12
};

static const double uneven_ratio = 1.5;
static const double worth_evening_ns = 10e9;

static const char *const state_names[] = {"present",     "other-options", "other-base",
                                          "other-edits", "other-commit",  "missing"};

static size_t count_present(const Gate *gate) {
    size_t present = 0;
    EACH (shard, &gate->shards) {
        present += shard->state == SHARD_PRESENT;
    }
    return present;
}

const char *gate_shards_phrase(Arena *arena, const Gate *gate) {
    size_t all = gate->shards.count;
    if (gate->shard.count > 0) {
        return text_printf(arena, " in shard %" PRId64 " of %" PRId64, gate->shard.index,
                           gate->shard.count);
    }
    if (count_present(gate) < all) {
        return text_printf(arena, " in %zu of %zu shards", count_present(gate), all);
    }
    return all > 0 ? text_printf(arena, " in %zu shard%s", all, text_plural(all)) : "";
}

static const char *fault_of(Arena *arena, const GateShard *shard) {
    switch (shard->state) {
    case SHARD_PRESENT:
        return NULL;
    case SHARD_OF_OTHER_TERMS:
        return "measured with other options, or another split, than the latest";
    case SHARD_OF_OTHER_BASE:
        return text_printf(arena, "against another base, %.7s", shard->check->base);
    case SHARD_OF_OTHER_EDITS:
        return "of other uncommitted edits than this work tree's";
    case SHARD_OF_OTHER_COMMIT:
        return text_printf(arena, "only here for another commit, %.7s", shard->check->commit);
    default:
        return "missing";
    }
}

StringList gate_shard_faults(Arena *arena, const Gate *gate) {
    StringList faults = {0};
    StringList *numbers = NEW_ARRAY(arena, StringList, gate->shards.count + 1);
    Map places = {0};
    EACH (shard, &gate->shards) {
        const char *fault = fault_of(arena, shard);
        size_t place = faults.count;
        if (!fault) {
            continue;
        }
        if (!map_find(&places, fault, &place)) {
            map_put(arena, &places, fault, place);
            LIST_ADD(arena, &faults, fault);
        }
        LIST_ADD(arena, &numbers[place], text_printf(arena, "%" PRId64, shard->index));
    }
    for (size_t i = 0; i < faults.count; i++) {
        faults.items[i] =
            text_printf(arena, "shard%s %s of %zu %s %s", text_plural(numbers[i].count),
                        strings_summarise(arena, &numbers[i], MOST_NAMED), gate->shards.count,
                        numbers[i].count == 1 ? "is" : "are", faults.items[i]);
    }
    return faults;
}

const char *gate_shard_remedy(Arena *arena, const Gate *gate) {
    if (gate->shards_on_record > 0 && (size_t)gate->shards_on_record != gate->shards.count) {
        return text_printf(arena, "this commit was split otherwise: give --shards %" PRId64,
                           gate->shards_on_record);
    }
    return text_printf(arena,
                       "pull or import what each job measured at this commit with "
                       "`check --all --against %.12s --shard K/%zu`",
                       gate->base ? gate->base : "REF", gate->shards.count);
}

void gate_shard_lines(Node *page, const Gate *gate) {
    Arena *arena = doc_arena(page);
    if (gate->shard.count > 0) {
        doc_field(page, "shard.index", NULL, cell_count((double)gate->shard.index));
        doc_field(page, "shard.count", NULL, cell_count((double)gate->shard.count));
        doc_line(page, TONE_FAINT,
                 "Push or export each shard. Where they are merged, `benchbook check --shards "
                 "%" PRId64 "` gives the verdict on all.",
                 gate->shard.count);
    }
    StringList faults = gate_shard_faults(arena, gate);
    if (faults.count > 0) {
        doc_line(page, TONE_BAD, "Not all was checked: %s.", strings_join(arena, &faults, "; "));
    }
}

static void advise_on_balance(Node *section, const Gate *gate) {
    double longest = 0;
    double mean = 0;
    EACH (shard, &gate->shards) {
        if (shard->state != SHARD_PRESENT) {
            return;
        }
        longest = fmax(longest, shard->check->duration_ns);
        mean += shard->check->duration_ns / (double)gate->shards.count;
    }
    if (longest > uneven_ratio * mean && longest - mean > worth_evening_ns) {
        doc_line(
            section, TONE_FAINT,
            "The longest shard took %s the mean. `benchbook save --times` lets the split go by "
            "how long each case takes.",
            format_factor(longest / mean).text);
    }
}

void gate_shards_table(Node *section, const Gate *gate) {
    static const Column columns[] = {{"index", "shard"},
                                     {"state", "state"},
                                     {"host", "machine"},
                                     {"benchmarks", "benchmarks"},
                                     {"duration_ns", "took"}};
    if (gate->shards.count == 0) {
        return;
    }
    Node *table = doc_table(section, "shards", columns, COUNT_OF(columns));
    EACH (shard, &gate->shards) {
        Cell cells[COUNT_OF(columns)] = {cell_count((double)shard->index),
                                         cell_text(state_names[shard->state])};
        if (shard->state == SHARD_PRESENT) {
            cells[2] = cell_text(shard->check->host);
            cells[3] = cell_count((double)shard->check->pieces.count);
            cells[4] = cell_duration(shard->check->duration_ns);
        }
        doc_row(table, cells);
    }
    advise_on_balance(section, gate);
}
