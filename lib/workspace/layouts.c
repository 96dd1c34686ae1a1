#include "workspace/layouts.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "workspace/contents.h"
#include "workspace/elf_section.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

/* A longer link may also want much memory, or every core. */
static const double light_link_ns = 1e9;

static bool is_shared_library(const char *path) {
    SCOPED_ARENA(scratch);
    SCOPED_ELF file = elf_open(&scratch, path);
    return file.header.e_type == ET_DYN && !elf_find(&file, ".interp");
}

/* A program that is only read is data, and one that the command writes is its result. */
static bool is_loaded_code(const TracedFile *file, const char *place) {
    return !(file->uses & USE_WRITTEN) && (file->uses & USE_READ) && contents_are_loadable(place) &&
           ((file->uses & USE_RUN) || is_shared_library(place));
}

static int find_products(Arena *arena, const Side *side, StringList *paths, Error *error) {
    const Copy *copy = side->copy;
    const Trace *trace = side->executing->commands;
    EACH (file, &trace->files) {
        const char *place = trace_locate(arena, &copy->view, file->path);
        if (!path_inside(copy->slot.tree, place) || !is_loaded_code(file, place)) {
            continue;
        }
        const KeptFile *kept = build_record_find(&copy->record, file->path);
        if (!kept || kept->is.version != listing_look("", place).version) {
            error_set(error, ERROR_USAGE, "a hook makes %s", file->path);
            return FAIL_HINT(error, "have --build make it");
        }
        if (kept_is_product(kept)) {
            LIST_ADD(arena, paths, file->path);
        }
    }
    return paths->count > 0
               ? 0
               : FAIL(error, ERROR_USAGE, "the command runs no native code that --build links");
}

static int require_watched_command(const Side *side, Error *error) {
    const Definition *definition = side->plan.definition;
    if (!definition_get(definition, SETTING_BUILD)) {
        error_set(error, ERROR_USAGE, "there is no --build");
        return FAIL_HINT(error, "give the command that links the program");
    }
    if (!side->copy) {
        return FAIL(error, ERROR_USAGE, "the code is not in git, so it has no private copy");
    }
    if (side->executing->gap || side->executing->commands->calls == 0) {
        return FAIL(error, ERROR_USAGE, "what the command runs was not seen, because %s",
                    side->executing->gap ? side->executing->gap : "there is no warm-up to watch");
    }
    if (side->placement.port ||
        (definition_get(definition, SETTING_SETUP) && side->executing->commands->connected)) {
        return FAIL(error, ERROR_USAGE, "a server keeps the layout that it was started with");
    }
    return 0;
}

static bool is_known(const SideLayouts *layouts, uint64_t version) {
    EACH (product, &layouts->products) {
        if (product->built.version == version) {
            return true;
        }
    }
    return false;
}

static int add_product(SideLayouts *layouts, Relinker relinker, const LinkList *links,
                       Error *error) {
    Arena *arena = relinker.arena;
    Copy *copy = layouts->side->copy;
    LaidOut product = {relinker, .as_built = path_join(arena, relinker.folder, "as-built"),
                       .built = listing_look(copy->slot.tree, relinker.path)};
    if (is_known(layouts, product.built.version)) {
        return 0;
    }
    TRY(relinker_open(&product.relinker, links, error));
    EACH (kept, &copy->record.files) {
        if (kept_is_product(*kept) && (*kept)->is.version == product.built.version) {
            LIST_ADD(arena, &product.names, *kept);
        }
    }
    if (link(path_join(arena, copy->slot.tree, relinker.path), product.as_built) < 0) {
        return FAIL_ERRNO(error, "cannot make a hard link to %s", relinker.path);
    }
    LIST_ADD(arena, &layouts->products, product);
    return 0;
}

int side_layouts_open(Workspace *workspace, Side *side, uint64_t seed, SideLayouts *layouts,
                      Error *error) {
    Arena *arena = workspace->arena;
    *layouts = (SideLayouts){side, .linked = 1};
    StringList paths = {0};
    TRY(require_watched_command(side, error));
    TRY(find_products(arena, side, &paths, error));
    const char *work = links_folder(arena, side->copy, "work");
    TRY(folder_remove(work, error));
    TRY(launcher_start(&layouts->launcher, error));
    LinkList links = links_load(arena, side->copy);
    Random random = {seed};
    for (size_t i = 0; i < paths.count; i++) {
        Relinker relinker = {arena,
                             side,
                             layouts->launcher,
                             workspace->executor.ticker,
                             paths.items[i],
                             text_printf(arena, "%s/%zu", work, i),
                             random_next(&random)};
        TRY(add_product(layouts, relinker, &links, error));
    }
    return 0;
}

static int put_in_place(const SideLayouts *layouts, const LaidOut *product, const char *file,
                        Error *error) {
    SCOPED_ARENA(scratch);
    const char *draft = path_join(&scratch, product->relinker.folder, "draft");
    EACH (kept, &product->names) {
        const char *place = path_join(&scratch, layouts->side->copy->slot.tree, (*kept)->path);
        unlink(draft);
        if (link(file, draft) < 0 || rename(draft, place) < 0) {
            return FAIL_ERRNO(error, "cannot replace %s", place);
        }
    }
    return 0;
}

/* With the date of the one that was built, so that a command such as `make bench` leaves it be. */
static int place_layout(const SideLayouts *layouts, LaidOut *product, int32_t layout,
                        Error *error) {
    SCOPED_ARENA(scratch);
    const char *file = product->as_built;
    if (layout != LAYOUT_AS_BUILT) {
        file = relinker_output(&scratch, &product->relinker, layout);
        struct timespec times[] = {product->built.modified, product->built.modified};
        if (chmod(file, product->built.mode & ALLPERMS) < 0 ||
            utimensat(AT_FDCWD, file, times, 0) < 0) {
            return FAIL_ERRNO(error, "cannot prepare %s", file);
        }
    }
    product->placed = listing_look("", file).version;
    return put_in_place(layouts, product, file, error);
}

/* As many as there are cores for, within the block. */
static int32_t links_at_once(const SideLayouts *layouts, int32_t first) {
    cpu_set_t cpus;
    int32_t count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
    EACH (product, &layouts->products) {
        count = product->relinker.link_ns < light_link_ns ? count : 1;
    }
    int32_t left = LAYOUTS_IN_BLOCK - (first - 1) % LAYOUTS_IN_BLOCK;
    return count < left ? count : left;
}

int side_layouts_use(SideLayouts *layouts, int32_t layout, Error *error) {
    int32_t count = layout > layouts->linked ? links_at_once(layouts, layout) : 0;
    EACH (product, &layouts->products) {
        if (count > 0) {
            TRY(relinker_link(&product->relinker, layout, count, error));
        }
    }
    layouts->linked += count;
    EACH (product, &layouts->products) {
        TRY(place_layout(layouts, product, layout, error));
    }
    return 0;
}

int side_layouts_check(const SideLayouts *layouts, Error *error) {
    EACH (product, &layouts->products) {
        const char *path = product->relinker.path;
        if (listing_look(layouts->side->copy->slot.tree, path).version != product->placed) {
            return FAIL(error, ERROR_COMMAND, "the command or a hook makes %s anew", path);
        }
    }
    return 0;
}

void side_layouts_close(SideLayouts *layouts) {
    SCOPED_ARENA(scratch);
    if (!layouts->launcher) {
        return;
    }
    launcher_stop(&layouts->launcher);
    Copy *copy = layouts->side->copy;
    EACH (product, &layouts->products) {
        place_layout(layouts, product, LAYOUT_AS_BUILT, IGNORED_ERROR);
    }
    folder_remove(links_folder(&scratch, copy, "work"), IGNORED_ERROR);
    /* Moving a file changes its stamp, which would cost the next session a full build. */
    EACH (product, &layouts->products) {
        EACH (kept, &product->names) {
            ListedFile now = listing_look(copy->slot.tree, (*kept)->path);
            if (now.version == product->built.version &&
                (*kept)->is.stamp == product->built.stamp) {
                (*kept)->is.stamp = now.stamp;
            }
        }
    }
    copy_save(copy);
}
