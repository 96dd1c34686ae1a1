#ifndef WORKSPACE_ELF_SECTION_H
#define WORKSPACE_ELF_SECTION_H

#include "base/arena.h"

/* The strings in a section of an executable of this machine's kind, a line each; NULL when there is
 * no such section. */
const char *elf_section_text(Arena *arena, const char *path, const char *name);

#endif
