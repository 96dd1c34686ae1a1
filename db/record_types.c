#include "db/record_types.h"

#include "model/provenance.h"

/* Each rule keeps the greater or the lesser of two copies, so the order of merges cannot matter. */

#define KEEP_LATER_USE                                                                             \
    "DO UPDATE SET used_at = excluded.used_at WHERE excluded.used_at > coalesce(used_at, '')"

#define PATCH_RANK(patch)                                                                          \
    "(" patch " GLOB '" WITHHELD_MARK "*', -length(CAST(" patch " AS BLOB)), " patch ")"
#define KEEP_FULLER_PATCH                                                                          \
    "DO UPDATE SET patch = excluded.patch WHERE " PATCH_RANK("excluded.patch") " < " PATCH_RANK(   \
        "patch")

#define RUN_IS_UNFINISHED                                                                          \
    "id = :id AND finished_at IS NULL AND status IN ('running', 'interrupted') "                   \
    "AND NOT is_live(id)"

static const char settle_forgetting[] =
    "UPDATE runs SET forgotten = :forgotten, forgotten_changes = :forgotten_changes "
    "WHERE id = :id AND (forgotten_changes, forgotten) < (:forgotten_changes, :forgotten)";

static const char settle_ending[] =
    "UPDATE runs SET status = :status, failure = :failure, finished_at = :finished_at, "
    "alpha = :alpha, files_read = :files_read WHERE " RUN_IS_UNFINISHED
    " AND :finished_at IS NOT NULL";

static const char settle_recording_time[] =
    "UPDATE runs SET recorded_at = :recorded_at, placed_at = min(placed_at, :recorded_at) "
    "WHERE id = :id AND :recorded_at < recorded_at";

/* A run only ever refers to one of a lower id, so that no chain of them can loop. */
static const char settle_links[] =
    "UPDATE runs SET experiment_id = coalesce(experiment_id, :experiment_id), "
    "repeats_id = coalesce(repeats_id, iif(:repeats_id < id, :repeats_id, NULL)) WHERE id = :id "
    "AND (experiment_id IS NULL AND :experiment_id IS NOT NULL "
    "OR repeats_id IS NULL AND :repeats_id < id)";

/* An export of version 1 may hold only some sides of a session, and then numbers them too low. */
static const char settle_side[] = "UPDATE runs SET side = :side WHERE id = :id AND side < :side";

static const char settle_benchmark[] =
    "UPDATE experiments SET benchmark = :benchmark "
    "WHERE id = :id AND :benchmark IS NOT NULL AND (benchmark IS NULL OR :benchmark < benchmark)";

/* Its uid is made of its contents, so that every notebook makes the same note. */
static const char keep_earlier_conclusion_as_note[] =
    "INSERT INTO notes (uid, benchmark, experiment_id, text, written_at) "
    "SELECT uid || '-' || closed, benchmark, id, "
    "'Concluded earlier (' || decided || ')' || coalesce(': ' || concluded, ''), closed "
    "FROM experiments, ("
    "SELECT closed_at AS closed, decision AS decided, conclusion AS concluded FROM experiments "
    "WHERE id = :id AND decision IS NOT NULL "
    "UNION SELECT :closed_at, :decision, :conclusion WHERE :decision IS NOT NULL "
    "ORDER BY 1 DESC, 2 DESC, 3 DESC LIMIT 1 OFFSET 1) "
    "WHERE id = :id AND NOT EXISTS (SELECT 1 FROM notes WHERE uid = experiments.uid || '-' || "
    "closed)";

static const char settle_closing[] =
    "UPDATE experiments SET closed_at = :closed_at, decision = :decision, conclusion = :conclusion "
    "WHERE id = :id AND (decision IS NOT NULL, coalesce(closed_at, ''), coalesce(decision, ''), "
    "coalesce(conclusion, '')) < (:decision IS NOT NULL, coalesce(:closed_at, ''), "
    "coalesce(:decision, ''), coalesce(:conclusion, ''))";

static const char settle_landing[] =
    "UPDATE experiments SET landed_commit = :landed_commit WHERE id = :id "
    "AND :landed_commit IS NOT NULL AND (landed_commit IS NULL OR :landed_commit < landed_commit)";

static const char settle_removal[] =
    "UPDATE goals SET removed_at = :removed_at WHERE id = :id AND :removed_at IS NOT NULL "
    "AND (removed_at IS NULL OR :removed_at < removed_at)";

/* It is worked out for every run at every push, so it joins as little text as it can. */
static const char state_of_run[] =
    "recorded_at || ((forgotten_changes * 2 + forgotten) * 8 + (finished_at IS NULL) * 4 "
    "+ (experiment_id IS NULL) * 2 + (repeats_id IS NULL) + (side << 32))";

static const char state_of_experiment[] =
    "printf('%s %s %s %d %s', closed_at, decision, landed_commit, before_id, benchmark)";

const RecordType record_types[] = {
    {"benchmark", "benchmarks", "name", .local = {"use_order", "definition", "file_fingerprint"},
     .of_benchmark = "name = ?1 OR name IN (SELECT benchmark FROM runs WHERE id IN chosen)",
     .on_conflict = KEEP_LATER_USE, .key = "name", .state = "coalesce(used_at, '')"},
    {"definition", "definitions", "benchmark, definition", .of_benchmark = "benchmark = ?1",
     .on_conflict = KEEP_LATER_USE, .key = "benchmark || ' ' || definition", .state = "used_at"},
    {"input_set", "input_sets", "id", .local = {"defined_here"}, .of_benchmark = "1"},
    {"input_set_file", "input_set_files", "position", "input_set_id"},
    {"experiment", "experiments", "id", .local = {"set_aside"},
     .of_benchmark = "benchmark = ?1 OR id IN (SELECT experiment_id FROM runs WHERE id IN chosen)",
     .settle = {settle_benchmark, keep_earlier_conclusion_as_note, settle_closing, settle_landing},
     .state = state_of_experiment},
    {"part", "parts", "position", "experiment_id"},
    {"session", "sessions", "id",
     .of_benchmark = "id IN (SELECT session_id FROM runs WHERE id IN chosen)",
     .links_may_be_lost = true},
    {"run", "runs", "id", .local = {"placed_at"}, .of_benchmark = "id IN chosen",
     .links_may_be_lost = true,
     .settle = {settle_forgetting, settle_ending, settle_links, settle_recording_time, settle_side},
     .is_unfinished = "SELECT 1 FROM runs WHERE " RUN_IS_UNFINISHED, .state = state_of_run},
    {"input", "inputs", "position", "run_id"},
    {"warning", "warnings", "position", "run_id"},
    {"tool", "tools", "position", "run_id"},
    {"stream", "streams", "position", "run_id"},
    {"case", "cases", "case_index", "run_id"},
    {"sample", "samples", "case_index, round", "run_id"},
    {"counter", "counters", "case_index, position", "run_id"},
    {"region", "regions", "case_index, region_index", "run_id"},
    {"region_sample", "region_samples", "case_index, region_index, round", "run_id"},
    {"note", "notes", "id",
     .of_benchmark = "coalesce(run_id IN chosen, 0) OR run_id IS NULL AND benchmark = ?1 "
                     "OR experiment_id IN (SELECT id FROM experiments WHERE benchmark = ?1)"},
    {"goal", "goals", "id", .of_benchmark = "benchmark = ?1", .settle = {settle_removal},
     .state = "coalesce(removed_at, '')"},
    {"baseline_move", "baseline_moves", "id", .of_benchmark = "benchmark = ?1"},
    {"profile", "profiles", "id", .of_benchmark = "run_id IN chosen"},
    {"profile_function", "profile_functions", "position", "profile_id"},
    {"profile_call", "profile_calls", "position", "profile_id"},
    {"profile_figure", "profile_figures", "position", "profile_id"},
    {"profile_finding", "profile_findings", "position", "profile_id"},
    {"profile_line", "profile_lines", "position", "profile_id"},
    {"profile_total", "profile_totals", "position", "profile_id"},
    {"profile_stack", "profile_stacks", "position", "profile_id"},
    {"profile_span", "profile_spans", "position", "profile_id"},
    {"shard_check", "shard_checks", "id", .of_benchmark = "0"},
    {"shard_piece", "shard_pieces", "position", "shard_check_id"},
    {"patch", "patches", "snapshot", .on_conflict = KEEP_FULLER_PATCH},
    {0},
};
