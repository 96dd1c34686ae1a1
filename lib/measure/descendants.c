#include "measure/descendants.h"

#include "base/file.h"
#include "base/text.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, counted from the one after the program's name. */
enum {
    STAT_STATE = 0,
    STAT_CHILDREN_USER = 13,
    STAT_CHILDREN_SYSTEM = 14,
    STAT_EXIT_STATUS = 49,
};

static const char *proc_text(Arena *arena, int64_t pid, const char *name) {
    const char *text = file_read_text(arena, text_printf(arena, "/proc/%d/%s", (int)pid, name));
    return text ? text : "";
}

static void add_children(Arena *arena, int64_t pid, IdList *pids) {
    StringList threads = {0};
    Error ignored; /* it has ended */
    folder_list(arena, text_printf(arena, "/proc/%d/task", (int)pid), &threads, &ignored);
    EACH (thread, &threads) {
        StringList children = text_split(
            arena, proc_text(arena, pid, text_printf(arena, "task/%s/children", *thread)), ' ');
        EACH (child, &children) {
            int64_t number = strtol(*child, NULL, 10);
            if (number > 0) {
                LIST_ADD(arena, pids, number);
            }
        }
    }
}

static IdList list_descendants(Arena *arena, pid_t launcher) {
    IdList pids = {0};
    add_children(arena, launcher, &pids);
    for (size_t i = 0; i < pids.count; i++) {
        add_children(arena, pids.items[i], &pids);
    }
    return pids;
}

static double status_figure(Arena *arena, int64_t pid, const char *key) {
    const char *line = strstr(proc_text(arena, pid, "status"), key);
    return line ? strtod(line + strlen(key), NULL) : 0;
}

static double own_cpu_ns(pid_t pid) {
    clockid_t clock;
    struct timespec time = {0};
    if (clock_getcpuclockid(pid, &clock) == 0) {
        clock_gettime(clock, &time);
    }
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

Descendants descendants_look(pid_t launcher, bool restarts_peak) {
    SCOPED_ARENA(scratch);
    Descendants all = {.status = -1};
    IdList pids = list_descendants(&scratch, launcher);
    EACH (pid, &pids) {
        const char *after_name = strrchr(proc_text(&scratch, *pid, "stat"), ')');
        StringList fields = text_split(&scratch, after_name ? after_name + 2 : "", ' ');
        if (fields.count <= STAT_EXIT_STATUS) {
            continue;
        }
        double ticks = strtod(fields.items[STAT_CHILDREN_USER], NULL) +
                       strtod(fields.items[STAT_CHILDREN_SYSTEM], NULL);
        all.cpu_ns += own_cpu_ns((pid_t)*pid) + ticks * 1e9 / (double)sysconf(_SC_CLK_TCK);
        bool is_tracer = text_equal(proc_text(&scratch, *pid, "comm"), "strace");
        /* A process whose first thread has ended lives on in the others. */
        if (fields.items[STAT_STATE][0] == 'Z' && status_figure(&scratch, *pid, "Threads:") <= 1) {
            all.status =
                is_tracer ? all.status : (int)strtol(fields.items[STAT_EXIT_STATUS], NULL, 10);
            continue;
        }
        all.is_alive |= !is_tracer;
        if (restarts_peak) {
            SCOPED_FD int fd =
                open(text_printf(&scratch, "/proc/%d/clear_refs", (int)*pid), O_WRONLY | O_CLOEXEC);
            fd_write_all(fd, "5", 1);
        }
        all.rss_bytes += status_figure(&scratch, *pid, "VmHWM:") * 1024;
    }
    return all;
}

void descendants_signal(pid_t launcher, int number) {
    SCOPED_ARENA(scratch);
    IdList pids = list_descendants(&scratch, launcher);
    EACH (pid, &pids) {
        kill((pid_t)*pid, number);
    }
}

void descendants_end_tracers(pid_t launcher) {
    SCOPED_ARENA(scratch);
    IdList pids = list_descendants(&scratch, launcher);
    EACH (pid, &pids) {
        int64_t tracer = (int64_t)status_figure(&scratch, *pid, "TracerPid:");
        EACH (ours, &pids) {
            if (*ours == tracer) {
                kill((pid_t)tracer, SIGKILL);
            }
        }
    }
}
