#include "workspace/dating.h"

#include "base/clock.h"
#include "base/text.h"

#include <fcntl.h>

typedef enum {
    AGE_EDITED,
    AGE_TRACKED,
    AGE_UNTRACKED,
    AGE_COMPILED,
    AGE_EXTRA,
} FileAge;

enum {
    STEP_NS = 2000000, /* between two ages; some tools count in milliseconds */
    SECOND_NS = 1000000000,
};

static struct timespec aged(struct timespec time, FileAge age) {
    time.tv_nsec -= (long)age * STEP_NS;
    if (time.tv_nsec < 0) {
        time.tv_nsec += SECOND_NS;
        time.tv_sec--;
    }
    return time;
}

/* The clock that dates files, which lags the finer one. */
static struct timespec file_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now;
}

/* Python takes bytecode for fresh when its source has the same size and the same second. */
static bool would_pass_for_todays(const Checkout *snapshot, const Extras *extras, time_t second) {
    EACH (file, &snapshot->files) {
        const CheckoutFile *todays = checkout_find(extras->today, file->path);
        if (todays && !text_equal(todays->id, file->id) &&
            listing_look(extras->root, file->path).modified.tv_sec == second) {
            return true;
        }
    }
    return false;
}

struct timespec dating_now(const Checkout *snapshot, const Extras *extras) {
    time_t second = aged(file_clock(), AGE_EXTRA).tv_sec;
    if (extras->has_bytecode && would_pass_for_todays(snapshot, extras, second)) {
        while (aged(file_clock(), AGE_EXTRA).tv_sec == second) {
            nanosleep(&(struct timespec){.tv_nsec = STEP_NS}, NULL);
        }
    }
    return file_clock();
}

void dating_set(const char *top, const CheckoutFile *file, struct timespec now) {
    SCOPED_ARENA(scratch);
    const char *path = text_printf(&scratch, "%s/%s", top, file->path);
    FileAge age = file->is_added ? AGE_UNTRACKED : file->is_edited ? AGE_EDITED : AGE_TRACKED;
    struct timespec time = aged(now, vcs_file_is_compiled(path) ? AGE_COMPILED : age);
    utimensat(AT_FDCWD, path, (struct timespec[]){time, time}, AT_SYMLINK_NOFOLLOW);
}

/* An installed package keeps its dates, on which its own bytecode depends. */
struct timespec dating_of_extra(const Extras *extras, const ListedFile *file,
                                struct timespec dated_at) {
    struct timespec latest = aged(dated_at, AGE_EXTRA);
    bool is_too_new = timespec_seconds(file->modified) > timespec_seconds(latest);
    return is_too_new && !extras_is_installed(extras, file->path) ? latest : file->modified;
}
