/* The sections of an executable or a library of this machine's kind. */
#ifndef WORKSPACE_ELF_SECTION_H
#define WORKSPACE_ELF_SECTION_H

#include "base/hash.h"
#include "base/list.h"

#include <link.h>

typedef ElfW(Ehdr) ElfHeader;
typedef ElfW(Shdr) ElfSectionHeader;

typedef struct {
    const char *name;
    const char *bytes; /* NULL where the file holds none */
    ElfSectionHeader header;
} ElfSection;

/* A file that cannot be read, or is of another kind, has no sections. */
typedef struct {
    ElfHeader header;
    LIST(ElfSection) sections;
    void *mapping;
    size_t size;
} ElfFile;

ElfFile elf_open(Arena *arena, const char *path);
void elf_close(ElfFile *file);
#define SCOPED_ELF CLEANUP(elf_close) ElfFile

/* NULL when there is no such section with contents. */
const ElfSection *elf_find(const ElfFile *file, const char *name);
/* Of the code and data that are loaded, and their addresses, so that stripping does not change it.
 * Empty for a file that has none. */
Digest elf_loaded_digest(const char *path);
/* The strings in a section, a line each; NULL when there is no such section. */
const char *elf_section_text(Arena *arena, const char *path, const char *name);

#endif
