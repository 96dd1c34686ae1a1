#include "workspace/trace.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "workspace/system_call.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef LIST(char *) LineList;

typedef struct {
    Trace *trace;
    Arena *arena;
    const char *links; /* the side's folder of that name, or NULL */
    Map processes;     /* by id */
    /* A child's first lines may come before the line that says whose child it is. */
    Map orphans;
    LIST(LineList) orphan_lines;
    Map resolved; /* paths as they were written, to their places in `resolutions` */
    StringList resolutions;
    bool started;
    Hindrance hindrance;
} TraceReader;

static size_t add_uses(Trace *trace, const char *resolved, unsigned uses) {
    const View *view = trace->view;
    const char *below = view->copy ? path_inside(view->copy, resolved) : NULL;
    below = below ? below : path_inside(view_top(view), resolved);
    const char *path = below ? below : resolved;
    size_t index = trace->files.count;
    if (!map_find(&trace->index, path, &index)) {
        map_put(trace->arena, &trace->index, path, index);
        LIST_ADD(trace->arena, &trace->files, (TracedFile){text_copy(trace->arena, path)});
    }
    TracedFile *file = &trace->files.items[index];
    file->uses |= uses | ((uses & USE_READ) && !(file->uses & USE_WRITTEN) ? USE_READ_FIRST : 0);
    return index;
}

void trace_note(Trace *trace, const char *path, unsigned uses) {
    add_uses(trace, view_resolve(trace->arena, trace->view, path, NULL), uses);
}

unsigned trace_uses(const Trace *trace, const char *path) {
    size_t index = 0;
    return map_find(&trace->index, path, &index) ? trace->files.items[index].uses : 0;
}

const char *trace_locate(Arena *arena, const View *view, const char *path) {
    return view_locate(arena, view,
                       path[0] == '/' ? path : text_printf(arena, "%s/%s", view_top(view), path));
}

bool program_is_privileged(const char *path) {
    struct stat status;
    return geteuid() != 0 && stat(path, &status) == 0 &&
           (((status.st_mode & S_ISUID) && status.st_uid != geteuid()) ||
            ((status.st_mode & S_ISGID) && status.st_gid != getegid()));
}

/* A link on the way counts as probed: turning it elsewhere changes what is read. */
static const char *resolve(TraceReader *reader, const char *path) {
    const char *slash = strrchr(path, '/');
    size_t index = 0;
    if (!slash) {
        return "/";
    }
    if (map_find(&reader->resolved, path, &index)) {
        return reader->resolutions.items[index];
    }
    Arena *arena = reader->arena;
    const char *folder = resolve(reader, text_copy_part(arena, path, (size_t)(slash - path)));
    StringList links = {0};
    const char *resolved = view_resolve_in(arena, reader->trace->view, folder, slash + 1, &links);
    EACH (link, &links) {
        add_uses(reader->trace, *link, USE_PROBED);
    }
    map_put(arena, &reader->resolved, path, reader->resolutions.count);
    LIST_ADD(arena, &reader->resolutions, resolved);
    return resolved;
}

/* NULL for what is no file: a bare descriptor, a device, or the kernel's own. */
static const char *whole_path(Arena *arena, const TracedProcess *process, CallPath path) {
    if (text_is_empty(path.name)) {
        return NULL;
    }
    const char *folder = path.folder ? path.folder : process->folder;
    const char *whole =
        path.name[0] == '/' ? path.name : text_printf(arena, "%s/%s", folder, path.name);
    bool is_device = path_inside("/dev", whole) && !path_inside("/dev/shm", whole);
    bool is_kernels = path_inside("/proc", whole) || path_inside("/sys", whole);
    return whole[0] != '/' || is_device || is_kernels ? NULL : whole;
}

/* Python reads this in place of an unchanged source: __pycache__/NAME.TAG.pyc for NAME.py. */
static const char *source_of_bytecode(Arena *arena, const char *path) {
    const char *folder = strstr(path, "/__pycache__/");
    const char *name = path_name(path);
    if (!folder || !text_ends_with(name, ".pyc")) {
        return NULL;
    }
    return text_printf(arena, "%.*s/%.*s.py", (int)(folder - path), path, (int)strcspn(name, "."),
                       name);
}

/* What link_wrapper.sh is and does is no part of the build. */
static bool is_of_links(const TraceReader *reader, const char *path) {
    return reader->links && path_inside(reader->links, path);
}

static void use(TraceReader *reader, size_t process, const char *path, unsigned uses) {
    Trace *trace = reader->trace;
    if (is_of_links(reader, path)) {
        return;
    }
    const char *resolved = resolve(reader, path);
    size_t index = add_uses(trace, resolved, uses & ~(unsigned)USE_WRITTEN);
    TracedFile *file = &trace->files.items[index];
    if (file->path[0] != '/' && (uses & USE_READ)) {
        LIST_ADD(trace->arena, &trace->reads,
                 (TracedRead){index, process, (file->uses & USE_WRITTEN) != 0});
    }
    file->uses |= uses;
    if (uses & USE_WRITTEN) {
        file->finished_after = uses & USE_RENAMED ? trace->reads.count : 0;
    }
    trace->processes.items[process].wrote |= (uses & USE_WRITTEN) != 0;
    const char *source = uses & USE_READ ? source_of_bytecode(reader->arena, resolved) : NULL;
    if (source) {
        add_uses(trace, source, USE_READ);
    }
}

static unsigned uses_of_opening(const char *flags) {
    if (strstr(flags, "O_PATH") || strstr(flags, "O_TMPFILE")) {
        return USE_PROBED;
    }
    if (strstr(flags, "O_RDONLY")) {
        return strstr(flags, "O_DIRECTORY") ? USE_LISTED : USE_READ;
    }
    bool reads = strstr(flags, "O_RDWR") && !strstr(flags, "O_TRUNC") && !strstr(flags, "O_EXCL");
    return USE_WRITTEN | (reads ? USE_READ : 0) | (strstr(flags, "O_APPEND") ? USE_APPENDED : 0) |
           (strstr(flags, "O_TRUNC") ? USE_REPLACED : 0);
}

static void attempt(TraceReader *reader, size_t process, const SystemCall *call, size_t which,
                    unsigned uses) {
    SCOPED_ARENA(scratch);
    const char *path =
        whole_path(&scratch, &reader->trace->processes.items[process], call->paths[which]);
    if (call->failure) {
        bool denied =
            text_starts_with(call->failure, "EROFS") || text_starts_with(call->failure, "EBUSY");
        uses = denied && (uses & USE_WRITTEN) ? USE_DENIED : USE_PROBED;
    }
    if (path) {
        use(reader, process, path, uses);
    }
}

static void note_program(TraceReader *reader, size_t process, const char *path) {
    Trace *trace = reader->trace;
    trace->processes.items[process].program = text_copy(trace->arena, path_name(path));
    if (strings_contain(&trace->programs, path)) {
        return;
    }
    LIST_ADD(trace->arena, &trace->programs, text_copy(trace->arena, path));
    /* The kernel opens a script's interpreter, with no call that could be seen. */
    const char *file = view_find(reader->arena, trace->view, path);
    SCOPED_STREAM FILE *stream = fopen(file, "re");
    char interpreter[256];
    if (stream && fscanf(stream, "#! %255s", interpreter) == 1 && interpreter[0] == '/') {
        use(reader, process, interpreter, USE_READ | USE_RUN);
        if (!strings_contain(&trace->programs, interpreter)) {
            LIST_ADD(trace->arena, &trace->programs, text_copy(trace->arena, interpreter));
        }
    }
}

static void note_execution(TraceReader *reader, size_t process, const SystemCall *call) {
    const char *path =
        whole_path(reader->arena, &reader->trace->processes.items[process], call->paths[0]);
    attempt(reader, process, call, 0, USE_READ | USE_RUN);
    reader->started |= !call->failure;
    if (path && !call->failure) {
        note_program(reader, process, path);
        if (program_is_privileged(view_find(reader->arena, reader->trace->view, path))) {
            reader->hindrance = HINDRANCE_PRIVILEGE;
        }
    }
}

static void enter_folder(TraceReader *reader, size_t index, const SystemCall *call) {
    TracedProcess *process = &reader->trace->processes.items[index];
    CallPath path = {call->paths[0].folder, call->paths[0].name ? call->paths[0].name : "."};
    const char *whole = whole_path(reader->arena, process, path);
    process->folder = text_copy(reader->trace->arena, whole ? resolve(reader, whole) : "/proc");
}

static void read_call(TraceReader *reader, size_t process, char *line);

static void adopt(TraceReader *reader, const char *id, size_t parent, bool is_thread) {
    Trace *trace = reader->trace;
    size_t process = is_thread ? parent : trace->processes.count;
    if (!is_thread) {
        TracedProcess child = trace->processes.items[parent];
        LIST_ADD(trace->arena, &trace->processes,
                 (TracedProcess){parent, child.program, child.folder});
    }
    map_put(reader->arena, &reader->processes, id, process);
    size_t index = 0;
    if (map_find(&reader->orphans, id, &index)) {
        LineList lines = reader->orphan_lines.items[index];
        reader->orphan_lines.items[index] = (LineList){0};
        EACH (line, &lines) {
            read_call(reader, process, *line);
        }
    }
}

static void read_call(TraceReader *reader, size_t process, char *line) {
    SystemCall call;
    if (!system_call_parse(line, &call)) {
        return;
    }
    if (call.kind == CALL_OPEN) {
        attempt(reader, process, &call, 0, uses_of_opening(call.flags));
    } else if (call.kind == CALL_PROBE) {
        bool is_maker = text_is_one_of(reader->trace->processes.items[process].program,
                                       WORDS("make", "gmake", "ninja"));
        attempt(reader, process, &call, 0, USE_PROBED | (is_maker ? USE_PREREQUISITE : 0));
    } else if (call.kind == CALL_EXECUTE) {
        note_execution(reader, process, &call);
    } else if (call.kind == CALL_WRITE || call.kind == CALL_RENAME) {
        attempt(reader, process, &call, 0, USE_WRITTEN);
    } else if (call.kind == CALL_LINK) {
        attempt(reader, process, &call, 0, USE_READ);
    } else if (call.kind == CALL_ENTER && !call.failure) {
        enter_folder(reader, process, &call);
    } else if (call.kind == CALL_START && call.result > 0) {
        adopt(reader, text_printf(reader->arena, "%ld", call.result), process,
              strstr(call.flags, "CLONE_THREAD") != NULL);
    } else if (call.kind == CALL_DEBUG && reader->hindrance == HINDRANCE_NONE) {
        reader->hindrance = HINDRANCE_TRACING;
    } else if (call.kind == CALL_CONNECT) {
        reader->trace->connected |= !call.failure || text_starts_with(call.failure, "EINPROGRESS");
    }
    if (call.kind == CALL_RENAME || call.kind == CALL_LINK || call.kind == CALL_SYMLINK) {
        attempt(reader, process, &call, 1,
                USE_WRITTEN | (call.kind == CALL_RENAME ? USE_RENAMED : 0));
    }
}

Hindrance trace_read(Trace *trace, int output, const char *folder) {
    SCOPED_ARENA(scratch);
    const char *copy = trace->view->copy;
    TraceReader reader = {trace, &scratch, copy ? path_join(&scratch, copy, "../links") : NULL};
    size_t first = trace->processes.count;
    LIST_ADD(trace->arena, &trace->processes, (TracedProcess){first, "", folder});
    StringList orphans = {0};
    SCOPED_STREAM FILE *stream = lseek(output, 0, SEEK_SET) < 0 ? NULL : fdopen(dup(output), "r");
    char *line = NULL;
    for (size_t room = 0; stream && getline(&line, &room, stream) > 0; trace->calls++) {
        char *rest = line + strcspn(line, " ");
        char *call = rest + strspn(rest, " ");
        *rest = '\0';
        if (reader.processes.count == 0) {
            adopt(&reader, line, first, true);
        }
        size_t index = 0;
        if (map_find(&reader.processes, line, &index)) {
            read_call(&reader, index, call);
            continue;
        }
        if (!map_find(&reader.orphans, line, &index)) {
            map_put(&scratch, &reader.orphans, line, index = reader.orphan_lines.count);
            LIST_ADD(&scratch, &reader.orphan_lines, (LineList){0});
            LIST_ADD(&scratch, &orphans, text_copy(&scratch, line));
        }
        LIST_ADD(&scratch, &reader.orphan_lines.items[index], text_copy(&scratch, call));
    }
    free(line);
    EACH (id, &orphans) {
        if (!map_find(&reader.processes, *id, NULL)) {
            adopt(&reader, *id, first, false);
        }
    }
    return reader.started ? reader.hindrance : HINDRANCE_NO_START;
}
