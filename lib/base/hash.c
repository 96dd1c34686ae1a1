#include "base/hash.h"

#include "base/file.h"

#include <fcntl.h>
#include <nettle/base16.h>
#include <string.h>

Hash hash_start(void) {
    Hash hash;
    sha256_init(&hash.state);
    return hash;
}

void hash_add(Hash *hash, const void *bytes, size_t length) {
    if (length > 0) {
        sha256_update(&hash->state, length, bytes);
    }
}

void hash_add_field(Hash *hash, const char *text) {
    hash_add(hash, text ? "+" : "-", 1);
    hash_add(hash, text, text ? strlen(text) + 1 : 0);
}

int hash_add_file(Hash *hash, const char *path, double *bytes, Error *error) {
    SCOPED_FD int fd = open(path, O_RDONLY | O_CLOEXEC);
    char chunk[1 << 17];
    ssize_t length = -1;
    while (fd >= 0 && (length = fd_read(fd, chunk, sizeof chunk)) > 0) {
        hash_add(hash, chunk, (size_t)length);
        *bytes += (double)length;
    }
    return length < 0 ? FAIL_ERRNO(error, "cannot read %s", path) : 0;
}

Digest hash_digest(const Hash *hash) {
    struct sha256_ctx state = hash->state;
    uint8_t bytes[SHA256_DIGEST_SIZE];
    sha256_digest(&state, sizeof bytes, bytes);
    Digest digest = {""};
    base16_encode_update(digest.hex, sizeof bytes, bytes);
    return digest;
}
