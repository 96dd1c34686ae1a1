/* What the page of `check` says of shards. Without any, it says nothing. */
#ifndef PAGES_GATE_SHARDS_H
#define PAGES_GATE_SHARDS_H

#include "analysis/gate.h"
#include "render/document.h"

/* " in shard 2 of 8", " in 8 shards", " in 7 of 8 shards", or "". */
const char *gate_shards_phrase(Arena *arena, const Gate *gate);
/* For each way in which shards are lacking: "shards 2 and 5 of 8 are missing". */
StringList gate_shard_faults(Arena *arena, const Gate *gate);
/* What mends them. */
const char *gate_shard_remedy(Arena *arena, const Gate *gate);
void gate_shard_lines(Node *page, const Gate *gate);
void gate_shards_table(Node *section, const Gate *gate);

#endif
