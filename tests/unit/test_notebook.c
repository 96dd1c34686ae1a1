#include "unit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "db/experiments.h"
#include "db/recorder.h"
#include "db/statement.h"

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

/* The migrations of a future release. */
static Migrations followed_by(const char *script) {
    size_t count = (size_t)notebook_migrations.count;
    const char **scripts = NEW_ARRAY(test_arena, const char *, count + 1);
    memcpy(scripts, notebook_migrations.scripts, count * sizeof *scripts);
    scripts[count] = script;
    return (Migrations){scripts, (int)count + 1};
}

static Digest make_notebook_with_a_note(const char *path) {
    SCOPED_NOTEBOOK(notebook);
    CU_ASSERT(db_open(path, &notebook, &error) == 0 && add_note(notebook) == 0);
    return digest_of(path);
}

static void an_older_notebook_reads_as_migrated_and_changes_only_on_a_write(void) {
    SCOPED_NOTEBOOK_PATH(path);
    Digest original = make_notebook_with_a_note(path);
    Migrations future = followed_by("ALTER TABLE notes ADD stars DEFAULT 1; "
                                    "UPDATE notes SET stars = 5");
    SCOPED_NOTEBOOK(notebook);
    REQUIRE(notebook_open(path, future, &notebook, &error) == 0);
    CU_ASSERT(ask(notebook, "SELECT sum(stars) FROM notes") == 5);
    EXPECT_TEXT(digest_of(path).hex, original.hex);

    CU_ASSERT(add_note(notebook) == 0);
    CU_ASSERT(ask(notebook, "SELECT sum(stars) FROM notes") == 6);
    CU_ASSERT(ask(notebook, "PRAGMA user_version") == future.count);
    SCOPED_NOTEBOOK(by_old_release);
    CU_ASSERT(db_open(path, &by_old_release, &error) < 0 && strstr(error.message, "newer"));
}

static void a_migration_is_undone_with_the_write_that_caused_it(void) {
    SCOPED_NOTEBOOK_PATH(path);
    Digest original = make_notebook_with_a_note(path);
    SCOPED_NOTEBOOK(notebook);
    REQUIRE(notebook_open(path, followed_by("ALTER TABLE notes ADD stars DEFAULT 1"), &notebook,
                          &error) == 0);
    CU_ASSERT(db_insert_note(notebook, &(Note){0}, &error) < 0);
    EXPECT_TEXT(digest_of(path).hex, original.hex);
    CU_ASSERT(ask(notebook, "SELECT sum(stars) FROM notes") == 1);
}

static void a_migration_that_fails_half_way_changes_nothing(void) {
    SCOPED_NOTEBOOK_PATH(path);
    SCOPED_NOTEBOOK(notebook);
    REQUIRE(notebook_open(path, followed_by("DELETE FROM notes; SELECT nonsense"), &notebook,
                          &error) == 0);
    Digest original = make_notebook_with_a_note(path);
    CU_ASSERT(add_note(notebook) < 0);
    EXPECT_TEXT(digest_of(path).hex, original.hex);
}

static int die_at_zero(void *steps_left) {
    return --*(int64_t *)steps_left == 0 ? raise(SIGKILL) : 0;
}

/* Writes a note, and so migrates. Gives the number of SQLite's steps, unless it dies at one. */
static int64_t migrate(const char *path, Migrations future, int64_t fatal_step) {
    int64_t steps_left = fatal_step;
    SCOPED_NOTEBOOK(notebook);
    if (notebook_open(path, future, &notebook, &error) < 0 ||
        notebook_connect_for_writing(notebook, &error) < 0) {
        return -1;
    }
    sqlite3_progress_handler(notebook->sqlite, 1, die_at_zero, &steps_left);
    return add_note(notebook) < 0 ? -1 : fatal_step - steps_left;
}

static void kill_9_at_any_point_of_a_migration_leaves_the_old_notebook(void) {
    /* With so small a cache, changed pages reach the file long before the commit. */
    Migrations future = followed_by(
        "PRAGMA cache_size = 1; ALTER TABLE notes ADD stars; UPDATE notes SET stars = 5; "
        "CREATE TABLE bulk AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n "
        "WHERE i < 500) SELECT zeroblob(1000) FROM n");
    SCOPED_NOTEBOOK_PATH(path);
    make_notebook_with_a_note(path);
    int64_t steps = migrate(path, future, 0);
    REQUIRE(steps > 0);
    Random random = {8};
    int torn = 0;
    for (int point = 0; point < 40; point++) {
        unlink(path);
        Digest original = make_notebook_with_a_note(path);
        int64_t fatal_step = 1 + (int64_t)(random_fraction(&random) * 0.99 * (double)steps);
        int status = 0;
        pid_t child = fork();
        if (child == 0) {
            _exit(migrate(path, future, fatal_step) < 0);
        }
        REQUIRE(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
        torn += !text_equal(digest_of(path).hex, original.hex);

        SCOPED_NOTEBOOK(notebook);
        REQUIRE(db_open(path, &notebook, &error) == 0);
        EXPECT_TEXT(digest_of(path).hex, original.hex);
        CU_ASSERT(migrate(path, future, 0) > 0);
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

static void each_metric_lies_in_the_column_of_its_name(void) {
    SCOPED_NOTEBOOK_PATH(path);
    SCOPED_NOTEBOOK(notebook);
    Run *run = run_with_one_case();
    Sample sample = {.round = 1, .exit = NO_EXIT, .signal = 9, .timed_out = true, .failed = true};
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        sample.metrics[metric] = 100 + metric;
    }
    LIST_ADD(test_arena, &run->cases.items[0].samples, sample);
    REQUIRE(db_open(path, &notebook, &error) == 0 && db_insert_run(notebook, run, &error) == 0);
    REQUIRE(db_load_run(notebook, test_arena, run->id, RUN_WITH_SAMPLES, &run, &error) == 0);
    const Sample *loaded = run->cases.items[0].samples.items;
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        const char *sql = text_printf(test_arena, "SELECT %s FROM samples", metric_names[metric]);
        CU_ASSERT(ask(notebook, sql) == 100 + metric && loaded->metrics[metric] == 100 + metric);
    }
    CU_ASSERT(loaded->exit == NO_EXIT && loaded->signal == 9);
    CU_ASSERT(loaded->timed_out && loaded->failed);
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
    REQUIRE(db_recorder_start(notebook, &(RunList){&run, 1}, &recorder, &error) == 0);
    REQUIRE(db_open(path, &other, &error) == 0);
    int64_t live = 0;
    CU_ASSERT(db_find_live_run(other, &live, &error) == 0 && live == run->id);
    CU_ASSERT(db_find_live_run(notebook, &live, &error) == 0 && live == 0);

    SCOPED_TRANSACTION(lock);
    for (int32_t round = 1; round <= 3; round++) {
        LIST_ADD(test_arena, &run->cases.items[0].samples, sample_of_time(round, round));
        REQUIRE(round != 2 || db_begin(other, &lock, &error) == 0);
        CU_ASSERT(db_recorder_save(recorder, &error) == 0);
        db_rollback(&lock);
        CU_ASSERT(ask(other, "SELECT count(*) FROM samples") == (round == 2 ? 1 : round));
    }
    REQUIRE(db_recorder_abandon(recorder, &error) == 0);
    CU_ASSERT(ask(other, "SELECT count(*) FROM cases") == 0);
}

SUITE(test_notebook, TEST(an_older_notebook_reads_as_migrated_and_changes_only_on_a_write),
      TEST(a_migration_is_undone_with_the_write_that_caused_it),
      TEST(a_migration_that_fails_half_way_changes_nothing),
      TEST(kill_9_at_any_point_of_a_migration_leaves_the_old_notebook),
      TEST(an_inner_transaction_rolls_back_alone), TEST(each_metric_lies_in_the_column_of_its_name),
      TEST(a_definition_comes_back_with_any_text_in_it),
      TEST(a_save_that_finds_the_notebook_locked_leaves_its_samples_for_the_next));
