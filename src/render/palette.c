#include "render/palette.h"

#include "base/numbers.h"
#include "os/fail.h"
#include "os/text.h"
#include <bricks/generate.h>
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { RED = 0xe02828, GREY = 0x9a9a9a, BARE = 0xe6b478 };

typedef struct {
    uint32_t colour;
    char letter;
    char name[BK_MAX_CLASS_NAME + 1];
} entry;

struct bk_palette {
    int count;
    entry entries[]; // by guess + BK_GUESS_OFFSET
};

// Green, blue, purple, yellow, white, pink and cyan.
static const uint32_t paper_colours[BK_PAPER_CLASSES] = {0x3fb950, 0x2a6cf0, 0x9550d8, 0xf5d327,
                                                         0xf6f6f6, 0xfa8cc4, 0x2fd5e0};
static const uint32_t handsome_colours[] = {0xf58f29, 0x2a6cf0, 0x3fb950, 0x9550d8,
                                            0xf5d327, 0x2fd5e0, 0xfa8cc4, 0x96603a,
                                            0x12807a, 0xbfe88a, 0xb8c4ff, 0xa82878};

// Squared, and weighted roughly as the eye does.
static int distance(uint32_t a, uint32_t b) {
    static const int weights[] = {3, 4, 2};
    int sum = 0;
    for (int part = 0; part < 3; part++) {
        int gap = bk_colour_part(a, part) - bk_colour_part(b, part);
        sum += weights[part] * gap * gap;
    }
    return sum;
}

int bk_colour_nearest(uint32_t colour, const uint32_t *colours, int count) {
    int nearest = 0;
    for (int i = 0, least = INT_MAX; i < count && least > 0; i++) {
        int gap = distance(colour, colours[i]);
        if (gap < least) {
            least = gap;
            nearest = i;
        }
    }
    return nearest;
}

enum { HANDSOME = BK_LENGTH(handsome_colours), LEVELS = 12, FAR_ENOUGH = 12000 };
enum { CANDIDATES = HANDSOME + LEVELS * LEVELS * LEVELS };

// The handsome colours, and then a grid that leaves out the darkest, which would hide the edges.
static uint32_t candidate(int index) {
    if (index < HANDSOME) {
        return handsome_colours[index];
    }
    uint32_t colour = 0;
    for (int part = 0, rest = index - HANDSOME; part < 3; part++, rest /= LEVELS) {
        colour = colour << 8 | (uint32_t)(64 + 16 * (rest % LEVELS));
    }
    return colour;
}

// `room` is each candidate's distance from the nearest colour in use.
static void take(uint32_t colour, int room[CANDIDATES]) {
    for (int i = 0; i < CANDIDATES; i++) {
        room[i] = bk_min(room[i], distance(colour, candidate(i)));
    }
}

static uint32_t next_colour(const int room[CANDIDATES]) {
    int best = 0;
    for (int i = 0; i < CANDIDATES; i++) {
        if (i < HANDSOME && room[i] >= FAR_ENOUGH) {
            return candidate(i);
        }
        best = room[i] > room[best] ? i : best;
    }
    return candidate(best);
}

static void choose_colours(entry *classes, int count) {
    int room[CANDIDATES];
    for (int i = 0; i < CANDIDATES; i++) {
        // Red means silent, so classes keep well away from it.
        room[i] = bk_min(distance(RED, candidate(i)) / 2, distance(GREY, candidate(i)));
    }
    for (int label = 0; label < count; label++) {
        for (int known = 0; known < BK_PAPER_CLASSES; known++) {
            if (strcasecmp(classes[label].name, bk_paper_class_name(known)) == 0) {
                classes[label].colour = paper_colours[known];
                take(classes[label].colour, room);
            }
        }
    }
    for (int label = 0; label < count; label++) {
        if (!classes[label].colour) {
            classes[label].colour = next_colour(room);
            take(classes[label].colour, room);
        }
    }
}

static char free_letter(const char *letters, bool capital, bool taken[UCHAR_MAX + 1]) {
    for (const unsigned char *at = (const unsigned char *)letters; *at; at++) {
        int letter = capital ? toupper(*at) : *at;
        if (*at < 0x80 && isalnum(letter) && !taken[letter]) {
            taken[letter] = true;
            return (char)letter;
        }
    }
    return 0;
}

// Initials first, so that no class loses its own to the middle of another's name.
static void choose_letters(entry *classes, int count) {
    static const char spare[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    bool taken[UCHAR_MAX + 1] = {['x'] = true};
    for (entry *one = classes; one < classes + count; one++) {
        one->letter = free_letter((char[]){one->name[0], 0}, true, taken);
    }
    for (entry *one = classes; one < classes + count; one++) {
        one->letter = one->letter ? one->letter : free_letter(one->name, true, taken);
        one->letter = one->letter ? one->letter : free_letter(spare, false, taken);
        one->letter = one->letter ? one->letter : '*';
    }
}

bk_status bk_palette_create(const char *const *names, int count, bk_palette **palette,
                            bk_error *error) {
    if (count < 1 || count > BK_MAX_CLASSES) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "a palette takes 1 to %d classes, not %d",
                       BK_MAX_CLASSES, count);
    }
    bk_palette *made = calloc(1, sizeof *made + (size_t)(count + BK_GUESS_OFFSET) * sizeof(entry));
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    made->count = count;
    entry *classes = made->entries + BK_GUESS_OFFSET;
    classes[BK_GUESS_SILENT] = (entry){RED, 'x', "silent"};
    classes[BK_GUESS_NONE] = (entry){GREY, '?', "no guess yet"};
    for (int label = 0; label < count; label++) {
        snprintf(classes[label].name, sizeof classes[label].name, "%s", names[label]);
        bk_text_make_printable(classes[label].name);
    }
    choose_colours(classes, count);
    choose_letters(classes, count);
    *palette = made;
    return BK_OK;
}

bk_status bk_palette_of_colours(const char *const *names, const uint32_t *colours, int count,
                                bk_palette **palette, bk_error *error) {
    BK_TRY(bk_palette_create(names, count, palette, error));
    for (int label = 0; label < count; label++) {
        (*palette)->entries[label + BK_GUESS_OFFSET].colour = colours[label];
    }
    return BK_OK;
}

bk_status bk_palette_for_dataset(const bk_dataset *data, bk_palette **palette, bk_error *error) {
    const char *names[BK_MAX_CLASSES];
    int count = bk_dataset_class_count(data);
    for (int label = 0; label < count; label++) {
        names[label] = bk_dataset_class_name(data, label);
    }
    return bk_palette_create(names, count, palette, error);
}

void bk_palette_free(bk_palette *palette) {
    free(palette);
}

static const entry *entry_of(const bk_palette *palette, int guess) {
    static const entry bare = {BARE, '#', "brick"};
    return palette ? &palette->entries[guess + BK_GUESS_OFFSET] : &bare;
}

uint32_t bk_palette_colour(const bk_palette *palette, int guess) {
    return entry_of(palette, guess)->colour;
}

const char *bk_palette_name(const bk_palette *palette, int guess) {
    return entry_of(palette, guess)->name;
}

char bk_palette_letter(const bk_palette *palette, int guess) {
    return entry_of(palette, guess)->letter;
}

bk_status bk_scene_check(const bk_scene *scene, bk_error *error) {
    for (int brick = 0; scene->palette && brick < bk_shape_count(scene->shape); brick++) {
        int guess = bk_scene_guess(scene, brick);
        if (guess < BK_GUESS_SILENT || guess >= scene->palette->count) {
            return BK_FAIL(error, BK_ERROR_ARGUMENT,
                           "brick %d guesses class %d, but the palette has %d classes", brick,
                           guess, scene->palette->count);
        }
    }
    return BK_OK;
}
