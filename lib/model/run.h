/* A run: one benchmark at one state of the code on one machine, with every sample.
 * Unknown text is NULL, an unknown number is NaN, and id 0 is no record. */
#ifndef MODEL_RUN_H
#define MODEL_RUN_H

#include "model/definition.h"
#include "model/provenance.h"
#include "model/warning.h"

typedef enum {
    METRIC_WALL,
    METRIC_USER,
    METRIC_SYSTEM,
    METRIC_MAX_RSS,
    METRIC_MINOR_FAULTS,
    METRIC_MAJOR_FAULTS,
    METRIC_VOLUNTARY_SWITCHES,
    METRIC_INVOLUNTARY_SWITCHES,
    METRIC_CYCLES, /* in user code only, like the instructions */
    METRIC_INSTRUCTIONS,
    METRIC_COUNT,
} Metric;

/* Each metric's JSON key, which is also its column in the notebook and in CSV. */
extern const char *const metric_names[METRIC_COUNT];

enum {
    NO_EXIT = -1
};

typedef struct {
    double metrics[METRIC_COUNT];
    int32_t round;  /* from 1, rising within a case; equal rounds of paired runs form a pair */
    int16_t exit;   /* NO_EXIT after a signal, or when the source does not say */
    uint8_t signal; /* 0 for none */
    bool timed_out : 1;
    bool failed : 1; /* kept, but in no statistic */
} Sample;

typedef struct {
    int32_t round;
    double total_ns; /* over all calls in that execution */
    double calls;
} RegionSample;

/* A part of the program that reported its own time. */
typedef struct {
    const char *name;
    const char *parent; /* the region that it ran inside, if it said so */
    LIST(RegionSample) samples;
} Region;

/* A figure that another tool gave beside its times, and that no metric holds: Go's allocs/op. */
typedef struct {
    const char *name;
    const char *unit; /* "ns" for every time; NULL when the name says it, or there is none */
    int32_t round;    /* of its sample, or WHOLE_CASE for the tool's own summary */
    double value;
} Counter;

enum {
    WHOLE_CASE = 0
};

/* What another tool printed in place of samples. */
typedef struct {
    double n;
    double median_ns;
    double mean_ns;
    double min_ns;
    double max_ns;
    double stddev_ns;
    double estimate_ns; /* a typical time that is neither median nor mean */
} Reported;

typedef enum {
    OUTPUT_UNCHECKED,   /* there was no other side to check against, or the check is off */
    OUTPUT_SAME,        /* as the control's */
    OUTPUT_CHANGED,     /* from the control's, and each side repeats its own */
    OUTPUT_UNCHECKABLE, /* one side varies by itself, or there was no warm-up */
} OutputState;

extern const char *const output_state_names[4];

typedef struct {
    const char *name;      /* distinct within the run */
    const char *input;     /* the name of one of the run's inputs */
    StringList parameters; /* NAME=VALUE */
    double work;           /* per execution */
    const char *work_unit; /* NULL is bytes */
    double tick_ns;        /* the clock's resolution where it is coarse, else NaN */
    const char *skipped;   /* why the source has no times for it */
    const char *output_sha256;
    OutputState output;
    bool summary_only;
    Reported reported;
    LIST(Sample) samples;
    LIST(Region) regions;
    LIST(Counter) counters;
} Case;

typedef enum {
    RUN_RUNNING,
    RUN_COMPLETE,
    RUN_INTERRUPTED,
    RUN_FAILED,
} RunStatus;

extern const char *const run_status_names[4];

typedef enum {
    ROLE_MEASURED,
    ROLE_CONTROL,
    ROLE_VERSUS, /* one command of a `versus`; the first is the others' control_id */
    ROLE_IMPORTED,
} RunRole;

extern const char *const run_role_names[4];

typedef struct {
    int64_t id;
    const char *uid;
    const char *benchmark;
    RunRole role;
    RunStatus status;
    const char *failure; /* why it failed or was interrupted */
    const char *label;
    const char *started_at;
    const char *finished_at;
    bool forgotten;
    bool historic; /* measured with --at: old code, so never the benchmark's current state */

    const Definition *definition; /* NULL for another tool's results */
    Code code;
    FileRecord executable;
    FileList inputs;
    Machine machine;
    const char *source_format; /* these three describe an imported file */
    const char *source_name;
    const char *source_sha256;

    int64_t experiment_id; /* the experiment that this run tests; 0 for controls */
    int64_t attempt;       /* at the same pair of code and definition, from 1 */
    int64_t control_id;    /* the run that was measured in the same rounds */
    int64_t repeats_id;    /* for a control or --at: the run whose code was rebuilt */
    double alpha;          /* the level at which the pairing is judged, after all sharing */
    double seed;           /* of the order of rounds; a whole number below 2^53 */

    WarningList warnings; /* those found while measuring or importing */
    LIST(Case) cases;
} Run;

typedef LIST(Run *) RunList;

/* The index of `name` among `count` names, or -1. */
int enum_named(const char *const *names, size_t count, const char *name);

/* A successful sample with nothing else known. */
Sample sample_of_time(int32_t round, double wall_ns);
Reported reported_nothing(void);
/* A complete run with a new uid and all else unknown. */
Run *run_new(Arena *arena, const char *benchmark, RunRole role);
/* The pointer holds until the next case is added. */
Case *run_add_case(Arena *arena, Run *run, const char *name);
/* These two give NULL when there is none. */
Case *run_find_case(const Run *run, const char *name);
const FileRecord *run_find_input(const Run *run, const char *name);
/* Whether both read the same contents under the same names, in the same order. */
bool runs_have_same_inputs(const Run *left, const Run *right);

/* The known values of a metric over the successful samples, in the order measured. */
NumberList case_values(Arena *arena, const Case *item, Metric metric);
size_t case_failures(const Case *item);

#endif
