-- A version 1 notebook, seen as its migration would leave it. These temporary views and empty
-- tables hide those of the file, so reading it changes nothing and copies nothing.
--
-- Added columns come first: if another process migrates the file meanwhile, they still hold.

CREATE TEMP VIEW sessions AS
SELECT id, uid, iif(role = 'versus', 'versus', 'run') AS kind, NULL AS threshold,
       NULL AS time_sliced, NULL AS shard, NULL AS shards, NULL AS search, NULL AS commits,
       NULL AS confirms, NULL AS replicates_id
FROM main.runs WHERE control_id IS NULL AND role <> 'imported';

CREATE TEMP VIEW runs AS
SELECT iif(role = 'imported', NULL, coalesce(control_id, id)) AS session_id,
       (SELECT count(*) FROM main.runs WHERE control_id = run.control_id AND id <= run.id) AS side,
       NULL AS side_name, NULL AS author, NULL AS stdout_to, NULL AS build_ns, NULL AS files_read,
       NULL AS files_untracked,
       NULL AS metric, NULL AS limits, NULL AS simulator, *
FROM main.runs AS run;

CREATE TEMP VIEW cases AS SELECT NULL AS qualifier, NULL AS reported_margin_ns, * FROM main.cases;

CREATE TEMP VIEW samples AS SELECT NULL AS sliced, NULL AS layout, * FROM main.samples;

CREATE TEMP VIEW counters AS SELECT NULL AS better, * FROM main.counters;

CREATE TEMP VIEW experiments AS
SELECT NULL AS author, NULL AS metric, NULL AS limits, NULL AS landed_commit, *
FROM main.experiments;

CREATE TEMP VIEW parts AS SELECT NULL AS shares, * FROM main.parts;

CREATE TEMP VIEW goals AS SELECT NULL AS metric, * FROM main.goals;

CREATE TEMP VIEW profiles AS
SELECT NULL AS build, NULL AS pair, NULL AS executions, NULL AS total_error, * FROM main.profiles;

CREATE TEMP VIEW profile_functions AS SELECT NULL AS self_error, * FROM main.profile_functions;

CREATE TEMP TABLE tools (run_id, position, name, version);
CREATE TEMP TABLE streams (run_id, position, name, n, mean, variance, smoothed, min, p50, p90, p95,
                           p99, p999, max);
CREATE TEMP TABLE remotes (id, tip);
CREATE TEMP TABLE shared (remote_id, type, item, state);
CREATE TEMP TABLE shard_checks (id, uid, shard, shards, git_commit, tree, base, terms, max_slowdown,
                                fails_undecided, with_goals, accepted, host, duration_ns,
                                finished_at);
CREATE TEMP TABLE shard_pieces (shard_check_id, position, benchmark, is_split, state, run_uid,
                                alone_uid, base_failure, took_todays_build, problem, command_failed,
                                system_failed, metric, cases, warnings);
CREATE TEMP TABLE profile_figures (profile_id, position, function, name, value);
CREATE TEMP TABLE profile_findings (profile_id, position, kind, function, file, line, count, bytes);
CREATE TEMP TABLE profile_lines (profile_id, position, file, line, self, count, reads, writes,
                                 branches);
CREATE TEMP TABLE profile_totals (profile_id, position, name, value);
CREATE TEMP TABLE profile_stacks (profile_id, position, stack, self);
CREATE TEMP TABLE profile_spans (profile_id, position, name, thread, start_ns, duration_ns, process,
                                 waited_ns, dropped, dropped_ns);
