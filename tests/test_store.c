#include "support/support.h"

#include "base/crc32.h"
#include "base/numbers.h"
#include "base/random.h"
#include "brick/brick.h"
#include "flash/emulated.h"
#include "flash/pack.h"
#include "model/model.h"
#include <bricks/generate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { TARGETS = 3, UPLOAD_PIECE = 1460 };

// Its parameters follow from the seed in integers, so its image is the same everywhere.
static bk_model *integer_model(uint64_t seed, int width, bool repairs) {
    bk_classes classes = {0};
    assert_ok(bk_classes_add_damage(&classes, BK_FACES, &test_error));
    bk_rule rule = {20, BK_FACES, width, 13, 0.5F, 0.125F, true};
    bk_model *model = NULL;
    assert_ok(bk_model_create(&rule, &classes, true, "the model", &model, &test_error));
    bk_classes_free(&classes);
    bk_random random = bk_random_stream(seed, 0);
    for (size_t i = 0; i < bk_rule_weights(&rule); i++) {
        model->integer.weights[i] = (int8_t)bk_random_int(&random, INT8_MIN, INT8_MAX);
    }
    for (int unit = 0; unit < bk_rule_units(&rule); unit++) {
        model->integer.biases[unit] = bk_random_int(&random, -9999, 9999);
        model->integer.multipliers[unit] = bk_random_int(&random, 1, 9999);
    }
    if (repairs) {
        bk_dataset *targets = NULL;
        assert_ok(bk_generate_dataset(TARGETS, 0, &targets, &test_error));
        model->task = BK_TASK_REPAIR;
        model->round = 12;
        model->first_round = 40;
        assert_ok(bk_model_set_targets(model, targets, 1, &test_error));
        bk_dataset_free(targets);
        for (int unit = 0; unit < bk_rule_units(&rule); unit++) {
            model->codebook.shifts[unit] = (float)unit;
            model->codebook.codes[unit % TARGETS] = (float)(1 + unit % TARGETS);
        }
    }
    return model;
}

static bk_bytes packed(bk_model *model) {
    bk_bytes image;
    assert_ok(bk_pack_model(model, &image, NULL, &test_error));
    bk_model_free(model);
    return image;
}

static bk_bytes copied(const void *data, size_t size) {
    return (bk_bytes){memcpy(calloc(size + 1, 1), data, size), size};
}

static bk_bytes make_item(bk_item item, int seed) {
    if (item == BK_ITEM_SETTINGS) {
        bk_settings settings = {.mode = seed, .damage_class = 2, .run_ms = 1000U + seed};
        return copied(&settings, sizeof settings);
    }
    if (item == BK_ITEM_PROVISION) {
        bk_provision provision = {{(uint8_t)seed, 7}, "lab", "password", "http://127.0.0.1:8000"};
        return copied(&provision, sizeof provision);
    }
    if (item != BK_ITEM_BLUEPRINT) {
        return packed(integer_model(seed, 50 + 7 * seed, item == BK_ITEM_REPAIR));
    }
    bk_shape *shape = random_shape(seed, 30);
    bk_bytes image;
    assert_ok(bk_pack_blueprint(shape, &image, &test_error));
    bk_shape_free(shape);
    return image;
}

static bk_store boot(bk_emulated_flash *flash) {
    bk_store store;
    flash->cut_at = 0;
    bk_store_open(&store, bk_emulated_flash_port(flash));
    return store;
}

// An empty `bytes` stands for no item.
static bool holds(const bk_store *store, bk_item item, bk_bytes bytes) {
    bk_image image;
    bk_settings settings = bk_store_settings(store);
    if (!store->items[item].generation || !bytes.data) {
        return !store->items[item].generation && !bytes.data;
    }
    if (item <= BK_ITEM_PROVISION) {
        const void *found = item ? (const void *)bk_store_provision(store) : &settings;
        return memcmp(found, bytes.data, bytes.size) == 0;
    }
    assert_true(bk_store_image(store, item, 0, &image));
    const uint8_t *body = image.cells ? image.cells : (const uint8_t *)image.integer.multipliers;
    return memcmp(body - sizeof(bk_image_header), bytes.data, bytes.size) == 0;
}

static bk_store_result upload(bk_store *store, bk_item item, bk_bytes bytes) {
    bk_store_writer writer;
    bk_store_begin(store, &writer, item, bytes.size);
    for (int at = 0; at < (int)bytes.size; at += UPLOAD_PIECE) {
        bk_store_append(store, &writer, bytes.data + at,
                        bk_min(UPLOAD_PIECE, (int)bytes.size - at));
    }
    return bk_store_commit(store, &writer);
}

// Cuts the power at each write of a change in turn, then again in a second try after the reboot.
static void cut_everywhere(const bk_emulated_flash *before, bk_item item, bk_bytes old,
                           bk_bytes new, int outcomes[2]) {
    for (int seed = 0; seed < 8; seed++) {
        for (int cut = 1, was_cut = true; was_cut; cut++) {
            bk_emulated_flash flash = {before, .seed = seed};
            bk_store store = boot(&flash);
            for (int try = 0; try < 2 && !holds(&store, item, new); try++) {
                flash.cut_at = flash.writes + (try ? 1 + (cut + seed) % 5 : cut);
                bool acknowledged = upload(&store, item, new) == BK_STORE_OK;
                was_cut &= try || flash.writes == cut;
                store = boot(&flash);
                assert_true(holds(&store, item, acknowledged ? new : old));
                outcomes[acknowledged] += was_cut && !try;
            }
            assert_int_equal(upload(&store, item, new), BK_STORE_OK);
            store = boot(&flash);
            assert_true(holds(&store, item, new));
            bk_emulated_flash_release(&flash);
        }
    }
}

static void a_power_cut_at_any_write_leaves_the_old_item_or_the_new(void **state) {
    (void)state;
    int outcomes[2] = {0};
    for (bk_item item = 0; item < BK_ITEMS; item++) {
        bk_emulated_flash flash = {0};
        bk_bytes old = {0};
        // Into each erased slot, and then over each one's earlier item.
        for (int change = 0; change < 4; change++) {
            bk_bytes new = make_item(item, change);
            cut_everywhere(&flash, item, old, new, outcomes);
            bk_store store = boot(&flash);
            assert_int_equal(bk_store_put(&store, item, new.data, new.size), BK_STORE_OK);
            free(old.data);
            old = new;
        }
        free(old.data);
        bk_emulated_flash_release(&flash);
    }
    print_message("%d cuts left the old item and %d the new\n", outcomes[0], outcomes[1]);
    assert_true(outcomes[0] > 1000 && outcomes[1] > 0);
}

// Every item, twice.
static bk_store fill(bk_emulated_flash *flash) {
    bk_store store = boot(flash);
    for (int i = 0; i < 2 * BK_ITEMS; i++) {
        bk_bytes bytes = make_item(i / 2, i % 2);
        assert_int_equal(upload(&store, i / 2, bytes), BK_STORE_OK);
        free(bytes.data);
    }
    return store;
}

static void assert_holds(bk_emulated_flash *flash, bk_item item, int seed) {
    bk_store store = boot(flash);
    bk_bytes bytes = make_item(item, seed);
    assert_true(holds(&store, item, bytes));
    free(bytes.data);
}

// Whatever the cut leaves, the core runs the model that its mode calls for.
static void the_core_boots_after_a_cut_in_a_change_of_mode_and_model(void **state) {
    (void)state;
    bk_emulated_flash before = {0};
    bk_store store = fill(&before);
    bk_settings classify = {0};
    assert_int_equal(bk_store_put(&store, BK_ITEM_SETTINGS, &classify, sizeof classify),
                     BK_STORE_OK);
    bk_bytes images[] = {make_item(BK_ITEM_CLASSIFIER, 1), make_item(BK_ITEM_REPAIR, 1),
                         make_item(BK_ITEM_REPAIR, 2)};
    for (int cut = 1, done = 0; done < 2; cut++) {
        bk_emulated_flash flash = {&before, .seed = cut};
        bk_brick_setup setup = {1, &store};
        bk_brick brick;
        store = boot(&flash);
        bk_brick_boot(&brick, &setup, 0);
        flash.cut_at = cut;
        done = bk_brick_set_mode(&brick, BK_MODE_DAMAGE, 0, 0) == BK_STORE_OK;
        done += upload(&store, BK_ITEM_REPAIR, images[2]) == BK_STORE_OK;
        store = boot(&flash);
        bk_brick_boot(&brick, &setup, 0);
        assert_non_null(bk_brick_poll(&brick, 0).send);
        assert_int_equal(brick.mode, done ? BK_MODE_DAMAGE : 0);
        assert_int_equal(brick.program.image.tag, ((bk_image_header *)images[done].data)->tag);
        bk_emulated_flash_release(&flash);
    }
    for (int i = 0; i < BK_LENGTH(images); i++) {
        free(images[i].data);
    }
    bk_emulated_flash_release(&before);
}

static void a_decayed_slot_gives_way_to_the_one_before(void **state) {
    (void)state;
    bk_emulated_flash flash = {0};
    fill(&flash);
    for (bk_item item = 0; item < BK_ITEMS; item++) {
        for (int at = 0; at < 64; at += 7) {
            flash.slots[2 * item + 1][at] ^= 4;
            assert_holds(&flash, item, 0);
            flash.slots[2 * item + 1][at] ^= 4;
        }
        assert_holds(&flash, item, 1);
    }
    bk_emulated_flash_release(&flash);
}

static void bad_uploads_change_nothing(void **state) {
    (void)state;
    const bk_item item = BK_ITEM_CLASSIFIER;
    bk_emulated_flash flash = {0};
    bk_store store = fill(&flash);
    bk_bytes bytes = make_item(item, 2);
    bk_store_writer writer;
    assert_int_equal(bk_store_begin(&store, &writer, item, bk_store_capacity(item) + 1),
                     BK_STORE_TOO_LARGE);
    bk_store_begin(&store, &writer, item, bytes.size - 1);
    assert_int_equal(bk_store_append(&store, &writer, bytes.data, bytes.size), BK_STORE_TOO_LARGE);
    bk_store_begin(&store, &writer, item, bytes.size);
    bk_store_append(&store, &writer, bytes.data, bytes.size - 1);
    assert_int_equal(bk_store_commit(&store, &writer), BK_STORE_CUT_SHORT);
    assert_int_equal(bk_store_put(&store, item, bytes.data, bytes.size - 1), BK_STORE_MALFORMED);
    assert_int_equal(bk_store_put(&store, item, bytes.data, 0), BK_STORE_MALFORMED);
    for (bk_item other = 0; other < BK_ITEMS; other++) {
        assert_true(other == item || upload(&store, other, bytes) != BK_STORE_OK);
    }
    bytes.data[bytes.size - 1] ^= 1;
    assert_int_equal(upload(&store, item, bytes), BK_STORE_MALFORMED);
    bytes.data[bytes.size - 1] ^= 1;
    flash.worn = true;
    assert_int_equal(upload(&store, item, bytes), BK_STORE_FLASH_FAULT);
    flash.worn = false;
    bk_provision endless = {0};
    memset(endless.network, 'x', sizeof endless.network);
    assert_int_equal(bk_store_put(&store, BK_ITEM_PROVISION, &endless, sizeof endless),
                     BK_STORE_MALFORMED);
    for (bk_item other = 0; other < BK_ITEMS; other++) {
        assert_holds(&flash, other, 1);
    }

    // A writer that was overtaken would otherwise write into the slot in use.
    bk_store_begin(&store, &writer, item, bytes.size);
    assert_int_equal(upload(&store, item, bytes), BK_STORE_OK);
    assert_int_equal(bk_store_append(&store, &writer, "\0\0\0\0", 4), BK_STORE_OVERTAKEN);
    assert_holds(&flash, item, 2);
    free(bytes.data);
    bk_emulated_flash_release(&flash);
}

static void bricks_share_a_base_until_they_write(void **state) {
    (void)state;
    bk_emulated_flash base = {0}, flash = {&base};
    bk_store first = fill(&base), store = first;
    store.flash = bk_emulated_flash_port(&flash);
    bk_bytes bytes = make_item(BK_ITEM_SETTINGS, 2);
    assert_int_equal(upload(&store, BK_ITEM_SETTINGS, bytes), BK_STORE_OK);
    assert_holds(&flash, BK_ITEM_SETTINGS, 2);
    assert_holds(&base, BK_ITEM_SETTINGS, 1);
    bk_image own, shared;
    assert_true(bk_store_image(&store, BK_ITEM_CLASSIFIER, 0, &own));
    assert_true(bk_store_image(&first, BK_ITEM_CLASSIFIER, 0, &shared));
    assert_ptr_equal(own.integer.weights, shared.integer.weights);
    free(bytes.data);
    bk_emulated_flash_release(&flash);
    bk_emulated_flash_release(&base);
}

// Bricks in the field hold these bytes. A change here needs a new version, which still reads them.
static void version_1_keeps_its_bytes(void **state) {
    (void)state;
    bk_emulated_flash flash = {0};
    bk_store store = fill(&flash);
    bk_model *real = random_model(0, 20, 7, false);
    for (size_t i = 0; i < bk_rule_parameters(&real->rule); i++) {
        real->parameters[i] = (float)(i % 251) / 256;
    }
    bk_bytes image = packed(real);
    assert_int_equal(upload(&store, BK_ITEM_CLASSIFIER, image), BK_STORE_OK);
    uint8_t *bytes = malloc(BK_STORE_SIZE);
    bk_emulated_flash_dump(&flash, bytes);
    assert_int_equal(bk_store_slot_start(2 * BK_ITEMS), BK_STORE_SIZE);
    assert_memory_equal(bytes + 0x4000, "BKSL\1\0\2\0\3\0\0\0", 12);
    assert_memory_equal(bytes + 0x4020, "BKIM", 4);
    assert_int_equal(bk_crc32(0, bytes, BK_STORE_SIZE), crc32(0, bytes, BK_STORE_SIZE));
    // Of the bytes in reverse, as a CRC is blind to data that is followed by its own CRC.
    uint32_t crc = 0;
    for (int at = BK_STORE_SIZE - 1; at >= 0; at--) {
        crc = bk_crc32(crc, bytes + at, 1);
    }
    assert_int_equal(crc, 0xdfb459d9);
    free(bytes);
    free(image.data);
    bk_emulated_flash_release(&flash);
}

static void a_repair_image_gives_each_targets_rule(void **state) {
    (void)state;
    bk_model *model = integer_model(1, 21, true);
    bk_bytes bytes;
    bk_item item;
    assert_ok(bk_pack_model(model, &bytes, &item, &test_error));
    assert_int_equal(item, BK_ITEM_REPAIR);
    bk_image image;
    uint32_t last_tag = 0;
    for (int target = 0; target < TARGETS; target++) {
        bk_model *rule = NULL;
        assert_ok(bk_model_for_target(model, target, &rule, &test_error));
        assert_null(bk_image_open(bytes.data, bytes.size, target, &image));
        size_t row = bk_rule_units(&rule->rule) * sizeof(int32_t);
        assert_memory_equal(image.integer.biases, rule->integer.biases, row);
        assert_memory_equal(image.integer.multipliers, rule->integer.multipliers, row);
        assert_memory_equal(image.integer.weights, rule->integer.weights,
                            bk_rule_weights(&rule->rule));
        assert_true(image.integer.leak == rule->integer.leak && image.rule.holds);
        assert_true(image.round == 12 && image.first_round == 40 && image.tag != last_tag);
        last_tag = image.tag;
        bk_model_free(rule);
    }
    assert_contains(bk_image_open(bytes.data, bytes.size, TARGETS, &image), "no such target");
    assert_contains(bk_image_open(bytes.data, bytes.size, -1, &image), "no such target");
    free(bytes.data);
    bk_model_free(model);
}

static void assert_unsound(bk_model *model, const char *words) {
    bk_bytes image = packed(model);
    assert_contains(bk_image_check(image.data, image.size), words);
    ((bk_image_header *)image.data)->version++;
    assert_contains(bk_image_check(image.data, image.size), "version");
    free(image.data);
}

static void assert_not_packed(bk_model *model, const char *words) {
    bk_bytes image;
    assert_fails(bk_pack_model(model, &image, NULL, &test_error), words);
    assert_contains(test_error.message, model->source);
    bk_model_free(model);
}

static void what_a_brick_cannot_run_is_refused(void **state) {
    (void)state;
    assert_not_packed(integer_model(0, BK_IMAGE_MAX_WIDTH + 1, false), "512 wide");
    assert_not_packed(integer_model(0, BK_IMAGE_MAX_WIDTH, false), "has room for 196576");
    assert_not_packed(random_model(0, 21, 7, false), "28 channels");
    bk_model *model = random_model(0, 20, 7, false);
    model->task = BK_TASK_REPAIR;
    assert_not_packed(model, "in integers");
    model = random_model(0, 20, 7, false);
    model->parameters[9] = NAN;
    assert_unsound(model, "not finite");
    model = integer_model(0, 9, false);
    model->integer.multipliers[3] = 0;
    assert_unsound(model, "out of range");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_power_cut_at_any_write_leaves_the_old_item_or_the_new),
        cmocka_unit_test(the_core_boots_after_a_cut_in_a_change_of_mode_and_model),
        cmocka_unit_test(a_decayed_slot_gives_way_to_the_one_before),
        cmocka_unit_test(bad_uploads_change_nothing),
        cmocka_unit_test(bricks_share_a_base_until_they_write),
        cmocka_unit_test(version_1_keeps_its_bytes),
        cmocka_unit_test(a_repair_image_gives_each_targets_rule),
        cmocka_unit_test(what_a_brick_cannot_run_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
