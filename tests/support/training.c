#include "training.h"

#include <string.h>

bk_dataset *rods_and_plates(int count) {
    uint8_t cells[64];
    memset(cells, 1, sizeof cells);
    bk_dataset *data;
    assert_ok(bk_dataset_create("rods and plates", &data, &test_error));
    for (int i = 0, label; i < count; i++) {
        bk_shape *shape;
        int32_t size[] = {3 + i / 2 % 4, i % 2 ? 3 : 1, 1};
        assert_ok(bk_dataset_add_class(data, i % 2 ? "plate" : "rod", &label, &test_error));
        assert_ok(bk_shape_from_grid(cells, size, &shape, &test_error));
        assert_ok(bk_dataset_add(data, shape, label, &test_error));
    }
    return data;
}

bk_train_options small(bk_recipe recipe) {
    bk_train_options options = bk_train_defaults();
    options.recipe = (int)recipe;
    options.hidden = 12;
    options.batch = 4;
    options.steps = 6;
    options.learning_rate = 0.01;
    options.seed = UINT64_MAX;
    return options;
}

bk_trainer *advanced(bk_trainer *trainer, int updates) {
    for (int i = 0; i < updates; i++) {
        assert_ok(bk_trainer_step(trainer, &test_error));
    }
    return trainer;
}

bk_trainer *trained(const bk_dataset *data, bk_train_options options, int updates) {
    bk_trainer *trainer = NULL;
    assert_ok(bk_trainer_create(data, &options, &trainer, &test_error));
    return advanced(trainer, updates);
}

bool same_weights(const bk_trainer *a, const bk_trainer *b) {
    return memcmp(a->model->parameters, b->model->parameters, a->optimiser.count * sizeof(float)) ==
           0;
}

void assert_repeatable(const bk_dataset *data, bk_train_options options, int updates) {
    options.threads = 1;
    bk_trainer *unbroken = trained(data, options, updates);
    options.threads = 3;
    bk_trainer *broken = trained(data, options, updates - 6);
    assert_false(same_weights(unbroken, broken));
    assert_ok(bk_trainer_save(broken, scratch_path("checkpoint"), &test_error));
    bk_trainer_free(broken);
    assert_ok(bk_trainer_resume(data, NULL, scratch_path("checkpoint"), &broken, &test_error));
    assert_true(same_weights(unbroken, advanced(broken, 6)));
    assert_near(bk_trainer_progress(broken).loss, bk_trainer_progress(unbroken).loss, 0);
    bk_trainer_free(unbroken);
    bk_trainer_free(broken);
}

void assert_parts_matter(const bk_dataset *data, bk_train_options options, int updates) {
    bk_trainer *whole = trained(data, options, updates), *partial;
    for (int part = 0; part < BK_PARTS; part++) {
        options.without = 1 << part;
        if (bk_parts_of(&options) & options.without) {
            partial = trained(data, options, updates);
            assert_false(same_weights(whole, partial));
            bk_trainer_free(partial);
        } else {
            assert_fails(bk_trainer_create(data, &options, &partial, &test_error), "has no part");
        }
    }
    bk_trainer_free(whole);
}
