#include "notebook/landing.h"

#include "db/experiments.h"
#include "notebook/code_change.h"
#include "notebook/judging.h"
#include "vcs/landing.h"

/* A snapshot also takes logs and notes that lie about, which nobody commits. */
static void add_unread_files(Arena *arena, const Run *run, StringList *paths) {
    StringList untracked = code_untracked_files(arena, &run->code);
    Map read = map_of(arena, &run->files_read);
    EACH (path, &untracked) {
        if (!map_find(&read, *path, NULL)) {
            LIST_ADD(arena, paths, *path);
        }
    }
}

/* The one that the outcome is about. Either end stays NULL where the code is not to be had. */
static int load_change(Project *project, Arena *arena, const Experiment *experiment, Change *change,
                       Error *error) {
    Comparison *comparison = NULL;
    TRY(judge_experiment(project, arena, experiment, RUN_WITH_TIMES, &comparison, error));
    if (!comparison || comparison->code_changed ||
        code_same(&comparison->before->code, &comparison->after->code)) {
        return 0;
    }
    const Code *before = &comparison->before->code;
    TRY(code_locate(project, arena, before, &change->before, error));
    TRY(code_locate(project, arena, &comparison->after->code, &change->after, error));
    change->since = vcs_has_commit(project->repo, before->commit) ? before->commit : NULL;
    add_unread_files(arena, comparison->before, &change->optional);
    add_unread_files(arena, comparison->after, &change->optional);
    return 0;
}

static const char *search(Project *project, const Change *change, Reach reach) {
    const char *commit = NULL;
    if (change->before && change->after) {
        vcs_find_landing(project->repo, project->arena, change, reach, &commit, IGNORED_ERROR);
    }
    return commit;
}

int landing_find(Project *project, const Experiment *experiment, const char **commit,
                 Error *error) {
    Repo *repo = project->repo;
    const char *known = *commit = text_copy(project->arena, experiment->landed_commit);
    if (!repo || (known && vcs_reaches(repo, REACH_HEAD, known))) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    Change change = {0};
    TRY(load_change(project, &scratch, experiment, &change, error));
    *commit = search(project, &change, REACH_HEAD);
    if (!*commit && known && vcs_reaches(repo, REACH_BRANCHES, known)) {
        *commit = known;
    } else if (!*commit) {
        *commit = search(project, &change, REACH_BRANCHES);
    }
    if (!*commit && known && !vcs_has_commit(repo, known)) {
        *commit = known;
    }
    /* It can be observed again, so a notebook that cannot be written is no failure. */
    if (experiment->closed_at && !text_equal(*commit, known)) {
        db_note_landing(project->notebook, experiment->id, *commit, IGNORED_ERROR);
    }
    return 0;
}
