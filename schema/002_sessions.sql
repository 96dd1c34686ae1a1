-- Version 2: sessions, and metrics other than time. The conventions are those of version 1.
--
-- What is added here must also be added to older/001.sql, which reads a version 1 notebook
-- without changing it. SQLite keeps a comment on an added column only in the form used below.

-- Some sides, measured in shared rounds. Each side is a run, and every measured run has a session.
CREATE TABLE sessions (
    id            INTEGER PRIMARY KEY AUTOINCREMENT, -- in the order stored
    uid           TEXT NOT NULL UNIQUE, -- random; from version 1, that of the reference side's run
    kind          TEXT NOT NULL -- what asked for it; version 1 did not tell a check from a run
                  CHECK (kind IN ('run', 'check', 'versus', 'history', 'matrix')),
    threshold     NUMERIC CHECK (threshold > 0), -- the least change that matters, as a fraction
    time_sliced   INTEGER, -- 1 under --time-slice; samples.sliced says in which rounds
    shard         INTEGER CHECK (shard > 0), -- which part of the work it was, from 1,
    shards        INTEGER CHECK (shards >= shard), -- and of how many
    search        TEXT, -- of a history: a hash of what is measured, equal where results are shared
    commits       TEXT, -- its range, as OLDEST..NEWEST
    confirms      INTEGER, -- 1 for the fresh rounds of a suspect commit and its parent
    replicates_id INTEGER REFERENCES experiments -- the experiment that it measures again
);

ALTER TABLE runs ADD session_id INTEGER REFERENCES sessions /* NULL for another tool's results */;
ALTER TABLE runs ADD side INTEGER NOT NULL DEFAULT 0 /* from 0, which is the others' control_id */;
ALTER TABLE runs ADD side_name TEXT /* such as 'opt=-O3' */;
ALTER TABLE runs ADD author TEXT /* who measured it */;
ALTER TABLE runs ADD stdout_to TEXT /* 'pipe', 'null' or a path; in version 1 always 'null' */;
ALTER TABLE runs ADD build_ns NUMERIC /* how long its side took to build */;
ALTER TABLE runs ADD files_read TEXT /* words: the snapshot's untracked files seen to be read */;
ALTER TABLE runs ADD files_untracked TEXT /* words: all its untracked files; NULL if not known */;
ALTER TABLE runs ADD metric TEXT /* the one that is judged; NULL is 'wall' */;
ALTER TABLE runs ADD limits TEXT /* words, each METRIC=PERCENT */;
ALTER TABLE runs ADD simulator TEXT /* that counted `instructions`; NULL for the hardware */;

-- The compilers and interpreters that a run's build and command were seen to use.
CREATE TABLE tools (
    run_id   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, -- whose toolchain
    position INTEGER NOT NULL, -- in the order found, from 0
    name     TEXT NOT NULL,    -- such as 'gcc'
    version  TEXT,             -- as the tool gives it
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

-- All the figures of one metric that `watch` read. Its rows in `counters` are means of stretches.
CREATE TABLE streams (
    run_id   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, -- that watched it
    position INTEGER NOT NULL, -- in the order given, from 0
    name     TEXT NOT NULL,    -- of the metric
    n        NUMERIC NOT NULL, -- how many figures there were,
    mean     NUMERIC, -- their mean in the unit of the metric,
    variance NUMERIC, -- variance,
    smoothed NUMERIC, -- exponentially smoothed mean at the end,
    min      NUMERIC, -- minimum,
    p50      NUMERIC, -- median,
    p90      NUMERIC, -- 90th,
    p95      NUMERIC, -- 95th,
    p99      NUMERIC, -- 99th and
    p999     NUMERIC, -- 99.9th percentile,
    max      NUMERIC, -- and maximum
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

-- `counters` now holds every metric that is neither a column of `samples` nor a region.
ALTER TABLE cases ADD qualifier TEXT /* left off a name that is distinct without it: Go's package */;
ALTER TABLE cases ADD reported_margin_ns NUMERIC /* half of the interval that a summary gave */;

ALTER TABLE samples ADD sliced INTEGER /* 1: it took turns with the other sides; only for ratios */;
ALTER TABLE samples ADD layout INTEGER /* from 1, in blocks of four; -1: as built, beside those */;

-- As before, but for sliced samples, which are no absolute times.
DROP VIEW timings;
CREATE VIEW timings AS
SELECT runs.benchmark, runs.role, runs.label, runs.git_commit, cases.name AS case_name,
       run_id, case_index, round, wall_ns, user_ns, sys_ns, max_rss_bytes, minor_faults,
       major_faults, voluntary_switches, involuntary_switches, cycles, instructions, exit, signal,
       timed_out, failed
FROM samples JOIN cases USING (run_id, case_index) JOIN runs ON runs.id = run_id
WHERE NOT samples.failed AND NOT runs.forgotten AND samples.sliced IS NOT 1;

ALTER TABLE counters ADD better TEXT CHECK (better IN ('lower', 'higher')) /* NULL: not known */;

ALTER TABLE experiments ADD author TEXT /* who wrote it down */;
ALTER TABLE experiments ADD metric TEXT /* the one that is judged; NULL for the benchmark's */;
ALTER TABLE experiments ADD limits TEXT /* words, each METRIC=PERCENT */;
ALTER TABLE experiments ADD landed_commit TEXT /* that its change became */;

ALTER TABLE parts ADD shares TEXT /* words, each CASE=FRACTION; NULL when it is one for all */;

ALTER TABLE goals ADD metric TEXT /* that the target is about; NULL when `kind` says it */;

ALTER TABLE profiles ADD build TEXT /* that was given for this profile only */;
ALTER TABLE profiles ADD pair TEXT /* random; the same for profiles that were taken in turns */;
ALTER TABLE profiles ADD executions INTEGER /* of which it is the mean; NULL for one */;
ALTER TABLE profiles ADD total_error NUMERIC /* then the total's standard error, as a share */;
ALTER TABLE profile_functions ADD self_error NUMERIC /* likewise, as a share of the whole */;

-- What else an instrument counts of a function.
CREATE TABLE profile_figures (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE, -- that counted it
    position   INTEGER NOT NULL, -- in the order found, from 0
    function   INTEGER NOT NULL, -- a position in profile_functions
    name       TEXT NOT NULL,    -- such as 'd1_misses'
    value      NUMERIC NOT NULL, -- without the functions that it calls
    PRIMARY KEY (profile_id, position),
    FOREIGN KEY (profile_id, function) REFERENCES profile_functions
) WITHOUT ROWID;

-- A memory error or a leak.
CREATE TABLE profile_findings (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE, -- that saw it
    position   INTEGER NOT NULL, -- in the order found, from 0
    kind       TEXT NOT NULL,    -- such as 'invalid read'
    function   TEXT,             -- the innermost of the program's own
    file       TEXT,             -- as in profile_lines
    line       INTEGER,          -- from 1
    count      NUMERIC,          -- how often it happened; of a leak, the blocks
    bytes      NUMERIC,          -- that were leaked
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;

-- A line's text is not here: it is read from the run's code.
CREATE TABLE profile_lines (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE, -- that saw it
    position   INTEGER NOT NULL, -- hottest first, from 0
    file       TEXT NOT NULL,    -- from the top of the repository, if it lies there
    line       INTEGER NOT NULL, -- from 1
    self       NUMERIC,          -- its share of the whole, from 0 to 1
    count      NUMERIC,          -- how often it ran
    reads      NUMERIC,          -- of memory
    writes     NUMERIC,          -- likewise
    branches   TEXT,             -- how often each was taken, as '90 10'
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;

CREATE TABLE profile_totals (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE, -- that counted it
    position   INTEGER NOT NULL, -- in the order found, from 0
    name       TEXT NOT NULL,    -- such as 'leaked_bytes'
    value      NUMERIC NOT NULL, -- over the whole execution
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;

CREATE TABLE profile_stacks (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE, -- that saw it
    position   INTEGER NOT NULL, -- in the order found, from 0
    stack      TEXT NOT NULL,    -- functions from the outermost, with ';' between
    self       NUMERIC NOT NULL, -- its share of the whole, from 0 to 1
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;

-- One stay of one thread in a region.
CREATE TABLE profile_spans (
    profile_id  INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE, -- that saw it
    position    INTEGER NOT NULL, -- in the order found, from 0
    name        TEXT NOT NULL,    -- of the region
    thread      INTEGER NOT NULL, -- that it ran on
    start_ns    NUMERIC NOT NULL, -- from the start of the first span
    duration_ns NUMERIC NOT NULL, -- elapsed time
    process     INTEGER,          -- that it ran in, from 1
    waited_ns   NUMERIC,          -- off the CPU
    dropped     INTEGER,          -- how many short spans it stands for; NULL for one that was kept
    dropped_ns  NUMERIC,          -- their durations, added up
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;

-- Local: a git remote that was pushed to or pulled from. It is known by what it holds, not by name.
CREATE TABLE remotes (
    id  INTEGER PRIMARY KEY AUTOINCREMENT, -- in the order met
    tip TEXT NOT NULL -- `shared` is true of any refs/benchbook/records that leads to this commit
);

-- Local: what a remote has, so that only the rest is sent.
CREATE TABLE shared (
    remote_id INTEGER NOT NULL REFERENCES remotes ON DELETE CASCADE, -- that has it
    type      TEXT NOT NULL, -- of a record as in an export, or one of those in db/sharing.h
    item      BLOB NOT NULL, -- the record's id here, else a name
    state     TEXT NOT NULL, -- what may still change about it, as the remote has it
    PRIMARY KEY (remote_id, type, item)
) WITHOUT ROWID;

-- One shard of `check --all` that ended. `check --shards` judges them together.
CREATE TABLE shard_checks (
    id              INTEGER PRIMARY KEY AUTOINCREMENT, -- in the order stored
    uid             TEXT NOT NULL UNIQUE, -- random
    shard           INTEGER NOT NULL CHECK (shard > 0), -- which it was, from 1,
    shards          INTEGER NOT NULL CHECK (shards >= shard), -- and of how many
    git_commit      TEXT NOT NULL, -- HEAD
    tree            TEXT NOT NULL, -- of the tracked files, with their edits
    base            TEXT NOT NULL, -- the commit of --against
    terms           TEXT NOT NULL, -- a digest of the split and the options
    max_slowdown    NUMERIC NOT NULL CHECK (max_slowdown >= 0), -- as a fraction
    fails_undecided INTEGER, -- 1 under --fail-undecided
    with_goals      INTEGER, -- 1 under --goals
    accepted        TEXT,    -- words: the patterns of --accept
    host            TEXT,    -- the machine's name
    duration_ns     NUMERIC, -- with its builds
    finished_at     TEXT NOT NULL -- by that machine's clock
);

-- A benchmark that a shard had, or some of its cases.
CREATE TABLE shard_pieces (
    shard_check_id    INTEGER NOT NULL REFERENCES shard_checks ON DELETE CASCADE, -- that had it
    position          INTEGER NOT NULL, -- in the order checked, from 0
    benchmark         TEXT NOT NULL, -- as in benchbook.json
    is_split          INTEGER, -- 1 if other shards may have other cases of it
    state             TEXT NOT NULL -- 'gone': only the base has these cases
                      CHECK (state IN ('tried', 'untouched', 'gone')),
    run_uid           TEXT,    -- of the run that is judged
    alone_uid         TEXT,    -- of the run of the cases that the base lacks
    base_failure      TEXT,    -- why it lacks them
    took_todays_build INTEGER, -- 1 if the base did
    problem           TEXT,    -- why it could not be measured,
    command_failed    INTEGER, -- 1 if that was the command, its build or a hook,
    system_failed     INTEGER, -- and 1 if it was the system
    metric            TEXT,    -- where no run was stored: the judged one,
    cases             TEXT,    -- words: the names of the cases,
    warnings          TEXT,    -- and words: codes and messages in turn
    PRIMARY KEY (shard_check_id, position)
) WITHOUT ROWID;

-- In version 1, a run and those that name it as their control were a session.
INSERT INTO sessions (id, uid, kind)
SELECT id, uid, iif(role = 'versus', 'versus', 'run') FROM runs
WHERE control_id IS NULL AND role <> 'imported';

UPDATE runs SET
    session_id = (SELECT id FROM sessions WHERE id = coalesce(control_id, runs.id)),
    side = (SELECT count(*) FROM runs AS other
            WHERE other.control_id = runs.control_id AND other.id <= runs.id);

CREATE INDEX runs_by_session ON runs (session_id, side) WHERE session_id IS NOT NULL;
CREATE INDEX sessions_by_search ON sessions (search) WHERE search IS NOT NULL;
CREATE INDEX runs_by_snapshot ON runs (snapshot) WHERE snapshot IS NOT NULL;
CREATE INDEX runs_with_env ON runs (definition) WHERE definition GLOB '* env=*';

-- So it is still, for people's scripts that add runs with the columns of version 1.
CREATE TRIGGER runs_join_a_session AFTER INSERT ON runs
WHEN new.session_id IS NULL AND new.role <> 'imported' BEGIN
    INSERT OR IGNORE INTO sessions (uid, kind)
    SELECT new.uid, iif(new.role = 'versus', 'versus', 'run') WHERE new.control_id IS NULL;
    UPDATE runs SET
        session_id = coalesce((SELECT session_id FROM runs WHERE id = new.control_id),
                              (SELECT id FROM sessions WHERE uid = new.uid)),
        side = (SELECT count(*) FROM runs WHERE control_id = new.control_id)
    WHERE id = new.id;
END;
