#include "unit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "db/experiments.h"
#include "db/notebook.h"
#include "db/recorder.h"
#include "db/statement.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static Error error;

static void remove_folder(char **folder) {
    folder_remove(*folder, &error);
}

#define SCOPED_NOTEBOOK_PATH(path)                                                                 \
    CLEANUP(remove_folder)                                                                         \
    char *folder = mkdtemp(path_join(test_arena, path_temporary_folder(), "notebook-XXXXXX"));     \
    const char *const path = path_join(test_arena, folder, "notebook.db")
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared */
#define SCOPED_NOTEBOOK(name) CLEANUP(db_close) Notebook *name = NULL

static int add_note(Notebook *notebook) {
    Note note = {.uid = random_uid(test_arena), .text = "x", .written_at = "2030-01-01T00:00:00Z"};
    return db_insert_note(notebook, &note, &error);
}

static int64_t ask(Notebook *notebook, const char *sql) {
    int64_t answer = 0;
    return sql_integer(notebook, sql, NO_VALUES, &answer, &error) < 0 ? -1 : answer;
}

static Digest digest_of(const char *path) {
    Hash hash = hash_start();
    double bytes = 0;
    CU_ASSERT(hash_add_file(&hash, path, &bytes, &error) == 0);
    return hash_digest(&hash);
}

static Digest place_version_1(const char *path) {
    SCOPED_BUFFER(bytes);
    CU_ASSERT(file_read(FIXTURES "/v1/notebook.db", 1 << 20, &bytes, &error) == 0);
    SCOPED_FD int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    CU_ASSERT(fd_write_all(fd, bytes.data, bytes.length) == 0);
    return digest_of(path);
}

/* Every column of every table, by name. */
static const char *columns_of(Notebook *notebook) {
    StringList columns = {0};
    CU_ASSERT(sql_texts(notebook, test_arena,
                        "SELECT DISTINCT tables.name || '.' || columns.name FROM "
                        "(SELECT * FROM sqlite_master UNION SELECT * FROM sqlite_temp_master) "
                        "AS tables, pragma_table_info(tables.name) AS columns "
                        "WHERE tables.name <> 'timings' ORDER BY 1",
                        NO_VALUES, &columns, &error) == 0);
    return strings_join(test_arena, &columns, " ");
}

/* The fixture has r1 alone, the pairs r2 with r3 and r4 with r5, r6 alone and the imported r7. */
static void expect_sessions_of_version_1(Notebook *notebook) {
    StringList sides = {0};
    CU_ASSERT(sql_texts(notebook, test_arena,
                        "SELECT coalesce((SELECT kind || id FROM sessions WHERE id = session_id), "
                        "'none') || '/' || side FROM runs ORDER BY id",
                        NO_VALUES, &sides, &error) == 0);
    EXPECT_TEXT(strings_join(test_arena, &sides, " "),
                "run1/0 run2/0 run2/1 versus4/0 versus4/1 run6/0 none/0");
}

static void an_older_notebook_reads_as_migrated_and_changes_only_on_a_write(void) {
    SCOPED_NOTEBOOK_PATH(path);
    Digest original = place_version_1(path);
    SCOPED_NOTEBOOK(notebook);
    SCOPED_NOTEBOOK(bystander);
    REQUIRE(db_open(path, &notebook, &error) == 0 && db_open(path, &bystander, &error) == 0);
    const char *as_read = columns_of(notebook);
    expect_sessions_of_version_1(notebook);
    EXPECT_TEXT(digest_of(path).hex, original.hex);

    CU_ASSERT(add_note(notebook) == 0);
    CU_ASSERT(ask(notebook, "PRAGMA user_version") == 2);
    EXPECT_TEXT(as_read, columns_of(notebook));
    expect_sessions_of_version_1(notebook);
    expect_sessions_of_version_1(bystander);
    CU_ASSERT(add_note(bystander) == 0);
}

static void a_migration_is_undone_with_the_write_that_caused_it(void) {
    SCOPED_NOTEBOOK_PATH(path);
    Digest original = place_version_1(path);
    SCOPED_NOTEBOOK(notebook);
    REQUIRE(db_open(path, &notebook, &error) == 0);
    CU_ASSERT(db_insert_note(notebook, &(Note){0}, &error) < 0);
    EXPECT_TEXT(digest_of(path).hex, original.hex);
    expect_sessions_of_version_1(notebook);
}

static void a_migration_that_fails_half_way_changes_nothing(void) {
    SCOPED_NOTEBOOK_PATH(path);
    place_version_1(path);
    SCOPED_NOTEBOOK(notebook);
    REQUIRE(db_open(path, &notebook, &error) == 0);
    REQUIRE(notebook_execute(notebook, "CREATE TABLE runs_by_session (x)", &error) == 0);
    Digest original = digest_of(path);
    CU_ASSERT(add_note(notebook) < 0 && strstr(error.message, "runs_by_session"));
    EXPECT_TEXT(digest_of(path).hex, original.hex);
}

static int die_at_zero(void *steps_left) {
    return --*(int64_t *)steps_left == 0 ? raise(SIGKILL) : 0;
}

/* Writes a note, and so migrates. Gives the number of SQLite's steps, unless it dies at one. */
static int64_t migrate(const char *path, int64_t fatal_step) {
    int64_t steps_left = fatal_step;
    SCOPED_NOTEBOOK(notebook);
    /* With so small a cache, changed pages reach the file long before the commit. */
    if (notebook_open(path, &notebook, &error) < 0 ||
        notebook_connect_for_writing(notebook, &error) < 0 ||
        notebook_execute(notebook, "PRAGMA cache_size = 1; PRAGMA synchronous = OFF", &error) < 0) {
        return -1;
    }
    sqlite3_progress_handler(notebook->sqlite, 1, die_at_zero, &steps_left);
    return add_note(notebook) < 0 ? -1 : fatal_step - steps_left;
}

static void kill_9_at_any_point_of_a_migration_leaves_the_old_notebook(void) {
    SCOPED_NOTEBOOK_PATH(path);
    place_version_1(path);
    int64_t steps = migrate(path, 0);
    REQUIRE(steps > 0);
    Random random = {8};
    int torn = 0;
    for (int point = 0; point < 40; point++) {
        Digest original = place_version_1(path);
        int64_t fatal_step = 1 + (int64_t)(random_fraction(&random) * 0.98 * (double)steps);
        int status = 0;
        pid_t child = fork();
        if (child == 0) {
            _exit(migrate(path, fatal_step) < 0);
        }
        REQUIRE(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
        torn += !text_equal(digest_of(path).hex, original.hex);

        SCOPED_NOTEBOOK(notebook);
        REQUIRE(db_open(path, &notebook, &error) == 0);
        EXPECT_TEXT(digest_of(path).hex, original.hex);
        CU_ASSERT(migrate(path, 0) > 0);
    }
    CU_ASSERT(torn > 0);
}

static void an_inner_transaction_rolls_back_alone(void) {
    SCOPED_NOTEBOOK_PATH(path);
    SCOPED_NOTEBOOK(notebook);
    REQUIRE(db_open(path, &notebook, &error) == 0);
    SCOPED_TRANSACTION(outer);
    REQUIRE(db_begin(notebook, &outer, &error) == 0 && add_note(notebook) == 0);
    {
        SCOPED_TRANSACTION(inner);
        REQUIRE(db_begin(notebook, &inner, &error) == 0 && add_note(notebook) == 0);
    }
    REQUIRE(db_commit(&outer, &error) == 0);
    CU_ASSERT(ask(notebook, "SELECT count(*) FROM notes") == 1);
}

static Run *run_with_one_case(void) {
    Run *run = run_new(test_arena, "sort", ROLE_MEASURED);
    run_add_case(test_arena, run, "default");
    return run;
}

static int start_recording(Notebook *notebook, RunList runs, Recorder **recorder) {
    SessionRecord *session = NEW(test_arena, SessionRecord);
    *session =
        (SessionRecord){.uid = random_uid(test_arena), .kind = SESSION_CHECK, .threshold = 0.02};
    return db_recorder_start(notebook, session, &runs, recorder, &error);
}

static void add_time(Run *run, int32_t round) {
    Reading reading = reading_of_time(round, round);
    case_add_reading(test_arena, &run->cases.items[0], &reading);
}

static const Case *load_case(Notebook *notebook, const Run *run, RunDetail detail) {
    static const Case none;
    Run *loaded = NULL;
    CU_ASSERT(db_load_run(notebook, test_arena, run->id, detail, &loaded, &error) == 0 && loaded);
    return loaded ? loaded->cases.items : &none;
}

static void each_metric_lies_in_the_column_of_its_name(void) {
    SCOPED_NOTEBOOK_PATH(path);
    SCOPED_NOTEBOOK(notebook);
    Run *run = run_with_one_case();
    Reading reading = {
        .sample = {.round = 1, .exit = NO_EXIT, .signal = 9, .timed_out = true, .failed = true}};
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        reading.metrics[metric] = 100 + metric;
    }
    case_add_reading(test_arena, &run->cases.items[0], &reading);
    REQUIRE(db_open(path, &notebook, &error) == 0 && db_insert_run(notebook, run, &error) == 0);
    const Case *item = load_case(notebook, run, RUN_WITH_SAMPLES);
    REQUIRE(item->samples.count == 1);
    Reading loaded = case_reading(item, 0);
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        const char *sql =
            text_printf(test_arena, "SELECT %s FROM samples", built_in_metrics[metric].key);
        CU_ASSERT(ask(notebook, sql) == 100 + metric && loaded.metrics[metric] == 100 + metric);
    }
    CU_ASSERT(loaded.sample.exit == NO_EXIT && loaded.sample.signal == 9);
    CU_ASSERT(loaded.sample.timed_out && loaded.sample.failed);
    item = load_case(notebook, run, RUN_WITH_METRIC("cpu"));
    CU_ASSERT(item->series.count == 2 && case_series(item, "user") && case_series(item, "system"));
}

static void series_of_any_metric_are_saved_as_they_grow_and_load_alone(void) {
    SCOPED_NOTEBOOK_PATH(path);
    SCOPED_NOTEBOOK(notebook);
    Run *run = run_with_one_case();
    Case *item = run->cases.items;
    Metric rate = *metric_of_counter(test_arena, "served", "requests/s");
    rate.better = BETTER_HIGHER;
    const Metric *region = metric_of_region(test_arena, "solve;lookup");
    CLEANUP(db_recorder_close) Recorder *recorder = NULL;
    REQUIRE(db_open(path, &notebook, &error) == 0);
    REQUIRE(start_recording(notebook, (RunList){&run, 1}, &recorder) == 0);
    for (int32_t round = 1; round <= 3; round++) {
        add_time(run, round);
        series_add(test_arena, case_series_for(test_arena, item, &rate), round, 10 * round);
        series_add_calls(test_arena, case_series_for(test_arena, item, region), round, round, 7);
        REQUIRE(db_recorder_save(recorder, &error) == 0);
    }
    series_add(test_arena, case_series_of(item, &rate), WHOLE_CASE, 20.5);
    REQUIRE(db_recorder_finish(recorder, &error) == 0);
    CU_ASSERT(load_case(notebook, run, RUN_WITH_SAMPLES)->series.count == 3);
    CU_ASSERT(load_case(notebook, run, RUN_WITH_TIMES)->series.count == 1);

    const Case *loaded = load_case(notebook, run, RUN_WITH_METRIC("served"));
    REQUIRE(loaded->series.count == 1 && loaded->samples.count == 3);
    const Series *series = loaded->series.items;
    EXPECT_TEXT(series->metric->unit, "requests/s");
    CU_ASSERT(series->metric->better == BETTER_HIGHER);
    CU_ASSERT(series->values.count == 3 && series_value(series, 3) == 30);
    REQUIRE(series->reported && series->reported->figures.count == 1);
    CU_ASSERT(series->reported->figures.items[0] == 20.5);

    loaded = load_case(notebook, run, RUN_WITH_METRIC("region:solve;lookup"));
    REQUIRE(loaded->series.count == 1);
    series = loaded->series.items;
    EXPECT_TEXT(series->metric->parent, "solve");
    CU_ASSERT(series->values.count == 3 && series_value(series->calls, 2) == 7);
}

static void a_session_keeps_its_sides_and_what_was_seen_of_each(void) {
    SCOPED_NOTEBOOK_PATH(path);
    SCOPED_NOTEBOOK(notebook);
    Run *runs[] = {run_with_one_case(), run_with_one_case(), run_with_one_case()};
    Run *last = runs[2];
    last->build_ns = 5e8;
    LIST_ADD(test_arena, &last->toolchain, (Tool){"gcc", "12.2"});
    CLEANUP(db_recorder_close) Recorder *recorder = NULL;
    REQUIRE(db_open(path, &notebook, &error) == 0);
    REQUIRE(start_recording(notebook, (RunList){runs, 3}, &recorder) == 0);
    LIST_ADD(test_arena, &last->toolchain, (Tool){"python3"});
    LIST_ADD(test_arena, &last->files_read, "it's new.txt");
    REQUIRE(db_recorder_finish(recorder, &error) == 0);

    Run *loaded = NULL;
    REQUIRE(db_load_run(notebook, test_arena, 3, RUN_WITHOUT_SAMPLES, &loaded, &error) == 0);
    CU_ASSERT(loaded->session_id == 1 && loaded->side == 2 && loaded->control_id == 1);
    CU_ASSERT(loaded->build_ns == 5e8 && strings_equal(&loaded->files_read, &last->files_read));
    REQUIRE(loaded->toolchain.count == 2);
    EXPECT_TEXT(loaded->toolchain.items[0].version, "12.2");
    EXPECT_TEXT(loaded->toolchain.items[1].name, "python3");
    IdList others;
    RunFilter filter = {.session_id = 1, .without_reference_side = true};
    CU_ASSERT(db_find_runs(notebook, test_arena, &filter, &others, &error) == 0);
    CU_ASSERT(others.count == 2 && others.items[0] == 3 && others.items[1] == 2);
}

static void a_definition_comes_back_with_any_text_in_it(void) {
    static const char *const texts[] = {"",      "a b",      "it's \"so\"", "a=b\\", "$(x); *\n#",
                                        "~/{n}", "\xff\x01", "é\t\r",       "!"};
    SCOPED_NOTEBOOK_PATH(path);
    SCOPED_NOTEBOOK(notebook);
    Definition definition = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        LIST_ADD(test_arena, &definition.values[SETTING_COMMAND], texts[i]);
    }
    definition_set(test_arena, &definition, SETTING_BUILD, "make && echo 'done'");
    Run *run = run_with_one_case();
    run->definition = &definition;
    run->cases.items[0].parameters = definition.values[SETTING_COMMAND];
    REQUIRE(db_open(path, &notebook, &error) == 0 && db_insert_run(notebook, run, &error) == 0);
    int64_t id = 0;
    REQUIRE(db_find_run(notebook, &(RunFilter){.definition = &definition}, &id, &error) == 0);
    REQUIRE(db_load_run(notebook, test_arena, id, RUN_WITHOUT_SAMPLES, &run, &error) == 0 && run);
    CU_ASSERT(definition_equal(run->definition, &definition));
    CU_ASSERT(strings_equal(&run->cases.items[0].parameters, &definition.values[SETTING_COMMAND]));
}

static void a_save_that_finds_the_notebook_locked_leaves_its_samples_for_the_next(void) {
    SCOPED_NOTEBOOK_PATH(path);
    SCOPED_NOTEBOOK(notebook);
    SCOPED_NOTEBOOK(other);
    Run *run = run_with_one_case();
    CLEANUP(db_recorder_close) Recorder *recorder = NULL;
    REQUIRE(db_open(path, &notebook, &error) == 0);
    REQUIRE(start_recording(notebook, (RunList){&run, 1}, &recorder) == 0);
    REQUIRE(db_open(path, &other, &error) == 0);
    int64_t live = 0;
    CU_ASSERT(db_find_live_run(other, &live, &error) == 0 && live == run->id);
    CU_ASSERT(db_find_live_run(notebook, &live, &error) == 0 && live == 0);

    SCOPED_TRANSACTION(lock);
    for (int32_t round = 1; round <= 3; round++) {
        add_time(run, round);
        REQUIRE(round != 2 || db_begin(other, &lock, &error) == 0);
        CU_ASSERT(db_recorder_save(recorder, &error) == 0);
        db_rollback(&lock);
        CU_ASSERT(ask(other, "SELECT count(*) FROM samples") == (round == 2 ? 1 : round));
    }
    REQUIRE(db_recorder_abandon(recorder, &error) == 0);
    CU_ASSERT(ask(other, "SELECT count(*) FROM cases") == 0);
    CU_ASSERT(ask(other, "SELECT count(*) FROM sessions") == 0);
}

SUITE(test_notebook, TEST(an_older_notebook_reads_as_migrated_and_changes_only_on_a_write),
      TEST(a_migration_is_undone_with_the_write_that_caused_it),
      TEST(a_migration_that_fails_half_way_changes_nothing),
      TEST(kill_9_at_any_point_of_a_migration_leaves_the_old_notebook),
      TEST(an_inner_transaction_rolls_back_alone), TEST(each_metric_lies_in_the_column_of_its_name),
      TEST(series_of_any_metric_are_saved_as_they_grow_and_load_alone),
      TEST(a_session_keeps_its_sides_and_what_was_seen_of_each),
      TEST(a_definition_comes_back_with_any_text_in_it),
      TEST(a_save_that_finds_the_notebook_locked_leaves_its_samples_for_the_next));
