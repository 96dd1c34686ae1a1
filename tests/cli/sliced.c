/* For tests of --time-slice: sliced MODE MILLISECONDS [LETTER].
 * cpu      computes for that much CPU time, and prints a letter every tenth of a millisecond
 * threads  does so in each of two threads
 * clock    computes until that much time has passed
 * forever  as cpu, but in round 2 it adds its id to the file $PIDS, and two threads go on and on */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static clockid_t which_clock = CLOCK_THREAD_CPUTIME_ID;
static double length_ms;
static const char *letter;

static double now_ms(void) {
    struct timespec now;
    clock_gettime(which_clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void *compute(void *unused) {
    double started = now_ms();
    for (int tenths = 0; tenths < 10 * length_ms; tenths++) {
        while (now_ms() < started + tenths / 10.0) {
        }
        if (letter && write(STDOUT_FILENO, letter, 1) != 1) {
            exit(1);
        }
    }
    return unused;
}

int main(int count, char **words) {
    length_ms = strtod(words[2], NULL);
    letter = count > 3 ? words[3] : NULL;
    if (strcmp(words[1], "clock") == 0) {
        which_clock = CLOCK_MONOTONIC;
    }
    const char *round = getenv("BENCHBOOK_ROUND");
    const char *pids = getenv("PIDS");
    if (strcmp(words[1], "forever") == 0 && pids && round && strcmp(round, "2") == 0) {
        dprintf(open(pids, O_WRONLY | O_CREAT | O_APPEND, 0666), "%d\n", (int)getpid());
        /* It ends by itself in the end, should the test fail. */
        length_ms = 60e3;
    }
    pthread_t other;
    int has_other = length_ms == 60e3 || strcmp(words[1], "threads") == 0;
    if (has_other) {
        pthread_create(&other, NULL, compute, NULL);
    }
    compute(NULL);
    return has_other ? pthread_join(other, NULL) : 0;
}
