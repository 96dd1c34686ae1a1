#include "workspace/sharing.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "workspace/file_kinds.h"
#include "workspace/placement.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

/* Data beyond these, for one copy in all, is linked instead. */
static const double most_copied_bytes = 64 << 20;
static const size_t most_copied_files = 2000;

static bool is_present(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

static int link_into(Arena *arena, const char *from, const char *to, Error *error) {
    TRY(folder_create(path_parent(arena, to), error));
    return symlink(from, to) < 0 ? FAIL_ERRNO(error, "cannot link %s", to) : 0;
}

int sharing_link_dependencies(Arena *arena, Sharing *sharing, const char *copy, Error *error) {
    const char *build = definition_get(sharing->plan->definition, SETTING_BUILD);
    StringList words = words_mentioned(arena, build ? build : "");
    /* A build that installs would write through the link; it gets to make a folder of its own. */
    bool installs = strings_contain(&words, "venv") || strings_contain(&words, "ci") ||
                    (strings_contain(&words, "install") && !strings_contain(&words, "make"));
    EACH (entry, &sharing->outside) {
        const char *from = path_join(arena, sharing->plan->root, *entry);
        const char *to = path_join(arena, copy, *entry);
        if (!installs && folder_holds_dependencies(from) && !is_present(to)) {
            TRY(link_into(arena, from, to, error));
        }
    }
    return 0;
}

/* Packages lie at most this deep, as in lib/python3/site-packages/NAME-1.0.dist-info. */
static WalkStep list_package(void *context, const WalkEntry *entry, Error *error) {
    (void)error;
    SCOPED_ARENA(scratch);
    Hash *listing = context;
    if (text_equal(path_name(entry->path), "__pycache__") ||
        text_equal(entry->relative, ".cache")) {
        return WALK_SKIP;
    }
    hash_add_field(listing, entry->relative);
    if (S_ISREG(entry->status.st_mode)) {
        hash_add(listing, &entry->status.st_mtim, sizeof entry->status.st_mtim);
    }
    size_t depth = text_split(&scratch, entry->relative, '/').count;
    return depth < (text_starts_with(entry->relative, "lib") ? 4U : 2U) ? WALK_ON : WALK_SKIP;
}

const char *sharing_dependencies_stamp(Arena *arena, const char *folder) {
    Hash listing = hash_start();
    Error ignored;
    hash_add_field(&listing, folder);
    folder_walk(folder, list_package, &listing, &ignored);
    return text_copy(arena, hash_digest(&listing).hex);
}

typedef struct {
    size_t files;
    double bytes;
    bool has_code;
} Survey;

static WalkStep survey_entry(void *context, const WalkEntry *entry, Error *error) {
    (void)error;
    Survey *survey = context;
    survey->files++;
    survey->bytes += S_ISREG(entry->status.st_mode) ? (double)entry->status.st_size : 0;
    survey->has_code = !S_ISDIR(entry->status.st_mode) && file_is_code(entry->path);
    return survey->has_code || survey->files > 10 * most_copied_files ? WALK_STOP : WALK_ON;
}

static int copy_entry(const char *from, const struct stat *status, const char *to, Error *error) {
    SCOPED_ARENA(scratch);
    if (S_ISDIR(status->st_mode)) {
        return folder_create(to, error);
    }
    if (!S_ISREG(status->st_mode) || access(from, R_OK) < 0) {
        return link_into(&scratch, from, to, error);
    }
    TRY(folder_create(path_parent(&scratch, to), error));
    return file_copy(from, to, status->st_mode & 0777, error);
}

typedef struct {
    const Sharing *sharing;
    const char *to;
} Copying;

static WalkStep copy_unless_result(void *context, const WalkEntry *entry, Error *error) {
    SCOPED_ARENA(scratch);
    const Copying *copying = context;
    double written_at = file_modified_at(entry->path);
    EACH (span, &copying->sharing->busy_times) {
        if (!S_ISDIR(entry->status.st_mode) && span->from <= written_at && written_at <= span->to) {
            return WALK_ON;
        }
    }
    const char *to = path_join(&scratch, copying->to, entry->relative);
    return copy_entry(entry->path, &entry->status, to, error) < 0 ? WALK_FAILED : WALK_ON;
}

static bool holds_named_interpreter(const StringList *named, const char *entry) {
    EACH (path, named) {
        if (path_inside(entry, *path) && file_is_interpreter(*path)) {
            return true;
        }
    }
    return false;
}

/* A link to something outside the user's tree holds none of their code. */
static bool leads_outside(Arena *arena, const Plan *plan, const char *path) {
    const char *real = path_real(arena, path);
    return real && !path_inside(plan->root, real);
}

static int share_data(Arena *arena, Sharing *sharing, const char *from, const char *to,
                      Survey *copied, Error *error) {
    WalkEntry top = {.path = from, .relative = "."};
    Survey survey = {0};
    Error ignored;
    if (lstat(from, &top.status) < 0 || survey_entry(&survey, &top, &ignored) == WALK_STOP) {
        return 0;
    }
    bool is_folder = S_ISDIR(top.status.st_mode);
    if (is_folder && (folder_walk(from, survey_entry, &survey, &ignored) < 0 || survey.has_code)) {
        return 0;
    }
    LIST_ADD(arena, &sharing->shared, from);
    if (copied->bytes + survey.bytes > most_copied_bytes ||
        copied->files + survey.files > most_copied_files) {
        return link_into(arena, from, to, error);
    }
    copied->bytes += survey.bytes;
    copied->files += survey.files;
    Copying copying = {sharing, to};
    TRY(copy_unless_result(&copying, &top, error));
    return is_folder ? folder_walk(from, copy_unless_result, &copying, error) : 0;
}

/* A command may name its input without {input}; that must be the same file on both sides too. */
static int link_inputs(Arena *arena, Sharing *sharing, const char *copy, Error *error) {
    const Plan *plan = sharing->plan;
    EACH (input, &plan->inputs) {
        const char *from = path_join(arena, plan->folder, input->path);
        const char *below = path_inside(plan->root, from);
        if (!below || path_inside(from, plan->folder)) {
            continue;
        }
        LIST_ADD(arena, &sharing->shared, from);
        const char *to = path_join(arena, copy, below);
        const char *parent = path_real(arena, path_parent(arena, to));
        bool through_link = parent && !path_inside(copy, parent);
        if (!through_link && !(is_present(to) && plan_uses(plan->definition, "input"))) {
            TRY(folder_remove(to, error));
            TRY(link_into(arena, from, to, error));
        }
    }
    return 0;
}

/* git records no empty folder, yet commands write into them. One that cannot be made is not missed
 * until a command fails. */
static void make_output_folders(Arena *arena, const Sharing *sharing, const char *copy) {
    const Plan *plan = sharing->plan;
    const char *here = path_inside(plan->root, plan->folder);
    Error ignored;
    EACH (product, &sharing->products) {
        folder_create(path_parent(arena, path_join(arena, copy, *product)), &ignored);
    }
    StringList names = {0};
    if (here && folder_list(arena, plan->folder, &names, &ignored) == 0) {
        folder_create(path_join(arena, copy, here), &ignored);
    }
    EACH (name, &names) {
        StringList inside;
        if (folder_list(arena, path_join(arena, plan->folder, *name), &inside, &ignored) == 0 &&
            inside.count == 0) {
            folder_create(path_join(arena, copy, path_join(arena, here ? here : ".", *name)),
                          &ignored);
        }
    }
}

int sharing_complete(Arena *arena, Sharing *sharing, const char *copy, Error *error) {
    const Plan *plan = sharing->plan;
    StringList named = placement_named_paths(arena, plan);
    Survey copied = {0};
    EACH (entry, &sharing->outside) {
        const char *from = path_join(arena, plan->root, *entry);
        const char *to = path_join(arena, copy, *entry);
        /* Data is given a place only where this state of the code can use one. */
        const char *parent = path_real(arena, path_parent(arena, to));
        if ((parent && (!path_inside(copy, parent) || !file_is_folder(parent))) ||
            path_inside(from, copy)) {
            continue;
        }
        if (folder_holds_dependencies(from) || holds_named_interpreter(&named, *entry) ||
            leads_outside(arena, plan, from)) {
            LIST_ADD(arena, &sharing->shared, from);
            if (!is_present(to)) {
                TRY(link_into(arena, from, to, error));
            }
        } else if (!is_present(to)) {
            TRY(share_data(arena, sharing, from, to, &copied, error));
        }
    }
    make_output_folders(arena, sharing, copy);
    return link_inputs(arena, sharing, copy, error);
}

const char *sharing_missing_code(Arena *arena, const Plan *plan, const char *copy) {
    StringList named = placement_named_paths(arena, plan);
    EACH (path, &named) {
        if (file_is_code(path_join(arena, plan->root, *path)) &&
            !file_exists(path_join(arena, copy, *path))) {
            return *path;
        }
    }
    return NULL;
}

bool sharing_covers(const Sharing *sharing, const char *path) {
    EACH (shared, &sharing->shared) {
        if (path_inside(*shared, path)) {
            return true;
        }
    }
    return false;
}

static bool in_dependencies(Arena *arena, const char *root, const char *path) {
    for (; path_inside(root, path) && !text_equal(root, path); path = path_parent(arena, path)) {
        if (folder_holds_dependencies(path)) {
            return true;
        }
    }
    return false;
}

static bool mentions_own_code(Arena *arena, const char *root, const char *text) {
    for (const char *at = text; at && (at = strstr(at, root)); at++) {
        const char *path = text_copy_part(arena, at, strcspn(at, "\r\n'\""));
        if (path_inside(root, path) && !in_dependencies(arena, root, path)) {
            return true;
        }
    }
    return false;
}

/* pip, uv, poetry and setuptools all record an editable install in one of these files. */
static const char *editable_install(Arena *arena, const char *root, const char *prefix) {
    static const char *const records[] = {"*.pth", "*.egg-link", "__editable__*.py"};
    SCOPED_BUFFER(escaped);
    for (const char *at = prefix; *at; at++) {
        buffer_printf(&escaped, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    }
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(records) && !found; i++) {
        glob_t matches = {0};
        glob(text_printf(arena, "%s/lib/*/*-packages/%s", buffer_text(&escaped), records[i]), 0,
             NULL, &matches);
        for (size_t k = 0; k < matches.gl_pathc && !found; k++) {
            if (mentions_own_code(arena, root, file_read_text(arena, matches.gl_pathv[k]))) {
                found = text_copy(arena, matches.gl_pathv[k]);
            }
        }
        globfree(&matches);
    }
    return found;
}

const char *sharing_way_back(Arena *arena, const Plan *plan) {
    const char *build = definition_get(plan->definition, SETTING_BUILD);
    if (build && strstr(build, "install") && (strstr(build, "pip") || strstr(build, "setup.py")) &&
        !strstr(build, "venv ") && !strstr(build, "--target") && !strstr(build, "--prefix")) {
        return "the build installs into one Python environment, so both sides would run the code "
               "that was built last";
    }
    const char *program = placement_executable(arena, &(Placement){.plan = plan});
    const char *prefix = program ? path_join(arena, program, "../..") : NULL;
    const char *record =
        prefix && (folder_holds_dependencies(prefix) || file_is_interpreter(program))
            ? editable_install(arena, plan->root, prefix)
            : NULL;
    return record ? text_printf(arena,
                                "an editable install (%s) leads back into the work tree, so both "
                                "sides would run its code",
                                path_name(record))
                  : NULL;
}
