#include "notebook/remotes.h"

#include "db/sharing.h"
#include "vcs/keeping.h"

int sharing_start(Project *project, const char *named, bool to_push, Sharing *sharing,
                  Error *error) {
    Repo *repo = project->repo;
    if (!repo) {
        error_set(error, ERROR_USAGE, "this is not a git repository, so it has no remote");
        return FAIL_HINT(error, "`benchbook export` and `import` carry a notebook as a file");
    }
    *sharing = (Sharing){project, .has_code = !vcs_is_shallow(repo)};
    Remote *remote = &sharing->remote;
    TRY(remote_choose(repo, project->arena, project->folder, named, to_push, remote, error));
    TRY(remote_look(remote, error));
    vcs_fold_snapshots(repo, NULL);
    TRY(remote_fetch(remote, sharing->has_code, error));
    /* A new address does not make it another remote, and one that was emptied is a stranger. */
    KnownRemoteList known;
    TRY(db_list_remotes(project->notebook, project->arena, &known, error));
    for (size_t i = 0; i < known.count && !sharing->known_id; i++) {
        if (vcs_leads_to(repo, remote->tips[CHAIN_RECORDS], known.items[i].tip)) {
            sharing->known_id = known.items[i].id;
        }
    }
    return 0;
}

int sharing_find(const Sharing *sharing, const char *type, const char *item, const char **state,
                 Error *error) {
    Project *project = sharing->project;
    return db_find_shared(project->notebook, project->arena, sharing->known_id, type, item, state,
                          error);
}
