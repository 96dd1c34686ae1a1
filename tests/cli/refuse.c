/* refuse WAY PROGRAM [ARG]...: runs the program as an odd system would. "kill" and "trap" are what
 * a filter does about perf_event_open; the name of an error is what every file lock then gives. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define IF_EQUAL(value, then, otherwise) BPF_JUMP(BPF_JMP | BPF_JEQ, value, then, otherwise)
#define RETURN(action) BPF_STMT(BPF_RET, action)

int main(int argc, char **argv) {
    if (argc < 3) {
        return 2;
    }
    const char *way = argv[1];
    unsigned cause = strcmp(way, "ENOLCK") == 0   ? ENOLCK
                     : strcmp(way, "ENOSYS") == 0 ? ENOSYS
                                                  : EOPNOTSUPP;
    struct sock_filter counters[] = {
        LOAD(nr),
        IF_EQUAL(SYS_perf_event_open, 0, 1),
        RETURN(strcmp(way, "trap") == 0 ? SECCOMP_RET_TRAP : SECCOMP_RET_KILL_PROCESS),
        RETURN(SECCOMP_RET_ALLOW),
    };
    struct sock_filter locks[] = {
        LOAD(nr),
        IF_EQUAL(SYS_fcntl, 0, 5),
        LOAD(args[1]),
        IF_EQUAL(F_SETLK, 2, 0),
        IF_EQUAL(F_OFD_SETLK, 1, 0),
        IF_EQUAL(F_OFD_SETLKW, 0, 1),
        RETURN(SECCOMP_RET_ERRNO | cause),
        RETURN(SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof counters / sizeof *counters, counters};
    if (way[0] == 'E') {
        filter = (struct sock_fprog){sizeof locks / sizeof *locks, locks};
    }
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0) {
        execv(argv[2], argv + 2);
    }
    return 127;
}
