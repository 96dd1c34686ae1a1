-- Version 1 of the notebook. A released migration is never edited: add the next one.
--
-- Times are nanoseconds, sizes bytes, and timestamps RFC 3339 in UTC. NULL is "unknown".
-- `id` is the short number that users type (r7, e3) and differs between notebooks; `uid` is the
-- same everywhere. What is marked "local" is left out of exports and merges.
-- "Words" are a list of strings, quoted as for a POSIX shell.

CREATE TABLE benchmarks (
    name             TEXT PRIMARY KEY NOT NULL CHECK (name <> ''), -- as typed after -b
    used_at          TEXT,    -- when it was last run or chosen, in any notebook
    use_order        INTEGER, -- local: the highest is the default benchmark
    definition       TEXT,    -- local: what `run` repeats; if NULL, the newest in `definitions`
    file_fingerprint TEXT     -- local: of the benchbook.json definition that it last took up
) WITHOUT ROWID;

-- Every definition that a benchmark has had.
CREATE TABLE definitions (
    benchmark  TEXT NOT NULL REFERENCES benchmarks, -- whose it is
    definition TEXT NOT NULL, -- words, each OPTION=VALUE
    used_at    TEXT NOT NULL, -- when it was last chosen
    PRIMARY KEY (benchmark, definition)
) WITHOUT ROWID;

CREATE TABLE experiments (
    id            INTEGER PRIMARY KEY AUTOINCREMENT, -- the N of eN
    uid           TEXT NOT NULL UNIQUE,       -- random
    benchmark     TEXT REFERENCES benchmarks, -- NULL while it waits for the first run
    text          TEXT NOT NULL,              -- the hypothesis
    expect        NUMERIC CHECK (expect > 0), -- the predicted speedup
    before_id     INTEGER REFERENCES runs,    -- the run that it is measured against
    before_commit TEXT,                       -- or a revision that was never measured
    opened_at     TEXT NOT NULL,              -- when it was written down
    closed_at     TEXT,                       -- NULL while open
    decision      TEXT CHECK (decision IN ('keep', 'discard')), -- NULL if there was none
    conclusion    TEXT,                       -- the text given to `conclude`
    set_aside     INTEGER NOT NULL DEFAULT 0  -- local: it was merged in beside an open one
);
CREATE INDEX experiments_by_benchmark ON experiments (benchmark, opened_at);
CREATE INDEX experiments_by_time ON experiments (opened_at);
CREATE INDEX experiments_open ON experiments (benchmark) WHERE closed_at IS NULL;

-- The terms of a prediction by Amdahl's law.
CREATE TABLE parts (
    experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE, -- whose prediction
    position      INTEGER NOT NULL, -- in the order given, from 0
    name          TEXT,             -- a function or region; NULL when the fraction was typed
    fraction      NUMERIC NOT NULL CHECK (fraction BETWEEN 0 AND 1), -- of the time before
    speedup       NUMERIC CHECK (speedup > 0), -- of this part alone; NULL if it vanishes
    source        TEXT,             -- where a named part's share came from
    PRIMARY KEY (experiment_id, position)
) WITHOUT ROWID;

CREATE TABLE runs (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,   -- the N of rN
    uid               TEXT NOT NULL UNIQUE,                -- random
    benchmark         TEXT NOT NULL REFERENCES benchmarks, -- what was measured
    role              TEXT NOT NULL -- how it came to be
                      CHECK (role IN ('measured', 'control', 'versus', 'imported')),
    status            TEXT NOT NULL -- 'running' holds only while its process lives
                      CHECK (status IN ('running', 'complete', 'interrupted', 'failed')),
    failure           TEXT,    -- why it failed or was interrupted
    label             TEXT,    -- from --label
    recorded_at       TEXT NOT NULL -- when it first entered a notebook
                      DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now')),
    placed_at         TEXT NOT NULL -- local: orders the runs; recorded_at, unless a clock was wrong
                      DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now')),
    started_at        TEXT,    -- when measuring began
    finished_at       TEXT,    -- when it ended; NULL if its process was killed
    forgotten         INTEGER NOT NULL DEFAULT 0, -- 1 after `forget`
    forgotten_changes INTEGER NOT NULL DEFAULT 0, -- how often that changed; merges keep the most
    historic          INTEGER NOT NULL DEFAULT 0, -- 1 when measured with --at
    definition        TEXT,    -- words, each OPTION=VALUE; NULL for another tool's results
    git_commit        TEXT,    -- HEAD
    snapshot          TEXT,    -- the commit that holds the work tree; HEAD itself when clean
    tree              TEXT,    -- of the snapshot: equal trees are the same code
    branch            TEXT,    -- that HEAD was on
    subject           TEXT,    -- of HEAD's message
    committed_at      TEXT,    -- HEAD's date
    dirty             INTEGER NOT NULL DEFAULT 0, -- 1 with uncommitted edits
    changed_files     INTEGER NOT NULL DEFAULT 0, -- between HEAD and the snapshot
    code_remark       TEXT,    -- untracked files taken or left out; what is unknown and why
    executable_name   TEXT,    -- as the command names it
    executable_path   TEXT,    -- where it was found
    executable_sha256 TEXT,    -- of its contents
    executable_bytes  NUMERIC, -- its size
    host              TEXT,    -- the machine's name
    cpu               TEXT,    -- the processor's model
    cores             NUMERIC, -- logical processors
    memory_bytes      NUMERIC, -- installed memory
    kernel            TEXT,    -- name and release
    governor          TEXT,    -- of the processor's frequency
    load              NUMERIC, -- the load average over the minute before
    source_format     TEXT,    -- of an imported file, such as 'hyperfine'
    source_name       TEXT,    -- that file's name
    source_sha256     TEXT,    -- of its contents, so that it is imported once
    experiment_id     INTEGER REFERENCES experiments, -- that it tests; NULL for a control
    attempt           INTEGER NOT NULL DEFAULT 1, -- at the same pair of code and definition
    control_id        INTEGER REFERENCES runs, -- the run measured in the same rounds
    repeats_id        INTEGER REFERENCES runs, -- the run whose code was rebuilt for this one
    alpha             NUMERIC CHECK (alpha BETWEEN 0 AND 1), -- the level it is judged at
    seed              NUMERIC  -- of the order of rounds
);
CREATE INDEX runs_by_benchmark ON runs (benchmark, placed_at);
CREATE INDEX runs_by_time ON runs (placed_at);
CREATE INDEX runs_by_label ON runs (label) WHERE label IS NOT NULL;
CREATE INDEX runs_by_commit ON runs (git_commit) WHERE git_commit IS NOT NULL;
CREATE INDEX runs_by_tree ON runs (tree) WHERE tree IS NOT NULL;
CREATE INDEX runs_by_source ON runs (source_sha256) WHERE source_sha256 IS NOT NULL;
CREATE INDEX runs_by_experiment ON runs (experiment_id) WHERE experiment_id IS NOT NULL;
CREATE INDEX runs_by_control ON runs (control_id) WHERE control_id IS NOT NULL;
CREATE INDEX runs_running ON runs (status) WHERE status = 'running';

CREATE TABLE inputs (
    run_id   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, -- that read it
    position INTEGER NOT NULL, -- in the order given, from 0
    name     TEXT NOT NULL,    -- as it appears in the names of cases
    path     TEXT,             -- of the file or folder
    sha256   TEXT,             -- of its contents
    bytes    NUMERIC,          -- their size
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

-- Those found while measuring or importing. Warnings about a comparison are derived.
CREATE TABLE warnings (
    run_id   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, -- that it is about
    position INTEGER NOT NULL, -- in the order found, from 0
    code     TEXT NOT NULL,    -- such as 'left-running'
    message  TEXT NOT NULL,    -- for people
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

CREATE TABLE cases (
    run_id               INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, -- that it is part of
    case_index           INTEGER NOT NULL, -- within the run, from 0
    name                 TEXT NOT NULL,    -- such as 'big.txt n=4'
    input                TEXT,    -- the name of one of the run's inputs
    parameters           TEXT,    -- words, each NAME=VALUE
    work                 NUMERIC, -- done by one execution
    work_unit            TEXT,    -- NULL is bytes
    tick_ns              NUMERIC, -- the clock's resolution, where it is coarse
    skipped              TEXT,    -- why the source has no times for it
    output_sha256        TEXT,    -- of what the command printed
    output               TEXT NOT NULL DEFAULT 'unchecked' -- against the control's
                         CHECK (output IN ('unchecked', 'same', 'changed', 'uncheckable')),
    summary_only         INTEGER NOT NULL DEFAULT 0, -- 1 when the source gave no samples
    reported_n           NUMERIC, -- the source's own count,
    reported_median_ns   NUMERIC, -- median,
    reported_mean_ns     NUMERIC, -- mean,
    reported_min_ns      NUMERIC, -- minimum,
    reported_max_ns      NUMERIC, -- maximum,
    reported_stddev_ns   NUMERIC, -- standard deviation,
    reported_estimate_ns NUMERIC, -- and typical time that is neither median nor mean
    PRIMARY KEY (run_id, case_index)
) WITHOUT ROWID;

-- One execution of one case. Warm-ups are not samples.
CREATE TABLE samples (
    run_id               INTEGER NOT NULL, -- with case_index,
    case_index           INTEGER NOT NULL, -- the case
    round                INTEGER NOT NULL  -- equal rounds of a run and its control are a pair
                         CHECK (round BETWEEN 0 AND 2147483647),
    wall_ns              NUMERIC CHECK (wall_ns >= 0), -- elapsed time
    user_ns              NUMERIC, -- processor time in user code
    sys_ns               NUMERIC, -- processor time in the kernel
    max_rss_bytes        NUMERIC, -- peak resident memory
    minor_faults         NUMERIC, -- page faults served from memory
    major_faults         NUMERIC, -- page faults that read a disk
    voluntary_switches   NUMERIC, -- context switches while waiting
    involuntary_switches NUMERIC, -- context switches by preemption
    cycles               NUMERIC, -- in user code, where the kernel counts them
    instructions         NUMERIC, -- likewise
    exit                 INTEGER, -- the exit status; NULL after a signal
    signal               INTEGER, -- that ended it
    timed_out            INTEGER NOT NULL DEFAULT 0, -- 1 when ended by --timeout
    failed               INTEGER NOT NULL DEFAULT 0, -- 1: kept, but in no statistic
    PRIMARY KEY (run_id, case_index, round),
    FOREIGN KEY (run_id, case_index) REFERENCES cases ON DELETE CASCADE
) WITHOUT ROWID;

-- Other figures that an imported file gave, such as Go's allocs/op.
CREATE TABLE counters (
    run_id     INTEGER NOT NULL, -- with case_index,
    case_index INTEGER NOT NULL, -- the case
    position   INTEGER NOT NULL, -- in the order found, from 0
    name       TEXT NOT NULL,    -- as the tool gave it
    unit       TEXT,             -- 'ns' for every time; NULL when the tool named none
    round      INTEGER NOT NULL  -- of the case's sample; 0 for the tool's summary of the case
               CHECK (round BETWEEN 0 AND 2147483647),
    value      NUMERIC NOT NULL, -- in that unit
    PRIMARY KEY (run_id, case_index, position),
    FOREIGN KEY (run_id, case_index) REFERENCES cases ON DELETE CASCADE
) WITHOUT ROWID;

-- Parts of the program that reported their own time.
CREATE TABLE regions (
    run_id       INTEGER NOT NULL, -- with case_index,
    case_index   INTEGER NOT NULL, -- the case
    region_index INTEGER NOT NULL, -- within the case, from 0
    name         TEXT NOT NULL,    -- as the program gave it
    parent       TEXT,             -- the region that it ran inside
    PRIMARY KEY (run_id, case_index, region_index),
    FOREIGN KEY (run_id, case_index) REFERENCES cases ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE region_samples (
    run_id       INTEGER NOT NULL, -- with case_index
    case_index   INTEGER NOT NULL, -- and region_index,
    region_index INTEGER NOT NULL, -- the region
    round        INTEGER NOT NULL CHECK (round BETWEEN 0 AND 2147483647), -- of the case's sample
    total_ns     NUMERIC,          -- over all calls in that execution
    calls        NUMERIC,          -- how many there were; 0 for the time of one turn of a loop
    PRIMARY KEY (run_id, case_index, region_index, round),
    FOREIGN KEY (run_id, case_index, region_index) REFERENCES regions ON DELETE CASCADE
) WITHOUT ROWID;

-- Uncommitted edits that came with an export, since their snapshots are in another repository.
CREATE TABLE patches (
    snapshot TEXT PRIMARY KEY NOT NULL, -- as in `runs`
    patch    TEXT NOT NULL              -- from the run's commit to that snapshot
);

CREATE TABLE notes (
    id            INTEGER PRIMARY KEY AUTOINCREMENT, -- the N of nN
    uid           TEXT NOT NULL UNIQUE,           -- random
    benchmark     TEXT REFERENCES benchmarks,     -- NULL when there was none yet
    run_id        INTEGER REFERENCES runs,        -- the run that it is about,
    experiment_id INTEGER REFERENCES experiments, -- or the experiment; else the benchmark
    text          TEXT NOT NULL,                  -- the remark
    written_at    TEXT NOT NULL                   -- when it was made
);
CREATE INDEX notes_by_benchmark ON notes (benchmark, written_at);
CREATE INDEX notes_by_time ON notes (written_at);
CREATE INDEX notes_by_run ON notes (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX notes_by_experiment ON notes (experiment_id) WHERE experiment_id IS NOT NULL;

CREATE TABLE goals (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,   -- in the order set
    uid        TEXT NOT NULL UNIQUE,                -- random
    benchmark  TEXT NOT NULL REFERENCES benchmarks, -- whose goal
    case_name  TEXT,                                -- NULL: the whole benchmark
    kind       TEXT NOT NULL CHECK (kind IN ('speedup', 'time', 'rate', 'memory')), -- of target
    target     NUMERIC NOT NULL CHECK (target > 0), -- a factor, ns, work a second, or bytes
    quantile   NUMERIC CHECK (quantile BETWEEN 0 AND 1), -- that a time goal judges
    unit       TEXT,                                -- of a rate's work; NULL is bytes
    set_at     TEXT NOT NULL,                       -- when it was set
    removed_at TEXT                                 -- NULL while in force
);

-- The latest move to a run that is not forgotten gives the baseline.
CREATE TABLE baseline_moves (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,   -- in the order stored
    uid       TEXT NOT NULL UNIQUE,                -- random
    benchmark TEXT NOT NULL REFERENCES benchmarks, -- whose baseline
    run_id    INTEGER NOT NULL REFERENCES runs,    -- the new baseline
    set_at    TEXT NOT NULL                        -- when it was moved
);
CREATE INDEX baseline_moves_by_benchmark ON baseline_moves (benchmark, set_at);

CREATE TABLE profiles (
    id        INTEGER PRIMARY KEY AUTOINCREMENT, -- in the order stored
    uid       TEXT NOT NULL UNIQUE,              -- random
    run_id    INTEGER NOT NULL REFERENCES runs,  -- whose code was profiled
    case_name TEXT,          -- on which of its cases
    format    TEXT NOT NULL, -- such as 'callgrind'
    metric    TEXT NOT NULL, -- what the shares are of, such as 'instructions'
    total     NUMERIC,       -- in the profiler's own unit
    samples   NUMERIC,       -- how many it took, if it samples
    taken_at  TEXT NOT NULL  -- when it was stored
);
CREATE INDEX profiles_by_run ON profiles (run_id);

CREATE TABLE profile_functions (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE, -- that saw it
    position   INTEGER NOT NULL, -- hottest first, from 0
    name       TEXT NOT NULL,    -- as the profiler gave it
    self       NUMERIC,          -- its own share of the whole, from 0 to 1
    inclusive  NUMERIC,          -- with all that it calls
    calls      NUMERIC,          -- how often it was called
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;

CREATE TABLE profile_calls (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE, -- that saw it
    position   INTEGER NOT NULL, -- in the order found, from 0
    caller     INTEGER NOT NULL, -- a position in profile_functions
    callee     INTEGER NOT NULL, -- likewise
    PRIMARY KEY (profile_id, position),
    FOREIGN KEY (profile_id, caller) REFERENCES profile_functions,
    FOREIGN KEY (profile_id, callee) REFERENCES profile_functions
) WITHOUT ROWID;

-- Every version of each named input set. The latest one defined here holds, else the newest.
CREATE TABLE input_sets (
    id           INTEGER PRIMARY KEY AUTOINCREMENT, -- in the order stored
    uid          TEXT NOT NULL UNIQUE,      -- random
    name         TEXT NOT NULL,             -- as typed after --inputs
    defined_at   TEXT NOT NULL,             -- when this version was made
    defined_here INTEGER NOT NULL DEFAULT 0 -- local: 0 when it was merged in
);

CREATE TABLE input_set_files (
    input_set_id INTEGER NOT NULL REFERENCES input_sets ON DELETE CASCADE, -- that holds it
    position     INTEGER NOT NULL, -- in the order given, from 0
    name         TEXT NOT NULL,    -- as it will appear in the names of cases
    path         TEXT NOT NULL,    -- from the project's root, or absolute
    PRIMARY KEY (input_set_id, position)
) WITHOUT ROWID;

-- Local: untracked files that builds and measured commands wrote, to keep out of snapshots.
CREATE TABLE products (
    path     TEXT PRIMARY KEY NOT NULL, -- from the top of the work tree
    by_build INTEGER NOT NULL           -- 1 when a build wrote it
) WITHOUT ROWID;

-- Local: the definitions that a user has agreed to run.
CREATE TABLE seals (
    seal TEXT PRIMARY KEY NOT NULL -- a hash of the definition and that user's private key
) WITHOUT ROWID;

-- For people's own queries: the samples that statistics use, under the names of their cases.
CREATE VIEW timings AS
SELECT runs.benchmark, runs.role, runs.label, runs.git_commit, cases.name AS case_name, samples.*
FROM samples JOIN cases USING (run_id, case_index) JOIN runs ON runs.id = run_id
WHERE NOT samples.failed AND NOT runs.forgotten;
