#include "workspace/file_kinds.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

static bool has_extension(const char *path, const char *const *extensions) {
    const char *dot = strrchr(path_name(path), '.');
    return dot && text_is_one_of(dot + 1, extensions);
}

bool file_needs_compiling(const char *path) {
    static const char *const extensions[] = {
        "c",     "h",   "cc",  "cpp", "cxx",  "hh", "hpp",   "hxx", "inc", "s",  "S",
        "asm",   "cu",  "rs",  "go",  "zig",  "f",  "f90",   "F90", "hs",  "ml", "nim",
        "swift", "pas", "adb", "cob", "java", "kt", "scala", "cs",  NULL};
    return has_extension(path, extensions);
}

bool file_is_source(const char *path) {
    static const char *const scripts[] = {"py",  "pyx", "js",  "mjs", "cjs", "ts",   "rb",
                                          "pl",  "pm",  "php", "lua", "sh",  "bash", "awk",
                                          "tcl", "jl",  "R",   "exs", NULL};
    return file_needs_compiling(path) || has_extension(path, scripts);
}

bool file_is_code(const char *path) {
    static const char *const products[] = {"o",     "a",   "so",   "dll",  "exe",  "rlib", "pyc",
                                           "class", "jar", "wasm", "node", "beam", NULL};
    struct stat status;
    return file_is_source(path) || has_extension(path, products) ||
           strstr(path_name(path), ".so.") ||
           (stat(path, &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & S_IXUSR));
}

bool file_is_interpreter(const char *path) {
    static const char *const names[] = {"python",  "pypy", "node", "deno",   "bun",  "ruby",
                                        "perl",    "php",  "lua",  "luajit", "java", "julia",
                                        "Rscript", "sh",   "bash", "tclsh",  NULL};
    const char *name = path_name(path);
    for (const char *const *known = names; *known; known++) {
        const char *version = text_after(name, *known);
        if (version && version[strspn(version, "0123456789.")] == '\0') {
            return true;
        }
    }
    return false;
}

bool folder_holds_dependencies(const char *path) {
    static const char *const usual[] = {"node_modules", ".venv", "venv", NULL};
    SCOPED_ARENA(scratch);
    return file_is_folder(path) && (text_is_one_of(path_name(path), usual) ||
                                    file_exists(path_join(&scratch, path, "pyvenv.cfg")) ||
                                    file_exists(path_join(&scratch, path, "conda-meta")));
}
