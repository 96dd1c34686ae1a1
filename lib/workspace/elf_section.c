#include "workspace/elf_section.h"

#include "base/file.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_SECTION_BYTES = 64 << 20
};

typedef ElfW(Ehdr) ElfHeader;
typedef ElfW(Shdr) ElfSection;

static bool read_at(int fd, void *into, size_t size, uint64_t offset) {
    return pread(fd, into, size, (off_t)offset) == (ssize_t)size;
}

static bool read_header(int fd, const ElfHeader *header, size_t index, ElfSection *section) {
    return read_at(fd, section, sizeof *section, header->e_shoff + index * sizeof *section);
}

static char *read_contents(Arena *arena, int fd, const ElfSection *section) {
    char *bytes = section->sh_size <= MOST_SECTION_BYTES
                      ? NEW_ARRAY(arena, char, section->sh_size + 1)
                      : NULL;
    return bytes && read_at(fd, bytes, section->sh_size, section->sh_offset) ? bytes : NULL;
}

const char *elf_section_text(Arena *arena, const char *path, const char *name) {
    SCOPED_FD int fd = open(path, O_RDONLY | O_CLOEXEC);
    ElfHeader header;
    ElfSection table;
    if (!read_at(fd, &header, sizeof header, 0) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_shentsize != sizeof table ||
        !read_header(fd, &header, header.e_shstrndx, &table)) {
        return NULL;
    }
    const char *names = read_contents(arena, fd, &table);
    ElfSection section;
    for (size_t i = 0; names && i < header.e_shnum && read_header(fd, &header, i, &section); i++) {
        if (section.sh_name < table.sh_size && strcmp(names + section.sh_name, name) == 0) {
            char *text = read_contents(arena, fd, &section);
            for (size_t at = 0; text && at < section.sh_size; at++) {
                text[at] = (char)(text[at] ? text[at] : '\n');
            }
            return text;
        }
    }
    return NULL;
}
