#include "workspace/installed.h"

#include "base/path.h"
#include "workspace/contents.h"

#include <fnmatch.h>
#include <string.h>

enum {
    FEWEST_TELLING_BYTES = 8 /* shorter files are alike by chance */
};

/* One side's version of a file that differs. */
typedef struct {
    const char *path;
    const char *place;
    double bytes;
    bool is_program; /* that the build made */
} ChangedFile;

typedef LIST(ChangedFile) ChangedFiles;

static void add_version(Arena *arena, ChangedFiles *files, const Side *side, const char *path,
                        bool is_program) {
    ListedFile file = listing_look(side->copy->slot.tree, path);
    if (S_ISREG(file.mode) && !(trace_uses(&side->executing->trace, path) & USE_READ)) {
        const char *place = text_printf(arena, "%s/%s", side->copy->slot.tree, path);
        LIST_ADD(arena, files, (ChangedFile){path, place, file.bytes, is_program});
    }
}

/* Those that the command does not read where they belong. */
static ChangedFiles list_unread_changes(Arena *arena, const SidePair *pair) {
    ChangedFiles files = {0};
    for (size_t i = 0; i < COUNT_OF(pair->sides) && pair->differing.count > 0; i++) {
        const Side *side = pair->sides[i];
        EACH (path, &pair->differing) {
            add_version(arena, &files, side, *path, false);
        }
        EACH (kept, &side->copy->record.files) {
            const char *path = (*kept)->path;
            if (((*kept)->is.marks & KEPT_LEFTOVER) &&
                !extras_is_installed(side->copy->extras, path) &&
                contents_are_loadable(path_join(arena, side->copy->slot.tree, path))) {
                add_version(arena, &files, side, path, true);
            }
        }
    }
    return files;
}

static bool is_systems(const char *path) {
    return path_inside("/usr/bin", path) || path_inside("/usr/lib", path) ||
           path_inside("/bin", path) || path_inside("/lib", path);
}

/* By its bytes. One that was installed from still other code is known only by its name. */
static bool is_copy_of(const ChangedFile *changed, const ListedFile *file) {
    bool has_its_name = text_equal(path_name(file->path), path_name(changed->path));
    const char *packages = strstr(file->path, "-packages/");
    const char *module = packages ? strchr(packages, '/') : NULL;
    if (has_its_name && ((changed->is_program && !is_systems(file->path)) ||
                         (module && (text_ends_with(changed->path, module) ||
                                     text_equal(changed->path, module + 1))))) {
        return true;
    }
    return file->bytes == changed->bytes && file->bytes > 0 &&
           (has_its_name || file->bytes >= FEWEST_TELLING_BYTES) &&
           contents_digest(file->path) == contents_digest(changed->place);
}

/* The snapshot's, or made by the side's own build or command. */
static bool is_own(const Side *side, const TracedFile *file) {
    const KeptFile *kept = build_record_find(&side->copy->record, file->path);
    return (file->uses & USE_WRITTEN) ||
           (kept &&
            ((kept->is.marks & (KEPT_TRACKED | KEPT_PRODUCT)) || (kept->is.uses & USE_WRITTEN)));
}

static void check_copies(Arena *arena, const SidePair *pair, WarningList *warnings) {
    const Side *side = pair->sides[1];
    const View *view = &side->copy->view;
    ChangedFiles changes = list_unread_changes(arena, pair);
    StringList inputs = side_inputs_inside(arena, side);
    for (size_t i = 0; changes.count > 0 && i < side->executing->trace.files.count; i++) {
        const TracedFile *traced = &side->executing->trace.files.items[i];
        if (!(traced->uses & USE_READ) || is_own(side, traced)) {
            continue;
        }
        ListedFile file = listing_look("", trace_locate(arena, view, traced->path));
        const char *below = path_inside(view->root, file.path);
        bool is_input = below && strings_contain(&inputs, below);
        for (size_t k = 0; S_ISREG(file.mode) && !is_input && k < changes.count; k++) {
            if (is_copy_of(&changes.items[k], &file)) {
                warnings_add(arena, warnings, "installed-copy",
                             "every side loads %s, an installed copy of %s, in place of its own; "
                             "have the command use the one in the repository",
                             traced->path, changes.items[k].path);
                return;
            }
        }
    }
}

typedef struct {
    const char *folder; /* a part of the path of every installed file */
    const char *const *manifests;
} PackageKind;

/* The first installed file of this kind that the side read, unless its build installed some. */
static const char *find_shared(const Side *side, const PackageKind *kind, bool *installs) {
    const char *found = NULL;
    EACH (each, &side->copy->record.files) {
        const KeptFile *kept = *each;
        if (strstr(kept->path, kind->folder) && !strstr(kept->path, "__pycache__") &&
            !strstr(kept->path, "/.cache/")) {
            *installs |= kept_is_product(kept);
            found = !found && (kept->is.uses & USE_READ) ? kept->path : found;
        }
    }
    EACH (file, &side->executing->trace.files) {
        if (strstr(file->path, kind->folder) && (file->uses & USE_READ)) {
            return file->path;
        }
    }
    return found;
}

static const char *find_manifest(const SidePair *pair, const PackageKind *kind) {
    EACH (path, &pair->differing) {
        for (const char *const *pattern = kind->manifests; *pattern; pattern++) {
            if (fnmatch(*pattern, path_name(*path), 0) == 0) {
                return *path;
            }
        }
    }
    return NULL;
}

/* Cargo, Go and their like fetch by the lock file as they build, so each side has its own. */
static void check_dependencies(Arena *arena, const SidePair *pair, WarningList *warnings) {
    const PackageKind kinds[] = {
        {"node_modules/", WORDS("package.json", "package-lock.json", "npm-shrinkwrap.json",
                                "yarn.lock", "pnpm-lock.yaml", "bun.lock*")},
        {"-packages/", WORDS("requirements*.txt", "pyproject.toml", "poetry.lock", "uv.lock",
                             "pdm.lock", "Pipfile*", "environment.yml")},
        {"/gems/", WORDS("Gemfile", "Gemfile.lock")},
        {"vendor/composer/", WORDS("composer.json", "composer.lock")},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *manifest = find_manifest(pair, &kinds[i]);
        const char *shared = NULL;
        bool installs = false;
        for (size_t k = 0; manifest && k < COUNT_OF(pair->sides); k++) {
            const char *found = find_shared(pair->sides[k], &kinds[i], &installs);
            shared = found ? found : shared;
        }
        if (shared && !installs) {
            int length =
                (int)(strstr(shared, kinds[i].folder) - shared) + (int)strlen(kinds[i].folder);
            warnings_add(arena, warnings, "shared-dependencies",
                         "%s differs, but every side uses the packages in %.*s; have --build "
                         "install them inside the repository",
                         manifest, length - 1, shared);
        }
    }
}

void installed_check(Arena *arena, const SidePair *pair, WarningList *warnings) {
    check_copies(arena, pair, warnings);
    check_dependencies(arena, pair, warnings);
}
