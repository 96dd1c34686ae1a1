#include "notebook/export_pieces.h"

#include "base/file.h"
#include "base/random.h"

enum {
    FULL_PIECE_BYTES = 8 << 20
};

static int start_piece(ExportPieces *pieces, Error *error) {
    Arena *arena = pieces->arena;
    if (!pieces->folder) {
        TRY(folder_create_temporary(arena, &pieces->folder, error));
        pieces->stem = random_uid(arena);
    }
    const char *path = text_printf(arena, "%s/%.12s-%04zu.jsonl", pieces->folder, pieces->stem,
                                   pieces->paths.count + 1);
    FILE *out = fopen(path, "we");
    if (!out) {
        return FAIL_ERRNO(error, "cannot write %s", path);
    }
    LIST_ADD(arena, &pieces->paths, path);
    pieces->sink = export_writer_start(&pieces->writer, NULL, out);
    return 0;
}

int export_pieces_add(ExportPieces *pieces, const Record *record, Error *error) {
    if (pieces->writer.out && ftell(pieces->writer.out) >= FULL_PIECE_BYTES) {
        TRY(export_pieces_finish(pieces, error));
    }
    if (!pieces->writer.out) {
        TRY(start_piece(pieces, error));
    }
    return pieces->sink.take(pieces->sink.context, record, error);
}

int export_pieces_finish(ExportPieces *pieces, Error *error) {
    if (pieces->writer.out) {
        TRY(export_writer_finish(&pieces->writer, error));
        stream_close(&pieces->writer.out);
    }
    pieces->writer.out = NULL;
    return 0;
}

void export_pieces_remove(ExportPieces *pieces) {
    stream_close(&pieces->writer.out);
    if (pieces->folder) {
        folder_remove(pieces->folder, IGNORED_ERROR);
    }
}
