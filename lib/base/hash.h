/* SHA-256, as lower-case hexadecimal. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/error.h"

#include <nettle/sha2.h>

typedef struct {
    struct sha256_ctx state;
} Hash;

typedef struct {
    char hex[2 * SHA256_DIGEST_SIZE + 1];
} Digest;

Hash hash_start(void);
void hash_add(Hash *hash, const void *bytes, size_t length);
/* Adds one field of a record, so that ("ab", "c"), ("a", "bc") and NULL all hash apart. */
void hash_add_field(Hash *hash, const char *text);
/* Adds a file's contents, and their size to `*bytes`. */
int hash_add_file(Hash *hash, const char *path, double *bytes, Error *error);
/* The digest so far; more can still be added. */
Digest hash_digest(const Hash *hash);

#endif
