/* benchbook.h: a stopwatch for code inside a program. For C99 and later and C++11 and later, with
 * GCC or Clang. Include it in any number of files; there is nothing to link or set up.
 *
 *     benchbook_start("parse");       opens a region, inside the one that is open on this thread
 *     benchbook_lap("solve");         closes it and opens the next, with one read of the clock
 *     benchbook_stop();               closes it; this and lap return its nanoseconds
 *
 *     BENCHBOOK_SCOPE("lookup");      a region from here to the end of the block
 *
 *     BENCHBOOK_LOOP("hash") {        repeats its body for 100 ms and reports one iteration's time
 *         BENCHBOOK_HIDE(key);        the optimiser must forget what this variable holds
 *         BENCHBOOK_KEEP(hash(key));  the optimiser must compute this value
 *     }
 *
 * Totals are reported when the program exits, or by benchbook_report(), which is needed before
 * _exit and exec. They go to the file that $BENCHBOOK_REGIONS names, as under `benchbook run`, and
 * otherwise to standard error. Where $BENCHBOOK_SPANS names a file, as under `benchbook profile
 * --with timeline`, the single stays in each region are reported there as well.
 *
 * - Names are copied. Each thread has its own regions, and their times add up.
 * - A region that is entered again from inside itself counts once.
 * - A forked child reports only its own time.
 * - Nothing here may be called from a signal handler.
 *
 * Before including it, define BENCHBOOK_LOOP_MS to change a loop's time, or BENCHBOOK_DISABLE to
 * compile the regions out. Names that end in an underscore are private. */
#ifndef BENCHBOOK_H
#define BENCHBOOK_H

#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef BENCHBOOK_LOOP_MS
#define BENCHBOOK_LOOP_MS 100
#endif

#define BENCHBOOK_KEEP(...) __asm__ __volatile__("" : : "g"(__VA_ARGS__) : "memory")
#define BENCHBOOK_HIDE(variable) __asm__ __volatile__("" : "+m"(variable) : : "memory")
#define BENCHBOOK_LOOP(name) BENCHBOOK_LOOP_(name, BENCHBOOK_JOIN_(benchbook_loop_, __COUNTER__))

#define BENCHBOOK_PASTE_(left, right) left##right
#define BENCHBOOK_JOIN_(left, right) BENCHBOOK_PASTE_(left, right)
#define BENCHBOOK_QUOTE_(text) #text
#define BENCHBOOK_TEXT_(text) BENCHBOOK_QUOTE_(text)
#define BENCHBOOK_APART_ static __attribute__((unused, noinline))
#define BENCHBOOK_FUNCTION_ static inline __attribute__((unused))
#define BENCHBOOK_LOAD_(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define BENCHBOOK_STORE_(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELEASE)

#ifdef __cplusplus
#define BENCHBOOK_CAST_(Type, value) static_cast<Type>(value)
#define BENCHBOOK_NULL_ nullptr
#define BENCHBOOK_ADDRESS_(pointer) reinterpret_cast<uintptr_t>(pointer)
extern "C" {
#else
#define BENCHBOOK_CAST_(Type, value) ((Type)(value))
#define BENCHBOOK_NULL_ NULL
#define BENCHBOOK_ADDRESS_(pointer) ((uintptr_t)(pointer))
#endif

#ifdef CLOCK_MONOTONIC
#define BENCHBOOK_CLOCK_ CLOCK_MONOTONIC
#define BENCHBOOK_CPU_CLOCK_ CLOCK_THREAD_CPUTIME_ID
#elif defined(__linux__) && defined(__LP64__)
/* A strict -std hides POSIX, and it is too late to ask for it once another header was included. */
#define BENCHBOOK_CLOCK_ 1
#define BENCHBOOK_CPU_CLOCK_ 3
int clock_gettime(int, struct timespec *);
#else
#error "benchbook.h needs clock_gettime: compile with -D_POSIX_C_SOURCE=200809L"
#endif

BENCHBOOK_FUNCTION_ int64_t benchbook_ns_(const struct timespec *reading) {
    int64_t billion = 1000000000;
    return reading->tv_sec * billion + reading->tv_nsec;
}

BENCHBOOK_FUNCTION_ int64_t benchbook_now_(void) {
    struct timespec now;
    clock_gettime(BENCHBOOK_CLOCK_, &now);
    return benchbook_ns_(&now);
}

/* Line by line, so that processes which report at the same moment do not cut into each other. */
BENCHBOOK_FUNCTION_ FILE *benchbook_open_channel_(void) {
    const char *path = getenv("BENCHBOOK_REGIONS");
    FILE *channel = path && *path ? fopen(path, "a") : BENCHBOOK_NULL_;
    if (channel) {
        setvbuf(channel, BENCHBOOK_NULL_, _IOLBF, BUFSIZ);
    }
    return channel;
}

/* A semicolon would nest, and a line break would end the line. */
BENCHBOOK_FUNCTION_ void benchbook_put_name_(FILE *to, const char *name) {
    for (name = *name ? name : "_"; *name; name++) {
        fputc(*name == ';' || *name == '\n' ? '_' : *name, to);
    }
}

BENCHBOOK_FUNCTION_ void benchbook_show_(double ns, const char *remark, int depth,
                                         const char *name) {
    const char *const units[] = {"ns", "us", "ms", "s"};
    int unit = 0;
    for (; ns >= 1000 && unit < 3; unit++) {
        ns /= 1000;
    }
    fprintf(stderr, "benchbook: %7.2f %-2s %16s  %*s%s\n", ns, units[unit], remark, 2 * depth, "",
            name);
}

/* The harness loop. The first tenth of its time warms up and finds a batch that is long enough to
 * hide the clock's cost; the rest is measured. */

typedef struct {
    const char *name; /* null once the loop has ended */
    int64_t deadline;
    int64_t warm_at;
    int64_t measured_from;
    int64_t batch;
    int64_t iterations; /* -1 while warming up */
} benchbook_loop_;

/* `benchbook run --case` names the other loops, with semicolons between. */
BENCHBOOK_FUNCTION_ int benchbook_is_skipped_(const char *name) {
    const char *at = getenv("BENCHBOOK_SKIP_LOOPS");
    while (name && at && *at) {
        size_t length = strcspn(at, ";");
        if (length == strlen(name) && memcmp(at, name, length) == 0) {
            return 1;
        }
        at += length + (at[length] == ';');
    }
    return 0;
}

BENCHBOOK_FUNCTION_ benchbook_loop_ benchbook_loop_begin_(const char *name, int64_t ms) {
    const char *kept = benchbook_is_skipped_(name) ? BENCHBOOK_NULL_ : name;
    int64_t now = benchbook_now_();
    benchbook_loop_ loop = {kept, now + ms * 1000000, now + ms * 100000, now, 0, -1};
    return loop;
}

BENCHBOOK_FUNCTION_ void benchbook_loop_report_(const char *name, double ns) {
    FILE *channel = benchbook_open_channel_();
    if (channel) {
        benchbook_put_name_(channel, name);
        /* Without a decimal mark, which the locale could change. */
        fprintf(channel, " %.0fe-6ns/op\n", ns * 1000000);
        fclose(channel);
    } else {
        benchbook_show_(ns, "an iteration", 0, name);
    }
}

/* The size of the next batch, or 0 at the end. */
BENCHBOOK_FUNCTION_ int64_t benchbook_loop_next_(benchbook_loop_ *loop) {
    int64_t now = benchbook_now_();
    if (loop->batch == 0) {
        loop->batch = 1;
    } else if (loop->iterations < 0) {
        if (now - loop->measured_from < 100000 && loop->batch < INT32_MAX) {
            loop->batch *= 2;
        } else if (now >= loop->warm_at) {
            loop->iterations = 0;
        }
        loop->measured_from = now;
    } else {
        loop->iterations += loop->batch;
        if (now >= loop->deadline) {
            benchbook_loop_report_(loop->name, BENCHBOOK_CAST_(double, now - loop->measured_from) /
                                                   BENCHBOOK_CAST_(double, loop->iterations));
            return 0;
        }
    }
    return loop->batch;
}

/* The count is a variable of its own so that it can stay in a register. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `loop` is a name being declared */
#define BENCHBOOK_LOOP_(label, loop)                                                               \
    for (benchbook_loop_ loop = benchbook_loop_begin_((label), BENCHBOOK_LOOP_MS); loop.name;      \
         loop.name = BENCHBOOK_NULL_)                                                              \
        for (int64_t BENCHBOOK_JOIN_(loop, _left) = 0;                                             \
             BENCHBOOK_JOIN_(loop, _left) > 0 ||                                                   \
             (BENCHBOOK_JOIN_(loop, _left) = benchbook_loop_next_(&loop)) > 0;                     \
             BENCHBOOK_JOIN_(loop, _left)--)
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef BENCHBOOK_DISABLE

BENCHBOOK_FUNCTION_ void benchbook_start(const char *name) {
    (void)name;
}

BENCHBOOK_FUNCTION_ int64_t benchbook_lap(const char *name) {
    (void)name;
    return 0;
}

BENCHBOOK_FUNCTION_ int64_t benchbook_stop(void) {
    return 0;
}

BENCHBOOK_FUNCTION_ void benchbook_report(void) {
}

#define BENCHBOOK_SCOPE(name) benchbook_start(name)

#else

#define BENCHBOOK_SCOPE(name)                                                                      \
    __attribute__((cleanup(benchbook_leave_), unused)) const long BENCHBOOK_JOIN_(                 \
        benchbook_scope_, __COUNTER__) = benchbook_enter_(name)

/* Each thread grows its own tree of regions, so timing takes no lock. Trees outlive their threads,
 * and a report adds them up. */

#define BENCHBOOK_MOST_REGIONS_ 500 /* for a thread; the rest are timed as "(others)" */
#define BENCHBOOK_CACHE_BITS_ 8
/* Taken off a region's time while it is open, so that one word tells a reporter all it needs. */
#define BENCHBOOK_OPEN_ (INT64_C(1) << 62)

typedef struct benchbook_region_ benchbook_region_;
struct benchbook_region_ {
    char *name;
    benchbook_region_ *parent;
    benchbook_region_ *child;
    benchbook_region_ *next;
    int64_t ns; /* while open, less `started` and BENCHBOOK_OPEN_ */
    int64_t calls;
    int64_t started;
    int64_t reported_ns;
    int64_t reported_calls;
    long untimed;   /* starts within it that opened no region and are not stopped yet */
    long recursive; /* it has the name of a region around it */
};

typedef struct {
    benchbook_region_ *open;
    long depth;
    long regions;
    benchbook_region_ *cache[1 << BENCHBOOK_CACHE_BITS_];
} benchbook_thread_;

/* For a timeline, each region has a track with its longest spans. Nothing is written before a
 * report, since that would make stalls of its own. */

#define BENCHBOOK_FIRST_SPANS_ 10       /* a track always has room for these */
#define BENCHBOOK_MOST_SPANS_ 10240     /* and doubles it up to this, */
#define BENCHBOOK_PROCESS_SPANS_ 200000 /* until the process has added this many */
#define BENCHBOOK_CPU_EVERY_NS_ 50000   /* reading the CPU clock takes a system call */

typedef struct {
    int64_t start;
    int64_t ns;
    int64_t waited; /* off the CPU */
} benchbook_span_;

typedef struct {
    benchbook_span_ *spans; /* a heap, with the shortest first */
    long count;
    long room;
    benchbook_span_ open;    /* `waited` is the thread's at its start; `start` is 0 for none */
    benchbook_span_ dropped; /* the first start, and the sums */
    int64_t dropped_count;
    int64_t dropped_end;
} benchbook_spans_;

typedef struct {
    benchbook_spans_ held;
    char locked; /* against a report from another thread */
} benchbook_track_;

typedef struct {
    int64_t read_at;
    int64_t waited;
} benchbook_waiting_;

/* Weak, so that all files share one of each. A change of layout needs new names. */
#define BENCHBOOK_SHARED_ __attribute__((weak, visibility("default")))
extern BENCHBOOK_SHARED_ __thread benchbook_thread_ benchbook_thread_v1_;
extern BENCHBOOK_SHARED_ benchbook_region_ *benchbook_roots_v1_;
extern BENCHBOOK_SHARED_ char benchbook_reporting_v1_;
extern BENCHBOOK_SHARED_ __thread benchbook_waiting_ benchbook_waiting_v1_;
extern BENCHBOOK_SHARED_ long benchbook_added_spans_v1_;
/* NOLINTBEGIN(misc-definitions-in-headers): weak */
__thread benchbook_thread_ benchbook_thread_v1_;
benchbook_region_ *benchbook_roots_v1_;
char benchbook_reporting_v1_;
__thread benchbook_waiting_ benchbook_waiting_v1_;
long benchbook_added_spans_v1_;
/* NOLINTEND(misc-definitions-in-headers) */

/* <unistd.h> would bring many names that the program may use for its own. */
int benchbook_getpid_(void) __asm__(BENCHBOOK_TEXT_(__USER_LABEL_PREFIX__) "getpid");

BENCHBOOK_FUNCTION_ const char *benchbook_spans_path_(void) {
    const char *path = getenv("BENCHBOOK_SPANS");
    return path && *path ? path : BENCHBOOK_NULL_;
}

/* A track lies between its region and the name. So files that were built with a header without
 * tracks still share their regions with this one. */
BENCHBOOK_FUNCTION_ benchbook_track_ *benchbook_track_of_(benchbook_region_ *region) {
    void *behind = region + 1;
    return __builtin_expect(region->name == behind, 1)
               ? BENCHBOOK_NULL_
               : BENCHBOOK_CAST_(benchbook_track_ *, behind);
}

BENCHBOOK_FUNCTION_ void benchbook_lock_(char *lock) {
    while (__atomic_test_and_set(lock, __ATOMIC_ACQUIRE)) {
    }
}

/* Brings this thread's time off the CPU up to date, and returns the time at which to start or end a
 * span. That is after any reading of the CPU clock, which is where the kernel switches out a thread
 * that has used up its turn: the wait belongs to the work before, not to the next region. */
BENCHBOOK_FUNCTION_ int64_t benchbook_note_waiting_(int64_t now) {
    benchbook_waiting_ *waiting = &benchbook_waiting_v1_;
    struct timespec used;
    if (now - waiting->read_at >= BENCHBOOK_CPU_EVERY_NS_ &&
        clock_gettime(BENCHBOOK_CPU_CLOCK_, &used) == 0) {
        waiting->read_at = benchbook_now_();
        waiting->waited = waiting->read_at - benchbook_ns_(&used);
    }
    return now > waiting->read_at ? now : waiting->read_at;
}

BENCHBOOK_APART_ void benchbook_open_span_(benchbook_track_ *track, int64_t now) {
    int64_t start = benchbook_note_waiting_(now);
    benchbook_span_ span = {start, 0, benchbook_waiting_v1_.waited};
    benchbook_lock_(&track->locked);
    track->held.open = span;
    __atomic_clear(&track->locked, __ATOMIC_RELEASE);
}

BENCHBOOK_FUNCTION_ benchbook_span_ benchbook_span_until_(benchbook_span_ span, int64_t now) {
    span.ns = now - span.start;
    span.waited = benchbook_waiting_v1_.waited - span.waited;
    span.waited = span.waited < 0 ? 0 : span.waited > span.ns ? span.ns : span.waited;
    return span;
}

BENCHBOOK_FUNCTION_ void benchbook_make_room_(benchbook_spans_ *held) {
    long room = held->room > 0 ? 2 * held->room : BENCHBOOK_FIRST_SPANS_;
    if (held->room == 0 ||
        (room <= BENCHBOOK_MOST_SPANS_ &&
         BENCHBOOK_LOAD_(benchbook_added_spans_v1_) + held->room <= BENCHBOOK_PROCESS_SPANS_)) {
        int saved_errno = errno;
        void *memory = realloc(held->spans, BENCHBOOK_CAST_(size_t, room) * sizeof *held->spans);
        if (memory) {
            __atomic_add_fetch(&benchbook_added_spans_v1_, held->room, __ATOMIC_RELAXED);
            held->spans = BENCHBOOK_CAST_(benchbook_span_ *, memory);
            held->room = room;
        }
        errno = saved_errno;
    }
}

/* Returns the span that finds no room, whose start is 0 if there is none. */
BENCHBOOK_FUNCTION_ benchbook_span_ benchbook_hold_(benchbook_spans_ *held, benchbook_span_ span) {
    benchbook_span_ *heap = held->spans;
    benchbook_span_ shortest = {0, 0, 0};
    long at = 0;
    long next;
    if (held->count < held->room) {
        for (at = held->count++; at > 0 && heap[(at - 1) / 2].ns > span.ns; at = (at - 1) / 2) {
            heap[at] = heap[(at - 1) / 2];
        }
    } else if (held->count == 0 || span.ns <= heap[0].ns) {
        return span;
    } else {
        for (shortest = heap[0]; (next = 2 * at + 1) < held->count; at = next) {
            next += next + 1 < held->count && heap[next + 1].ns < heap[next].ns;
            if (heap[next].ns >= span.ns) {
                break;
            }
            heap[at] = heap[next];
        }
    }
    heap[at] = span;
    return shortest;
}

/* Returns its length, or that of the region where no span was open. */
BENCHBOOK_APART_ int64_t benchbook_close_span_(benchbook_track_ *track, int64_t started,
                                               int64_t now) {
    benchbook_spans_ *held = &track->held;
    benchbook_span_ span;
    int64_t ns;
    if (held->open.start == 0) {
        return now - started;
    }
    span = benchbook_span_until_(held->open, benchbook_note_waiting_(now));
    ns = span.ns;
    benchbook_lock_(&track->locked);
    held->open.start = 0;
    if (held->count == held->room) {
        benchbook_make_room_(held);
    }
    span = benchbook_hold_(held, span);
    if (span.start != 0) {
        if (held->dropped_count++ == 0 || span.start < held->dropped.start) {
            held->dropped.start = span.start;
        }
        if (span.start + span.ns > held->dropped_end) {
            held->dropped_end = span.start + span.ns;
        }
        held->dropped.ns += span.ns;
        held->dropped.waited += span.waited;
    }
    __atomic_clear(&track->locked, __ATOMIC_RELEASE);
    return ns;
}

BENCHBOOK_FUNCTION_ void benchbook_clear_(benchbook_region_ *region) {
    for (; region; region = region->next) {
        region->ns = region->calls = region->reported_ns = region->reported_calls = 0;
        if (benchbook_track_of_(region)) {
            /* Its spans are not freed: their thread may have been moving them at the fork. */
            memset(benchbook_track_of_(region), 0, sizeof(benchbook_track_));
        }
        benchbook_clear_(region->child);
    }
}

BENCHBOOK_FUNCTION_ void benchbook_forked_(void) {
    int64_t now = benchbook_now_();
    benchbook_region_ *open = benchbook_thread_v1_.open;
    benchbook_reporting_v1_ = 0;
    benchbook_waiting_v1_.read_at = benchbook_added_spans_v1_ = 0;
    benchbook_clear_(benchbook_roots_v1_);
    for (; open && open->parent; open = open->parent) {
        open->started = now;
        open->ns = -now - BENCHBOOK_OPEN_;
        if (benchbook_track_of_(open)) {
            benchbook_open_span_(benchbook_track_of_(open), now);
        }
    }
}

BENCHBOOK_FUNCTION_ benchbook_region_ *benchbook_new_(benchbook_region_ *parent, const char *name) {
    size_t size = strlen(name) + 1;
    size_t head =
        sizeof(benchbook_region_) + (benchbook_spans_path_() ? sizeof(benchbook_track_) : 0);
    void *memory = calloc(1, head + size);
    benchbook_region_ *region = BENCHBOOK_CAST_(benchbook_region_ *, memory);
    if (!region) {
        fputs("benchbook: out of memory\n", stderr);
        abort();
    }
    region->name =
        BENCHBOOK_CAST_(char *, memcpy(BENCHBOOK_CAST_(char *, memory) + head, name, size));
    region->parent = parent;
    for (; parent && parent->parent; parent = parent->parent) {
        region->recursive |= strcmp(parent->name, name) == 0;
    }
    return region;
}

/* Where the child of this name is, or would be added. */
BENCHBOOK_FUNCTION_ benchbook_region_ **benchbook_place_(benchbook_region_ *parent,
                                                         const char *name) {
    benchbook_region_ **place = &parent->child;
    while (*place && strcmp((*place)->name, name) != 0) {
        place = &(*place)->next;
    }
    return place;
}

BENCHBOOK_APART_ benchbook_region_ *benchbook_find_(const char *name) {
    static char watching_forks; /* for each file, since a library's handler goes with dlclose */
    benchbook_thread_ *thread = &benchbook_thread_v1_;
    benchbook_region_ **place;
    int saved_errno = errno;
    if (!BENCHBOOK_LOAD_(watching_forks) &&
        !__atomic_test_and_set(&watching_forks, __ATOMIC_RELAXED)) {
        pthread_atfork(BENCHBOOK_NULL_, BENCHBOOK_NULL_, benchbook_forked_);
    }
    if (!thread->open) {
        benchbook_region_ *root = thread->open = benchbook_new_(BENCHBOOK_NULL_, "");
        while (!__atomic_compare_exchange_n(&benchbook_roots_v1_, &root->next, root, 1,
                                            __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
        }
    }
    place = benchbook_place_(thread->open, name);
    if (!*place && thread->regions >= BENCHBOOK_MOST_REGIONS_) {
        name = "(others)";
        place = benchbook_place_(thread->open, name);
    }
    if (!*place) {
        thread->regions++;
        BENCHBOOK_STORE_(*place, benchbook_new_(thread->open, name));
    }
    errno = saved_errno;
    return *place;
}

/* The clock is read before this, because the processor then looks the region up while it finishes
 * that reading. */
BENCHBOOK_FUNCTION_ void benchbook_begin_(const char *name, int64_t now) {
    benchbook_thread_ *thread = &benchbook_thread_v1_;
    uint64_t key = BENCHBOOK_ADDRESS_(name) + BENCHBOOK_ADDRESS_(thread->open);
    benchbook_region_ **cached =
        &thread->cache[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BENCHBOOK_CACHE_BITS_)];
    benchbook_region_ *region = *cached;
    /* The text is compared too: the same buffer may hold another name by now. */
    if (!region || region->parent != thread->open || strcmp(region->name, name) != 0) {
        region = *cached = benchbook_find_(name);
        now = benchbook_now_(); /* finding it may have taken long */
    }
    thread->depth++;
    if (region->recursive) {
        thread->open->untimed++;
        return;
    }
    BENCHBOOK_STORE_(region->calls, region->calls + 1);
    thread->open = region;
    region->started = now;
    BENCHBOOK_STORE_(region->ns, region->ns - now - BENCHBOOK_OPEN_);
    if (benchbook_track_of_(region)) {
        benchbook_open_span_(benchbook_track_of_(region), now);
    }
}

BENCHBOOK_FUNCTION_ int64_t benchbook_end_(int64_t now) {
    benchbook_thread_ *thread = &benchbook_thread_v1_;
    benchbook_region_ *region = thread->open;
    if (thread->depth == 0) {
        return 0;
    }
    thread->depth--;
    if (region->untimed > 0) {
        region->untimed--;
        return 0;
    }
    BENCHBOOK_STORE_(region->ns, region->ns + BENCHBOOK_OPEN_ + now);
    thread->open = region->parent;
    if (benchbook_track_of_(region)) {
        return benchbook_close_span_(benchbook_track_of_(region), region->started, now);
    }
    return now - region->started;
}

BENCHBOOK_FUNCTION_ void benchbook_start(const char *name) {
    benchbook_begin_(name, benchbook_now_());
}

BENCHBOOK_FUNCTION_ int64_t benchbook_stop(void) {
    return benchbook_end_(benchbook_now_());
}

BENCHBOOK_FUNCTION_ int64_t benchbook_lap(const char *name) {
    int64_t now = benchbook_now_();
    int64_t elapsed = benchbook_end_(now);
    benchbook_begin_(name, now);
    return elapsed;
}

BENCHBOOK_FUNCTION_ long benchbook_enter_(const char *name) {
    long depth = benchbook_thread_v1_.depth;
    benchbook_start(name);
    return depth;
}

/* Also closes what was started within the scope and left open. */
BENCHBOOK_FUNCTION_ void benchbook_leave_(const long *depth) {
    int64_t now = benchbook_now_();
    while (benchbook_thread_v1_.depth > *depth) {
        benchbook_end_(now);
    }
}

/* Adds what has not been reported of the regions inside `from` to those inside `sum`. */
BENCHBOOK_FUNCTION_ void benchbook_collect_(benchbook_region_ *sum, benchbook_region_ *from) {
    benchbook_region_ *region = BENCHBOOK_LOAD_(from->child);
    for (; region; region = BENCHBOOK_LOAD_(region->next)) {
        int64_t calls = BENCHBOOK_LOAD_(region->calls);
        int64_t ns = BENCHBOOK_LOAD_(region->ns);
        benchbook_region_ **place;
        ns = ns < 0 ? ns + BENCHBOOK_OPEN_ + benchbook_now_() : ns;
        if (ns <= region->reported_ns && calls == region->reported_calls) {
            continue;
        }
        place = benchbook_place_(sum, region->name);
        *place = *place ? *place : benchbook_new_(sum, region->name);
        (*place)->ns += ns > region->reported_ns ? ns - region->reported_ns : 0;
        (*place)->calls += calls - region->reported_calls;
        region->reported_ns = ns;
        region->reported_calls = calls;
        benchbook_collect_(*place, region);
    }
}

BENCHBOOK_FUNCTION_ void benchbook_put_path_(FILE *to, const benchbook_region_ *region) {
    if (region->parent->parent) {
        benchbook_put_path_(to, region->parent);
        fputc(';', to);
    }
    benchbook_put_name_(to, region->name);
}

/* Writes and frees the regions inside `sum`. */
BENCHBOOK_FUNCTION_ void benchbook_write_(FILE *channel, benchbook_region_ *sum, int depth) {
    while (sum->child) {
        benchbook_region_ *region = sum->child;
        double ns = BENCHBOOK_CAST_(double, region->ns);
        double calls = BENCHBOOK_CAST_(double, region->calls);
        if (channel) {
            benchbook_put_path_(channel, region);
            fprintf(channel, " %.0fns %.0f\n", ns, calls);
        } else {
            char remark[32];
            snprintf(remark, sizeof remark, "%.0f call%s", calls, region->calls == 1 ? "" : "s");
            benchbook_show_(ns, remark, depth, region->name);
        }
        benchbook_write_(channel, region, depth + 1);
        sum->child = region->next;
        free(region);
    }
}

typedef struct {
    FILE *to;
    const benchbook_region_ *root; /* whose address tells its thread from the others */
    int process;
    int lines;
    int64_t now;
} benchbook_span_writer_;

/* A few whole lines at a time, so that processes do not cut into each other. */
BENCHBOOK_FUNCTION_ void benchbook_put_span_(benchbook_span_writer_ *writer,
                                             const benchbook_region_ *region, const char *kind,
                                             const int64_t *figures, int count) {
    fprintf(writer->to, "%s %d %p ", kind, writer->process,
            BENCHBOOK_CAST_(const void *, writer->root));
    for (; count > 0; count--, figures++) {
        fprintf(writer->to, *figures < 0 ? "- " : "%lld ", BENCHBOOK_CAST_(long long, *figures));
    }
    benchbook_put_path_(writer->to, region);
    fputc('\n', writer->to);
    if (++writer->lines % 16 == 0) {
        fflush(writer->to);
    }
}

BENCHBOOK_FUNCTION_ void benchbook_put_track_(benchbook_span_writer_ *writer,
                                              benchbook_region_ *region, benchbook_track_ *track) {
    const benchbook_region_ *own = benchbook_thread_v1_.open;
    benchbook_spans_ held;
    long i;
    benchbook_lock_(&track->locked);
    held = track->held;
    track->held.spans = BENCHBOOK_NULL_;
    track->held.count = track->held.room = 0;
    track->held.dropped_count = track->held.dropped.ns = track->held.dropped.waited = 0;
    track->held.dropped_end = 0;
    __atomic_clear(&track->locked, __ATOMIC_RELEASE);
    for (i = 0; i < held.count; i++) {
        int64_t figures[] = {held.spans[i].start, held.spans[i].ns, held.spans[i].waited};
        benchbook_put_span_(writer, region, "span", figures, 3);
    }
    free(held.spans);
    while (own && own != region) {
        own = own->parent;
    }
    if (held.open.start != 0 && held.open.start <= writer->now) {
        int64_t figures[] = {held.open.start, writer->now - held.open.start,
                             own ? benchbook_span_until_(held.open, writer->now).waited : -1};
        benchbook_put_span_(writer, region, "open", figures, 3);
    }
    if (held.dropped_count > 0) {
        int64_t figures[] = {held.dropped.start, held.dropped_end - held.dropped.start,
                             held.dropped.waited, held.dropped_count, held.dropped.ns};
        benchbook_put_span_(writer, region, "dropped", figures, 5);
    }
}

BENCHBOOK_FUNCTION_ void benchbook_put_tracks_(benchbook_span_writer_ *writer,
                                               benchbook_region_ *parent) {
    benchbook_region_ *region = BENCHBOOK_LOAD_(parent->child);
    for (; region; region = BENCHBOOK_LOAD_(region->next)) {
        if (benchbook_track_of_(region)) {
            benchbook_put_track_(writer, region, benchbook_track_of_(region));
        }
        benchbook_put_tracks_(writer, region);
    }
}

BENCHBOOK_APART_ void benchbook_report_spans_(void) {
    const size_t size = 65536;
    const char *path = benchbook_spans_path_();
    benchbook_region_ *root = BENCHBOOK_LOAD_(benchbook_roots_v1_);
    benchbook_span_writer_ writer = {BENCHBOOK_NULL_, root, 0, 0, 0};
    char *buffer;
    if (!path || !root) {
        return;
    }
    writer.now = benchbook_now_();
    writer.now = benchbook_note_waiting_(writer.now);
    writer.process = benchbook_getpid_();
    writer.to = fopen(path, "a");
    if (!writer.to) {
        fprintf(stderr, "benchbook: cannot write spans to %s: %s\n", path, strerror(errno));
        return;
    }
    buffer = BENCHBOOK_CAST_(char *, malloc(size));
    setvbuf(writer.to, buffer, _IOFBF, size);
    for (; root; root = root->next) {
        writer.root = root;
        benchbook_put_tracks_(&writer, root);
    }
    fclose(writer.to);
    free(buffer);
}

/* Reports what has not been reported yet, including the time so far of regions that are open. */
BENCHBOOK_FUNCTION_ void benchbook_report(void) {
    benchbook_region_ *root = BENCHBOOK_LOAD_(benchbook_roots_v1_);
    benchbook_region_ sum;
    int saved_errno = errno;
    memset(&sum, 0, sizeof sum);
    benchbook_lock_(&benchbook_reporting_v1_);
    for (; root; root = root->next) {
        benchbook_collect_(&sum, root);
    }
    __atomic_clear(&benchbook_reporting_v1_, __ATOMIC_RELEASE);
    if (sum.child) {
        FILE *channel = benchbook_open_channel_();
        benchbook_write_(channel, &sum, 0);
        if (channel) {
            fclose(channel);
        }
    }
    benchbook_report_spans_();
    errno = saved_errno;
}

/* One for each program or library, however many of its files include this header. */
__attribute__((weak, visibility("hidden"))) void benchbook_at_exit_v2_(void);
/* NOLINTNEXTLINE(misc-definitions-in-headers): weak */
__attribute__((destructor)) void benchbook_at_exit_v2_(void) {
    static char done;
    if (!done) {
        done = 1;
        benchbook_report();
    }
}

#endif

#ifdef __cplusplus
}
#endif

#endif
