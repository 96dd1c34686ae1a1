#include "workspace/padding.h"

#include "base/file.h"

#include <string.h>

enum {
    SECTION_RETAINED = 1 << 21, /* SHF_GNU_RETAIN, which --gc-sections respects */
    MOST_SECTIONS = 6,
};

static const char leading_mark[PAD_STEP] = "benchbook's pad";

typedef struct {
    Buffer file;
    Buffer names;
    ElfSectionHeader sections[MOST_SECTIONS];
    uint16_t count;
} Object;

static void add_zeros(Buffer *file, size_t count) {
    while (count-- > 0) {
        buffer_add_char(file, '\0');
    }
}

static void align(Buffer *file) {
    add_zeros(file, -file->length % PAD_STEP);
}

/* Its contents are the next `header.sh_size` bytes to be added. */
static void begin_section(Object *object, const char *name, ElfSectionHeader header) {
    align(&object->file);
    header.sh_name = (uint32_t)object->names.length;
    header.sh_offset = object->file.length;
    buffer_add_record(&object->names, name);
    object->sections[object->count++] = header;
}

/* An object without these two would take a protection from the whole program. */
static void add_notes(Object *object, const ElfFile *program) {
    begin_section(object, ".note.GNU-stack", (ElfSectionHeader){.sh_type = SHT_PROGBITS});
    const ElfSection *properties = elf_find(program, ".note.gnu.property");
    if (properties) {
        ElfSectionHeader header = properties->header;
        header.sh_addr = 0;
        begin_section(object, properties->name, header);
        buffer_add(&object->file, properties->bytes, header.sh_size);
    }
}

int pad_write(const char *path, PadKind kind, size_t bytes, const ElfFile *program, Error *error) {
    Object object = {.count = 1};
    ElfHeader header = program->header;
    add_zeros(&object.file, sizeof header);
    add_zeros(&object.names, 1);
    begin_section(&object, kind == PAD_LEADING ? ".text.unlikely.pad" : ".text.pad",
                  (ElfSectionHeader){.sh_type = SHT_PROGBITS,
                                     .sh_flags = SHF_ALLOC | SHF_EXECINSTR | SECTION_RETAINED,
                                     .sh_size = bytes,
                                     .sh_addralign = kind == PAD_INNER ? CACHE_LINE : PAD_STEP});
    size_t marked = kind == PAD_LEADING ? sizeof leading_mark : 0;
    buffer_add(&object.file, leading_mark, marked);
    add_zeros(&object.file, bytes - marked);
    add_notes(&object, program);

    /* Linkers want a table of symbols, even an empty one. The names serve as its strings. */
    uint16_t names = (uint16_t)(object.count + 1);
    begin_section(&object, ".symtab",
                  (ElfSectionHeader){.sh_type = SHT_SYMTAB,
                                     .sh_size = sizeof(ElfW(Sym)),
                                     .sh_link = names,
                                     .sh_info = 1,
                                     .sh_addralign = sizeof(void *),
                                     .sh_entsize = sizeof(ElfW(Sym))});
    add_zeros(&object.file, sizeof(ElfW(Sym)));
    begin_section(&object, ".strtab", (ElfSectionHeader){.sh_type = SHT_STRTAB});
    object.sections[names].sh_size = object.names.length;
    buffer_add(&object.file, object.names.data, object.names.length);
    align(&object.file);

    header.e_ident[EI_OSABI] = ELFOSABI_GNU;
    header.e_type = ET_REL;
    header.e_entry = header.e_phoff = 0;
    header.e_phentsize = header.e_phnum = 0;
    header.e_shoff = object.file.length;
    header.e_shnum = object.count;
    header.e_shstrndx = names;
    memcpy(object.file.data, &header, sizeof header);
    buffer_add(&object.file, object.sections, object.count * sizeof *object.sections);
    int result = file_write(path, object.file.data, object.file.length, 0644, error);
    buffer_release(&object.file);
    buffer_release(&object.names);
    return result;
}

bool pad_leads(const char *path) {
    SCOPED_ARENA(scratch);
    SCOPED_ELF file = elf_open(&scratch, path);
    const ElfSection *code = elf_find(&file, ".text");
    return code && code->header.sh_size > sizeof leading_mark &&
           memcmp(code->bytes, leading_mark, sizeof leading_mark) == 0;
}
