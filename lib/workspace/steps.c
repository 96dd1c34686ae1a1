#include "workspace/steps.h"

#include "base/text.h"
#include "workspace/listing.h"

#include <stdlib.h>

/* A process with all that it started. */
typedef struct {
    uint32_t own; /* 0 when it read nothing of the snapshot */
    StepNumbers steps;
    bool wrote;
} Family;

static int ascending(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void make_set(StepNumbers *steps) {
    if (steps->count == 0) {
        return;
    }
    qsort(steps->items, steps->count, sizeof *steps->items, ascending);
    size_t kept = 1;
    for (size_t i = 1; i < steps->count; i++) {
        if (steps->items[i] != steps->items[kept - 1]) {
            steps->items[kept++] = steps->items[i];
        }
    }
    steps->count = kept;
}

static bool holds_all(const StepNumbers *set, const StepNumbers *wanted) {
    EACH (step, wanted) {
        if (set->count == 0 || !bsearch(step, set->items, set->count, sizeof *step, ascending)) {
            return false;
        }
    }
    return true;
}

/* NULL for a reading that no step depends on. git reads whatever has a new date, and CMake
 * tells make one build late which headers were included. */
static const KeptFile *file_of(const BuildRecord *record, const Trace *trace,
                               const TracedRead *read) {
    const KeptFile *kept = build_record_find(record, trace->files.items[read->file].path);
    if (!kept || (kept->is.marks & KEPT_FOLDER) || (kept->is.uses & USE_APPENDED) ||
        text_ends_with(kept->path, "/compiler_depend.make") ||
        text_equal(trace->processes.items[read->process].program, "git")) {
        return NULL;
    }
    return (kept->is.marks & KEPT_TRACKED) || read->after_write ? kept : NULL;
}

static Family *gather_families(Arena *arena, const BuildRecord *record, const Trace *trace) {
    Family *families = NEW_ARRAY(arena, Family, trace->processes.count + 1);
    EACH (read, &trace->reads) {
        const KeptFile *kept = file_of(record, trace, read);
        Family *family = &families[read->process];
        if (kept && (kept->is.marks & KEPT_TRACKED) && !family->own) {
            family->own = (uint32_t)stamp_of_text(kept->path);
            LIST_ADD(arena, &family->steps, family->own);
        }
    }
    for (size_t i = trace->processes.count; i-- > 0;) {
        size_t parent = trace->processes.items[i].parent;
        families[i].wrote |= trace->processes.items[i].wrote;
        make_set(&families[i].steps);
        if (parent != i) {
            families[parent].wrote |= families[i].wrote;
            LIST_ADD_ALL(arena, &families[parent].steps, &families[i].steps);
        }
    }
    return families;
}

/* A reader that wrote no file told its parent, as in $(shell cat flags). */
static size_t user_of(const Trace *trace, const Family *families, size_t process) {
    while (!families[process].wrote && trace->processes.items[process].parent != process) {
        process = trace->processes.items[process].parent;
    }
    return process;
}

/* For each file of the trace. */
static StepNumbers *find_steps(Arena *arena, const BuildRecord *record, const Trace *trace) {
    const Family *families = gather_families(arena, record, trace);
    StepNumbers *steps = NEW_ARRAY(arena, StepNumbers, trace->files.count + 1);
    size_t *last_users = NEW_ARRAY(arena, size_t, trace->files.count + 1);
    EACH (read, &trace->reads) {
        size_t user = user_of(trace, families, read->process);
        if (!file_of(record, trace, read) || last_users[read->file] == user + 1) {
            continue;
        }
        last_users[read->file] = user + 1;
        LIST_ADD_ALL(arena, &steps[read->file], &families[user].steps);
        if (!families[read->process].own) {
            LIST_ADD(arena, &steps[read->file],
                     (uint32_t)stamp_of_text(trace->processes.items[read->process].program));
        }
    }
    return steps;
}

static size_t reads_before_first_edit(const BuildRecord *record, const Trace *trace) {
    for (size_t i = 0; i < trace->reads.count; i++) {
        const KeptFile *kept = file_of(record, trace, &trace->reads.items[i]);
        if (kept && (kept->is.marks & KEPT_TRACKED) && (kept->is.marks & KEPT_UNBUILT)) {
            return i;
        }
    }
    return trace->reads.count;
}

const char *steps_learn(BuildRecord *record, const Trace *trace) {
    SCOPED_ARENA(scratch);
    StepNumbers *found = find_steps(&scratch, record, trace);
    const char *neglected = NULL;
    size_t first_edit = reads_before_first_edit(record, trace);
    EACH (each, &record->files) {
        KeptFile *kept = *each;
        size_t index = trace->files.count;
        map_find(&trace->index, kept->path, &index);
        StepNumbers *steps = &found[index];
        make_set(steps);
        /* What a configure step finished before any edit was read holds none of them. */
        size_t finished = index < trace->files.count ? trace->files.items[index].finished_after : 0;
        if ((kept->is.marks & KEPT_UNBUILT) && (finished == 0 || finished > first_edit)) {
            neglected = holds_all(steps, &kept->steps) ? neglected : kept->path;
            kept->steps = (StepNumbers){0};
        }
        LIST_ADD_ALL(record->arena, &kept->steps, steps);
        make_set(&kept->steps);
    }
    return neglected;
}
