#include "vcs/restoring.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"
#include "vcs/git_call.h"

int vcs_restore(Repo *repo, const Code *from, const Code *to, Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(patch);
    SCOPED_INDEX(place);
    GitCall diff = {WORDS("diff-tree", "-p", "--binary", from->snapshot, to->snapshot, "--"),
                    .output = &patch};
    TRY(repo_git(repo, diff, error));
    TRY(private_index_create(&scratch, &place, error));
    const char *file = path_join(&scratch, place.folder, "patch");
    TRY(file_write(file, buffer_text(&patch), patch.length, 0600, error));
    return repo_git(repo, (GitCall){WORDS("apply", "--whitespace=nowarn", file)}, error);
}

const char *vcs_restore_command(const Repo *repo, Arena *arena, const Code *from, const Code *to) {
    const char *top = words_quote(arena, vcs_work_tree(repo));
    return text_printf(arena,
                       "git -C %s diff-tree -p --binary %.12s %.12s | git -C %s apply "
                       "--whitespace=nowarn",
                       top, from->snapshot, to->snapshot, top);
}
