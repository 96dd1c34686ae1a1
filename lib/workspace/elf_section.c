#include "workspace/elf_section.h"

#include "base/file.h"
#include "base/text.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MOST_TEXT_BYTES = 64 << 20
};

static const char *part_of(const ElfFile *file, uint64_t offset, uint64_t size) {
    return offset <= file->size && size <= file->size - offset
               ? (const char *)file->mapping + offset
               : NULL;
}

static void list_sections(Arena *arena, ElfFile *file) {
    const ElfHeader *header = &file->header;
    const char *table = part_of(file, header->e_shoff, header->e_shnum * sizeof(ElfSectionHeader));
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || !table ||
        header->e_shentsize != sizeof(ElfSectionHeader) || header->e_shstrndx >= header->e_shnum) {
        return;
    }
    for (size_t i = 0; i < header->e_shnum; i++) {
        ElfSection section = {""};
        memcpy(&section.header, table + i * sizeof section.header, sizeof section.header);
        if (section.header.sh_type != SHT_NOBITS) {
            section.bytes = part_of(file, section.header.sh_offset, section.header.sh_size);
        }
        LIST_ADD(arena, &file->sections, section);
    }
    const ElfSection *names = &file->sections.items[header->e_shstrndx];
    EACH (section, &file->sections) {
        size_t start = section->header.sh_name;
        if (names->bytes && start < names->header.sh_size &&
            memchr(names->bytes + start, '\0', names->header.sh_size - start)) {
            section->name = names->bytes + start;
        }
    }
}

ElfFile elf_open(Arena *arena, const char *path) {
    ElfFile file = {0};
    SCOPED_FD int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) < 0 || (size_t)status.st_size < sizeof file.header) {
        return file;
    }
    void *mapping = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (mapping != MAP_FAILED) {
        file = (ElfFile){.mapping = mapping, .size = (size_t)status.st_size};
        memcpy(&file.header, mapping, sizeof file.header);
        list_sections(arena, &file);
    }
    return file;
}

void elf_close(ElfFile *file) {
    if (file->mapping) {
        munmap(file->mapping, file->size);
    }
    *file = (ElfFile){0};
}

const ElfSection *elf_find(const ElfFile *file, const char *name) {
    EACH (section, &file->sections) {
        if (section->bytes && text_equal(section->name, name)) {
            return section;
        }
    }
    return NULL;
}

Digest elf_loaded_digest(const char *path) {
    SCOPED_ARENA(scratch);
    SCOPED_ELF file = elf_open(&scratch, path);
    Hash hash = hash_start();
    bool has_code = false;
    EACH (section, &file.sections) {
        const ElfSectionHeader *header = &section->header;
        /* A note holds the build id, which covers the debugging information too. */
        if (section->bytes && (header->sh_flags & SHF_ALLOC) && header->sh_type != SHT_NOTE &&
            !text_starts_with(section->name, ".debug")) {
            hash_add(&hash, &header->sh_addr, sizeof header->sh_addr);
            hash_add(&hash, section->bytes, header->sh_size);
            has_code |= (header->sh_flags & SHF_EXECINSTR) != 0;
        }
    }
    return has_code ? hash_digest(&hash) : (Digest){""};
}

const char *elf_section_text(Arena *arena, const char *path, const char *name) {
    SCOPED_ARENA(scratch);
    SCOPED_ELF file = elf_open(&scratch, path);
    const ElfSection *section = elf_find(&file, name);
    if (!section || section->header.sh_size > MOST_TEXT_BYTES) {
        return NULL;
    }
    char *text = NEW_ARRAY(arena, char, section->header.sh_size + 1);
    for (size_t at = 0; at < section->header.sh_size; at++) {
        text[at] = (char)(section->bytes[at] ? section->bytes[at] : '\n');
    }
    return text;
}
