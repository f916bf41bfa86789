// Writing a MagicaVoxel file. A model is at most 256 long, so a larger shape is a scene of tiles.
#include "shape/formats/formats.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "shape/formats/bytes.h"
#include "shape/shape.h"
#include <stdlib.h>
#include <string.h>

enum { TILE = 256, VERSION = 150, COLOUR = 1 };
#define NONE UINT32_MAX

#define PUT_WORDS(stream, ...)                                                                     \
    put_words(stream, (uint32_t[]){__VA_ARGS__}, BK_LENGTH(((uint32_t[]){__VA_ARGS__})))

static void put_words(FILE *stream, const uint32_t *words, int count) {
    for (int i = 0; i < count; i++) {
        bk_bytes_put_u32(stream, words[i]);
    }
}

static void begin_chunk(FILE *stream, const char *name, uint32_t size) {
    fputs(name, stream);
    PUT_WORDS(stream, size, 0);
}

static int compare_tiles(const void *a, const void *b) {
    int order = 0;
    for (int axis = 0; axis < 3 && !order; axis++) {
        order = ((const bk_point *)a)->at[axis] / TILE - ((const bk_point *)b)->at[axis] / TILE;
    }
    return order;
}

static int tile_length(const bk_point *points, int count) {
    int length = 1;
    while (length < count && compare_tiles(points, points + length) == 0) {
        length++;
    }
    return length;
}

static void put_model(FILE *stream, const int32_t grid[3], const bk_point *points, int count) {
    begin_chunk(stream, "SIZE", 12);
    PUT_WORDS(stream, bk_min(grid[0], TILE), bk_min(grid[1], TILE), bk_min(grid[2], TILE));
    begin_chunk(stream, "XYZI", 4 + 4 * count);
    PUT_WORDS(stream, count);
    for (int i = 0; i < count; i++) {
        const int32_t *at = points[i].at;
        PUT_WORDS(stream, at[0] % TILE | at[1] % TILE << 8 | at[2] % TILE << 16 | COLOUR << 24);
    }
}

// Node 0 is the root and node 1 its group; each tile has a transform and then a shape.
static void put_root(FILE *stream, int tiles) {
    begin_chunk(stream, "nTRN", 28);
    PUT_WORDS(stream, 0, 0, 1, NONE, NONE, 1, 0);
    begin_chunk(stream, "nGRP", 12 + 4 * tiles);
    PUT_WORDS(stream, 1, 0, tiles);
    for (int tile = 0; tile < tiles; tile++) {
        PUT_WORDS(stream, 2 + 2 * tile);
    }
}

static void put_placement(FILE *stream, const int32_t grid[3], bk_point inside, int tile) {
    int32_t *at = inside.at;
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = at[axis] / TILE * TILE + bk_min(grid[axis], TILE) / 2;
    }
    char shift[48];
    int length = snprintf(shift, sizeof shift, "%d %d %d", at[0], at[1], at[2]);
    begin_chunk(stream, "nTRN", 38 + length);
    PUT_WORDS(stream, 2 + 2 * tile, 0, 3 + 2 * tile, NONE, 0, 1, 1, 2);
    fputs("_t", stream);
    PUT_WORDS(stream, length);
    fputs(shift, stream);
    begin_chunk(stream, "nSHP", 20);
    PUT_WORDS(stream, 3 + 2 * tile, 0, 1, tile, 0);
}

static void put_chunks(FILE *stream, const bk_shape *shape, const bk_point *points) {
    int tiles = 0;
    for (int first = 0, length; first < shape->count; first += length, tiles++) {
        length = tile_length(points + first, shape->count - first);
        put_model(stream, shape->grid, points + first, length);
    }
    if (tiles > 1) {
        put_root(stream, tiles);
        for (int first = 0, tile = 0; tile < tiles; tile++) {
            put_placement(stream, shape->grid, points[first], tile);
            first += tile_length(points + first, shape->count - first);
        }
    }
}

bk_status bk_vox_write(const bk_shape *shape, FILE *stream, bk_error *error) {
    // The header gives the length of what follows, and `stream` may be a pipe.
    char *chunks = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&chunks, &size);
    bk_point *points = malloc((size_t)shape->count * sizeof *points);
    if (memory && points) {
        memcpy(points, shape->points, (size_t)shape->count * sizeof *points);
        qsort(points, (size_t)shape->count, sizeof *points, compare_tiles);
        put_chunks(memory, shape, points);
    }
    bool good = memory && points && !ferror(memory);
    good = memory && fclose(memory) == 0 && good;
    if (good) {
        fputs("VOX ", stream);
        PUT_WORDS(stream, VERSION);
        fputs("MAIN", stream);
        PUT_WORDS(stream, 0, (uint32_t)size);
        fwrite(chunks, 1, size, stream);
    }
    free(points);
    free(chunks);
    return good ? BK_OK : BK_FAIL_MEMORY(error);
}
