#include "session/instruments/programs.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "workspace/elf_section.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static bool names_shell(const char *path) {
    return text_is_one_of(path_name(path), WORDS("sh", "dash", "bash", "ash", "ksh", "zsh"));
}

bool probe_is_shell(const Probe *probe, const char *path) {
    char head[256] = "";
    SCOPED_FD int fd = open(probe_locate(probe, path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd_read(fd, head, sizeof head - 1) < 2 || !text_starts_with(head, "#!")) {
        return names_shell(path);
    }
    char *interpreter = head + 2 + strspn(head + 2, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    return names_shell(interpreter);
}

bool probe_has_section(const Probe *probe, const char *name) {
    const char *program = probe_executable(probe);
    return program && elf_section_text(probe->arena, probe_locate(probe, program), name);
}

bool probe_is_static(const Probe *probe) {
    return probe_has_section(probe, ".shstrtab") && !probe_has_section(probe, ".interp");
}

int probe_try_tracing(Probe *probe, Error *error) {
    SCOPED_BUFFER(errors);
    const char *const *argv = WORDS(probe->program, "-f", "-o", "/dev/null", "/bin/true");
    int status;
    TRY(process_run(&(Process){argv, .errors = &errors}, &status, error));
    if (status == 0 && !strcasestr(buffer_text(&errors), "ptrace")) {
        return 0;
    }
    error_set(error, ERROR_SYSTEM, "%s does not work here: %s", probe->instrument->name,
              first_words(probe->arena, buffer_text(&errors)));
    const char *scope = file_read_text(probe->arena, "/proc/sys/kernel/yama/ptrace_scope");
    if (scope && strtol(scope, NULL, 10) > 1) {
        return FAIL_HINT(error, "allow it with `sudo sysctl kernel.yama.ptrace_scope=1`");
    }
    return FAIL_HINT(error, "it needs ptrace: start a container with `--cap-add SYS_PTRACE`, and "
                            "do not run benchbook under a debugger or another tracer");
}

const char *probe_trace_path(const Probe *probe) {
    return path_join(probe->arena, probe->folder, "trace");
}

void probe_wrap_in_tracer(Probe *probe) {
    probe_wrap(probe, WORDS(probe->program, "-f", "-o", probe_trace_path(probe)));
    /* LeakSanitizer traces the process that it checks, which it cannot while another does. */
    LIST_ADD(probe->arena, &probe->environment, "LSAN_OPTIONS=detect_leaks=0");
}

/* The first of what a log says after its banner, without the process's id. */
static const char *first_message(Arena *arena, const char *path) {
    SCOPED_SOURCE(log);
    SCOPED_BUFFER(message);
    if (source_open(path, &log, IGNORED_ERROR) < 0) {
        return NULL;
    }
    const char *after_banner = strstr(source_peek(log), "== \n");
    StringList lines = text_split(arena, after_banner ? after_banner : source_peek(log), '\n');
    EACH (line, &lines) {
        const char *text = text_starts_with(*line, "==") ? strchr(*line, ' ') : NULL;
        text = text ? text_trim(arena, text) : "";
        if (text_equal(text, "HEAP SUMMARY:") || (*text == '\0' && message.length > 0)) {
            break;
        }
        buffer_printf(&message, "%s%s", message.length > 0 ? " " : "", text);
    }
    return message.length > 0 ? first_words(arena, message.data) : NULL;
}

void probe_quote_valgrind(const Probe *probe, Error *error) {
    StringList logs = {0};
    probe_list(probe, "log.", &logs, IGNORED_ERROR);
    EACH (path, &logs) {
        const char *message = first_message(probe->arena, *path);
        if (message) {
            error_set_hint(error, "%s said: %s", probe->instrument->name, message);
            return;
        }
    }
}
