/* On disk: the state, the programs, and the files. Structs are written as they are, since the
 * slot's key names the version that reads them. */
#include "workspace/build_record.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum {
    MOST_RECORD_BYTES = 1 << 30
};

KeptFile *build_record_find(const BuildRecord *record, const char *path) {
    size_t index = 0;
    return record->files.items && map_find(&record->index, path, &index)
               ? record->files.items[index]
               : NULL;
}

bool kept_is_product(const KeptFile *kept) {
    return kept && (kept->is.marks & (KEPT_PRODUCT | KEPT_FOLDER)) == KEPT_PRODUCT;
}

KeptFile *build_record_file(BuildRecord *record, const char *path) {
    KeptFile *file = build_record_find(record, path);
    if (!file) {
        file = NEW(record->arena, KeptFile);
        file->path = text_copy(record->arena, path);
        map_put(record->arena, &record->index, path, record->files.count);
        LIST_ADD(record->arena, &record->files, file);
    }
    return file;
}

typedef struct {
    const char *at;
    const char *end; /* which holds a NUL */
    bool is_cut_short;
} RecordCursor;

static void take(RecordCursor *cursor, void *into, size_t size) {
    cursor->is_cut_short |= size > (size_t)(cursor->end - cursor->at);
    if (!cursor->is_cut_short) {
        memcpy(into, cursor->at, size);
        cursor->at += size;
    }
}

/* NULL for the empty text that ends a list. */
static const char *take_text(RecordCursor *cursor) {
    const char *text = cursor->at;
    cursor->is_cut_short |= text + strlen(text) == cursor->end;
    if (cursor->is_cut_short) {
        return NULL;
    }
    cursor->at += strlen(text) + 1;
    return *text ? text : NULL;
}

BuildRecord build_record_read(Arena *arena, const char *folder) {
    BuildRecord record = {arena};
    SCOPED_BUFFER(bytes);
    file_read(path_join(arena, folder, "record"), MOST_RECORD_BYTES, &bytes, IGNORED_ERROR);
    RecordCursor cursor = {buffer_text(&bytes), buffer_text(&bytes) + bytes.length};
    take(&cursor, &record.state, sizeof record.state);
    for (const char *program = NULL; (program = take_text(&cursor));) {
        LIST_ADD(arena, &record.programs, text_copy(arena, program));
    }
    for (const char *path = NULL; (path = take_text(&cursor));) {
        KeptFile *file = build_record_file(&record, path);
        uint32_t count = 0;
        take(&cursor, &file->is, sizeof file->is);
        take(&cursor, &count, sizeof count);
        for (uint32_t step = 0; count > 0 && !cursor.is_cut_short; count--) {
            take(&cursor, &step, sizeof step);
            LIST_ADD(arena, &file->steps, step);
        }
    }
    return cursor.is_cut_short || cursor.at != cursor.end ? (BuildRecord){arena} : record;
}

void build_record_write(const BuildRecord *record, const char *folder) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(bytes);
    buffer_add(&bytes, &record->state, sizeof record->state);
    EACH (program, &record->programs) {
        buffer_add_record(&bytes, *program);
    }
    buffer_add_record(&bytes, "");
    EACH (each, &record->files) {
        const KeptFile *file = *each;
        uint32_t count = (uint32_t)file->steps.count;
        if (!file->is.source && !file->is.stamp && !file->is.uses) {
            continue;
        }
        buffer_add_record(&bytes, file->path);
        buffer_add(&bytes, &file->is, sizeof file->is);
        buffer_add(&bytes, &count, sizeof count);
        EACH (step, &file->steps) {
            buffer_add(&bytes, step, sizeof *step);
        }
    }
    buffer_add_record(&bytes, "");
    file_write(path_join(&scratch, folder, "record"), bytes.data, bytes.length, 0600,
               IGNORED_ERROR);
}
