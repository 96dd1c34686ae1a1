#include "workspace/toolchain.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "workspace/elf_section.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *option; /* NULL is --version */
} KnownTool;

/* No other program is run to be asked: it may not know the question. */
static const KnownTool known_tools[] = {
    {"gcc"},
    {"g++"},
    {"clang"},
    {"clang++"},
    {"cc"},
    {"c++"},
    {"gfortran"},
    {"nvcc"},
    {"rustc"},
    {"go", "version"},
    {"zig", "version"},
    {"ghc"},
    {"ocamlopt", "-version"},
    {"swiftc"},
    {"dotnet"},
    {"javac", "-version"},
    {"java", "-version"},
    {"python"},
    {"pypy"},
    {"node"},
    {"deno"},
    {"bun"},
    {"ruby"},
    {"perl"},
    {"php"},
    {"lua", "-v"},
    {"luajit", "-v"},
    {"julia"},
    {"Rscript"},
};

/* Also with a target before it and a version after it, as in x86_64-linux-gnu-gcc-12. */
static const KnownTool *find_tool(const char *program) {
    const char *name = path_name(program);
    size_t length = text_equal(name, "cc1") ? 0 : strlen(name); /* a part of GCC */
    while (length > 0 && strchr("0123456789.-", name[length - 1])) {
        length--;
    }
    for (size_t i = 0; i < COUNT_OF(known_tools); i++) {
        size_t own = strlen(known_tools[i].name);
        if (own <= length && strncmp(name + length - own, known_tools[i].name, own) == 0 &&
            (own == length || (strstr(name, "-linux-") && name[length - own - 1] == '-'))) {
            return &known_tools[i];
        }
    }
    return NULL;
}

bool toolchain_knows(const char *program) {
    return find_tool(program) != NULL;
}

/* The first number with a point in it. */
static const char *find_version(Arena *arena, const char *text) {
    for (const char *at = text; *at; at++) {
        size_t length = isdigit((unsigned char)*at) ? strspn(at, "0123456789.") : 0;
        length -= length > 0 && at[length - 1] == '.';
        if (memchr(at, '.', length)) {
            return text_copy_part(arena, at, length);
        }
    }
    return NULL;
}

static bool has_tool(const Run *run, const char *name) {
    EACH (tool, &run->toolchain) {
        if (text_equal(tool->name, name)) {
            return true;
        }
    }
    return false;
}

/* A program inside the side is the user's own, unless it is a link to one outside. */
static void ask(Arena *arena, const Placement *placement, const char *program, Run *run) {
    const View *view = placement->view;
    const char *real = view_resolve(arena, view, program, NULL);
    const KnownTool *tool = find_tool(program);
    if (!tool || path_inside(view_top(view), real)) {
        return;
    }
    const char *name = find_tool(real) ? find_tool(real)->name : tool->name;
    if (has_tool(run, name)) {
        return;
    }
    SCOPED_BUFFER(output);
    SCOPED_BUFFER(errors);
    /* A version manager goes by the name that it is called by, and by the folder. */
    Process process = {WORDS(path_inside(view_top(view), program) ? real : program,
                             tool->option ? tool->option : "--version"),
                       placement->plan->folder, .output = &output, .errors = &errors};
    int status = 0;
    if (process_run(&process, &status, IGNORED_ERROR) == 0 && status == 0) {
        const char *said = buffer_text(output.length > 0 ? &output : &errors);
        LIST_ADD(arena, &run->toolchain, (Tool){name, find_version(arena, said)});
    }
}

/* "#!/usr/bin/python3" or "#!/usr/bin/env python3". */
static const char *interpreter_of(Arena *arena, const Launch *launch, const char *script) {
    SCOPED_STREAM FILE *stream = fopen(script, "re");
    char line[256];
    char words[2][256] = {"", ""};
    if (!stream || !fgets(line, sizeof line, stream) ||
        sscanf(line, "#! %255s %255s", words[0], words[1]) < 1) {
        return NULL;
    }
    return launch_search(arena, launch, words[text_equal(path_name(words[0]), "env")]);
}

/* Compilers sign their work, which tells of a program that was built by hand or long ago. GCC's
 * name is there for the C library's start-up code too, so it counts last. */
static void read_signature(Arena *arena, const char *executable, Run *run) {
    static const char *const signatures[][3] = {{"rustc version", "rustc", "rustc"},
                                                {"clang version", "clang", "clang++"},
                                                {"GCC:", "gcc", "g++"}};
    const char *comments = elf_section_text(arena, executable, ".comment");
    for (size_t i = 0; comments && i < COUNT_OF(signatures); i++) {
        const char *found = strstr(comments, signatures[i][0]);
        if (found && !has_tool(run, signatures[i][1]) && !has_tool(run, signatures[i][2])) {
            LIST_ADD(arena, &run->toolchain, (Tool){signatures[i][1], find_version(arena, found)});
        }
        if (found) {
            return;
        }
    }
}

void toolchain_describe(Arena *arena, const Placement *placement, const StringList *programs,
                        Run *run) {
    /* The latest first: a version manager's stand-in comes before the program that it starts. */
    for (size_t i = programs->count; i-- > 0;) {
        ask(arena, placement, programs->items[i], run);
    }
    Launch launch;
    const char *executable = placement_executable(arena, placement);
    if (!executable || placement_command(arena, placement, &placement->plan->cases.items[0],
                                         &launch, IGNORED_ERROR) < 0) {
        return;
    }
    const char *real = view_resolve(arena, placement->view, executable, NULL);
    const char *file = view_locate(arena, placement->view, real);
    const char *interpreter = interpreter_of(arena, &launch, file);
    ask(arena, placement, executable, run);
    if (interpreter) {
        ask(arena, placement, interpreter, run);
    } else if (path_inside(view_top(placement->view), real)) {
        read_signature(arena, file, run);
    }
}
