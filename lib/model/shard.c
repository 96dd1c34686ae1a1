#include "model/shard.h"

#include "base/quantity.h"
#include "base/text.h"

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
