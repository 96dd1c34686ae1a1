#include "model/shard.h"

#include "base/hash.h"
#include "base/quantity.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

int shard_parse(const char *text, Shard *shard, Error *error) {
    SCOPED_ARENA(scratch);
    StringList parts = text_split(&scratch, text, '/');
    if (parts.count != 2 || !*parts.items[0] || !*parts.items[1]) {
        error_set(error, ERROR_USAGE, "--shard: '%s' is not K/N", text);
        return FAIL_HINT(error, "for the second of eight parts, give --shard 2/8");
    }
    Shard read = {0};
    TRY(quantity_parse_integer("the N of --shard K/N", parts.items[1], 1, MOST_SHARDS, &read.count,
                               error));
    TRY(quantity_parse_integer("the K of --shard K/N", parts.items[0], 1, read.count, &read.index,
                               error));
    *shard = read;
    return 0;
}

void case_owners_add(Arena *arena, CaseOwners *owners, const char *name, int64_t shard) {
    const char *family = text_copy_part(arena, name, strcspn(name, "/"));
    if (!map_find(&owners->known, family, NULL)) {
        map_put(arena, &owners->known, family, (size_t)shard);
    }
    map_put(arena, &owners->known, name, (size_t)shard);
    owners->others = owners->others ? owners->others : shard;
}

bool case_is_owned(const CaseOwners *owners, const char *name) {
    size_t owner = (size_t)owners->others;
    if (!map_find(&owners->known, name, &owner) && !owner) {
        Hash hash = hash_start();
        hash_add(&hash, name, strlen(name));
        Digest digest = hash_digest(&hash);
        digest.hex[8] = '\0';
        owner = strtoul(digest.hex, NULL, 16) % (size_t)owners->shard.count + 1;
    }
    return owner == (size_t)owners->shard.index;
}
