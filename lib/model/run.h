/* A run: one benchmark at one state of the code on one machine, with every sample.
 * Unknown text is NULL, an unknown number is NaN, and id 0 is no record. */
#ifndef MODEL_RUN_H
#define MODEL_RUN_H

#include "model/case.h"
#include "model/criteria.h"
#include "model/provenance.h"
#include "model/warning.h"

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
    ROLE_VERSUS, /* one command of a `versus`, or a side of a matrix that has no control */
    ROLE_IMPORTED,
} RunRole;

extern const char *const run_role_names[4];

typedef struct {
    const char *name;
    const char *version;
} Tool;

/* All the figures of one metric that `watch` read. The run's samples are means of stretches. */
typedef struct {
    const char *name;
    double n;
    double mean;
    double variance;
    double smoothed;
    double min;
    double p50;
    double p90;
    double p95;
    double p99;
    double p999;
    double max;
} Stream;

typedef LIST(Stream) StreamList;

typedef struct {
    int64_t id;
    const char *uid;
    const char *benchmark;
    RunRole role;
    RunStatus status;
    const char *failure; /* why it failed or was interrupted */
    const char *label;
    const char *author;
    const char *started_at;
    const char *finished_at;
    bool forgotten;
    bool historic;   /* measured with --at: old code, so never the benchmark's current state */
    bool of_history; /* its session is one of `history`; such a run is historic too */

    const Definition *definition; /* NULL for another tool's results */
    Code code;
    FileRecord executable;
    FileList inputs;
    Machine machine;
    const char *stdout_to;     /* read it with run_stdout */
    double build_ns;           /* how long its side took to build */
    LIST(Tool) toolchain;      /* the compilers and interpreters that were seen to run */
    StringList files_read;     /* untracked files of the snapshot that were seen to be read */
    const char *source_format; /* these three describe an imported file */
    const char *source_name;
    const char *source_sha256;
    StreamList streams; /* empty unless it was watched */

    int64_t experiment_id; /* the experiment that this run tests; 0 for controls */
    int64_t attempt;       /* at the same pair of code and definition, from 1 */
    int64_t session_id;    /* shared by the runs of the same rounds; 0 for an imported one */
    int64_t side;          /* its place in the session; 0 is the reference side */
    const char *side_name; /* in a matrix, such as "opt=-O3"; else NULL */
    int64_t control_id;    /* the run of the reference side; 0 in that run itself */
    int64_t repeats_id;    /* for a control, --at or fresh rounds: the run that was rebuilt */
    int64_t replicates_id; /* the experiment that its session measures again */
    double alpha;          /* the level at which the pairing is judged, after all sharing */
    Criteria criteria;     /* the same for all the sides of a session */
    double threshold;      /* its session's, as a fraction; the default unless above 0 */
    const char *simulator; /* that counted its instructions; NULL for the hardware */
    double seed;           /* of the order of rounds; a whole number below 2^53 */

    WarningList warnings; /* those found while measuring or importing */
    LIST(Case) cases;
} Run;

typedef LIST(Run *) RunList;

/* The index of `name` among `count` names, or -1. */
int enum_named(const char *const *names, size_t count, const char *name);

/* A complete run with a new uid and all else unknown. */
Run *run_new(Arena *arena, const char *benchmark, RunRole role);
/* The pointer holds until the next case is added. */
Case *run_add_case(Arena *arena, Run *run, const char *name);
/* These three give NULL when there is none. */
const Stream *run_find_stream(const Run *run, const char *name);
Case *run_find_case(const Run *run, const char *name);
const FileRecord *run_find_input(const Run *run, const char *name);
/* Whether both read the same contents under the same names, in the same order. */
bool runs_have_same_inputs(const Run *left, const Run *right);

/* Then its samples are of no one state of the code. */
bool run_code_changed(const Run *run);
/* Where its timed executions wrote: "pipe", "null", a path, or "shown". NULL for another tool's. */
const char *run_stdout(const Run *run);
/* The names of the settings that differ, between two runs that have definitions. */
StringList runs_definition_changes(Arena *arena, const Run *before, const Run *after);
/* Gives each case the size of the executable, once both are known. */
void run_share_executable_size(Run *run);
/* The metric of this name, as the run has it. One that it lacks has nothing but the name. */
const Metric *run_metric(Arena *arena, const Run *run, const char *name);
const Metric *run_judged_metric(Arena *arena, const Run *run);
/* The names of the metrics that some case has values of. */
StringList run_metric_names(Arena *arena, const Run *run);
/* The same run and samples, under other criteria. */
const Run *run_judged_by(Arena *arena, const Run *run, Criteria criteria);

#endif
