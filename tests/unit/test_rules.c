/* The notebook's rules and whole sessions, driven with no command line. */
#include "unit.h"

#include "base/file.h"
#include "base/path.h"
#include "db/benchmarks.h"
#include "notebook/current.h"
#include "notebook/experiments.h"
#include "notebook/run_queries.h"
#include "session/benchmark.h"
#include "session/versus.h"

#include <math.h>
#include <stdlib.h>

static Error error;

static void remove_project(Project *project) {
    project_close(project);
    folder_remove(project->folder, &error);
    unsetenv("XDG_STATE_HOME");
}

/* In an empty folder outside git. */
static Project new_project(void) {
    Project project = {test_arena};
    const char *folder = NULL;
    CU_ASSERT(folder_create_temporary(test_arena, &folder, &error) == 0);
    CU_ASSERT(setenv("XDG_STATE_HOME", path_join(test_arena, folder, "state"), 1) == 0);
    CU_ASSERT(project_locate(&project, folder, NULL, &error) == 0);
    CU_ASSERT(project_open_notebook(&project, &error) == 0);
    return project;
}

static Request request_for(const char *command) {
    Request request = {.sampling.count = 6};
    if (command) {
        LIST_ADD(test_arena, &request.amendment.command, command);
    }
    return request;
}

static Run *measure(Project *project, const char *command) {
    Request request = request_for(command);
    Run *run = NULL;
    CU_ASSERT(benchmark_measure(project, &request, &run, &error) == 0);
    return run;
}

static int64_t previous_of(Project *project, const Run *run, Previous purpose) {
    Run *previous = NULL;
    CU_ASSERT(run_load_previous(project, run, purpose, RUN_WITHOUT_SAMPLES, &previous, &error) ==
              0);
    return previous ? previous->id : 0;
}

static void a_discarded_run_is_neither_current_nor_the_previous_to_judge_by(void) {
    CLEANUP(remove_project) Project project = new_project();
    const Run *first = measure(&project, "true");
    Opening opening = {{.text = "it is faster", .expect = NAN}};
    REQUIRE(first && experiment_open(&project, NULL, &opening, &error) == 0);
    CU_ASSERT(opening.experiment.before_id == first->id);

    const Run *tried = measure(&project, NULL);
    REQUIRE(tried && tried->experiment_id == opening.experiment.id);
    REQUIRE(experiment_conclude(&project, &(Conclusion){.decision = DECISION_DISCARD}, &error) ==
            0);
    const Run *current = NULL;
    REQUIRE(current_run_load(&project, test_arena, "true", &current, NULL, &error) == 0 && current);
    CU_ASSERT(current->id == first->id);

    const Run *last = measure(&project, NULL);
    REQUIRE(last != NULL);
    CU_ASSERT(previous_of(&project, last, PREVIOUS_TO_JUDGE) == first->id);
    CU_ASSERT(previous_of(&project, last, PREVIOUS_TO_COMPARE) == tried->id);
}

static Run *insert(Project *project, bool historic) {
    Run *run = run_new(test_arena, "words", ROLE_IMPORTED);
    run->historic = historic;
    CU_ASSERT(db_insert_run(project->notebook, run, &error) == 0);
    return run;
}

static void old_code_is_never_judged_by(void) {
    CLEANUP(remove_project) Project project = new_project();
    insert(&project, true);
    const Run *standing = insert(&project, false);
    insert(&project, true);
    const Run *last = insert(&project, false);
    CU_ASSERT(previous_of(&project, standing, PREVIOUS_TO_JUDGE) == 0);
    CU_ASSERT(previous_of(&project, last, PREVIOUS_TO_JUDGE) == standing->id);
}

static void a_session_stores_any_number_of_sides(void) {
    CLEANUP(remove_project) Project project = new_project();
    Request request = request_for(NULL);
    StringList commands = text_split(test_arena, "true a,true b,true c,true d", ',');
    RunList runs = {0};
    REQUIRE(versus_measure(&project, &request, &commands, &runs, &error) == 0 && runs.count == 4);
    for (size_t i = 0; i < runs.count; i++) {
        Run *stored = NULL;
        db_load_run(project.notebook, test_arena, runs.items[i]->id, RUN_WITH_SAMPLES, &stored,
                    &error);
        REQUIRE(stored && stored->session_id != 0);
        CU_ASSERT(stored->session_id == runs.items[0]->session_id && stored->side == (int64_t)i);
        CU_ASSERT(stored->cases.items[0].samples.count == 6);
        EXPECT_TEXT(definition_command_line(test_arena, stored->definition), commands.items[i]);
    }
}

static bool agree(void *asked, const Definition *definition) {
    *(const char **)asked = definition_command_line(test_arena, definition);
    return true;
}

static void a_definition_that_the_user_did_not_write_is_run_only_after_a_yes(void) {
    CLEANUP(remove_project) Project project = new_project();
    Definition foreign = {0};
    definition_set(test_arena, &foreign, SETTING_COMMAND, "true");
    REQUIRE(db_use_benchmark(project.notebook, &(Benchmark){"theirs", &foreign}, &error) == 0);
    Request request = request_for(NULL);
    Run *run = NULL;
    CU_ASSERT(benchmark_measure(&project, &request, &run, &error) < 0 && !run);

    const char *asked = NULL;
    project.user = (User){.agrees = agree, .context = &asked};
    CU_ASSERT(benchmark_measure(&project, &request, &run, &error) == 0 && run);
    EXPECT_TEXT(asked, "true");
}

SUITE(test_rules, TEST(a_discarded_run_is_neither_current_nor_the_previous_to_judge_by),
      TEST(old_code_is_never_judged_by), TEST(a_session_stores_any_number_of_sides),
      TEST(a_definition_that_the_user_did_not_write_is_run_only_after_a_yes));
