#include "measure/machine.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Reads no further than it must: the kernel takes its time over each core's entry. */
static const char *cpu_model(Arena *arena) {
    static const char *const keys[] = {"model name", "cpu model", "Model", "cpu", "uarch", NULL};
    SCOPED_STREAM FILE *info = fopen("/proc/cpuinfo", "re");
    char line[4096];
    while (info && fgets(line, sizeof line, info)) {
        char *colon = strchr(line, ':');
        if (colon) {
            *colon = '\0';
            if (text_is_one_of(text_trim(arena, line), keys)) {
                return text_trim(arena, colon + 1);
            }
        }
    }
    return NULL;
}

Machine machine_describe(Arena *arena) {
    Machine machine = machine_unknown();
    machine.cpu = cpu_model(arena);
    struct utsname system;
    if (uname(&system) == 0) {
        machine.host = text_copy(arena, system.nodename);
        machine.kernel = text_printf(arena, "%s %s", system.sysname, system.release);
        machine.cpu = machine.cpu ? machine.cpu : text_copy(arena, system.machine);
    }
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    long pages = sysconf(_SC_PHYS_PAGES);
    if (cores > 0) {
        machine.cores = (double)cores;
    }
    if (pages > 0) {
        machine.memory_bytes = (double)pages * (double)sysconf(_SC_PAGESIZE);
    }
    machine.governor =
        file_read_text(arena, "/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor");
    getloadavg(&machine.load, 1);
    return machine;
}
