#include "workspace/archive.h"

#include <ar.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A name ends in a slash. One that is too long for the header is "/N", at N in the member "//". */
static bool is_named(const struct ar_hdr *header, ArchiveMember long_names, const char *name) {
    ArchiveMember own = {header->ar_name, sizeof header->ar_name};
    if (header->ar_name[0] == '/') {
        size_t start = strtoul(header->ar_name + 1, NULL, 10);
        if (header->ar_name[1] == ' ' || start >= long_names.length) {
            return false;
        }
        own = (ArchiveMember){long_names.bytes + start, long_names.length - start};
    }
    size_t length = strlen(name);
    return length < own.length && memcmp(own.bytes, name, length) == 0 && own.bytes[length] == '/';
}

ArchiveMember archive_find(const Buffer *archive, const char *name) {
    ArchiveMember long_names = {0};
    bool is_archive = archive->length >= SARMAG && memcmp(archive->data, ARMAG, SARMAG) == 0;
    for (size_t at = SARMAG; is_archive && at + sizeof(struct ar_hdr) <= archive->length;) {
        const struct ar_hdr *header = (const struct ar_hdr *)(archive->data + at);
        at += sizeof *header;
        ArchiveMember member = {archive->data + at, strtoul(header->ar_size, NULL, 10)};
        if (member.length > archive->length - at) {
            break;
        }
        if (memcmp(header->ar_name, "// ", 3) == 0) {
            long_names = member;
        } else if (is_named(header, long_names, name)) {
            return member;
        }
        at += member.length + member.length % 2;
    }
    return (ArchiveMember){0};
}
