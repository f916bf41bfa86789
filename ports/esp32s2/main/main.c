// The brick's task: it hands events to the core, and does what the core asks.
#include "port.h"

#include <esp_heap_caps.h>
#include <esp_log.h>
#include <esp_mac.h>
#include <inttypes.h>

enum { LOG_BYTES = 256 * 1024, WAITING_EVENTS = 4 * BK_FACES, LONGEST_WAIT_MS = 1000 };

void app_main(void);

static shared_brick shared;

static void boot(void) {
    static bk_store store;
    bk_store_open(&store, flash_open());
    uint64_t id = 0; // the six bytes of the address are its low ones
    ESP_ERROR_CHECK(esp_read_mac((uint8_t *)&id, ESP_MAC_WIFI_STA));
    void *log = heap_caps_malloc(LOG_BYTES, MALLOC_CAP_SPIRAM);
    shared.core = xSemaphoreCreateMutex();
    shared.log = xSemaphoreCreateMutex();
    shared.events = xQueueCreate(WAITING_EVENTS, sizeof(brick_event));
    ESP_ERROR_CHECK(log && shared.core && shared.log && shared.events ? ESP_OK : ESP_ERR_NO_MEM);
    // An application on trial skips the run at power-up, as it must show that it can be reached.
    bk_brick_setup setup = {id, &store, log, LOG_BYTES, .idle = update_start_trial()};
    bk_brick_boot(&shared.brick, &setup, port_now());

    const bk_provision *provision = bk_store_provision(&store);
    ESP_LOGI("brick", "id %" PRIu64 ", model %08" PRIx32 ", network \"%s\"", id,
             shared.brick.program.image.tag, provision ? provision->network : "");
    if (provision && provision->network[0]) {
        wifi_start(provision);
        server_start(&shared);
        collector_start(&shared);
    }
}

static void take_event(const brick_event *event) {
    if (event->source == FROM_BUTTON) {
        bk_brick_press(&shared.brick, port_now());
    } else if (event->source != FROM_COMMAND) {
        bk_frame frame;
        bk_frame_decode(shared.brick.link, &event->train, &frame);
        bk_brick_hear(&shared.brick, event->source, &frame, port_now());
    }
}

// For bring-up. Printing takes milliseconds, so it waits until a run or a survey is over.
static void log_frames(const bk_brick *brick) {
    static bk_activity before;
    if (brick->activity == BK_IDLE && before != BK_IDLE) {
        ESP_LOGI("brick", "frames: %" PRIu32 " sent, %" PRIu32 " accepted, %" PRIu32 " rejected",
                 brick->frames_sent, brick->frames_accepted, brick->frames_rejected);
    }
    before = brick->activity;
}

// Returns when it must next be called.
static bk_time act(void) {
    static bk_scratch scratch;
    if (shared.brick.activity == BK_WAITING) {
        port_lock(shared.log);
        port_unlock(shared.log);
    }
    bk_actions todo = bk_brick_poll(&shared.brick, port_now());
    if (todo.compute) {
        bk_brick_compute(&shared.brick, &scratch);
        bk_brick_computed(&shared.brick, port_now());
        return 0;
    }
    if (todo.send) {
        bk_train train;
        bk_frame_encode(todo.link, todo.send, &train);
        outputs_send(&train);
    }
    inputs_set_link(todo.link);
    outputs_show(todo.led);
    wifi_allow(todo.radio);
    log_frames(&shared.brick);
    return todo.deadline;
}

static TickType_t ticks_until(bk_time deadline) {
    bk_time now = port_now();
    bk_time ms = deadline <= now ? 0 : (deadline - now - 1) / 1000 + 1;
    return pdMS_TO_TICKS(ms < LONGEST_WAIT_MS ? ms : LONGEST_WAIT_MS);
}

void app_main(void) {
    vTaskPrioritySet(NULL, PRIORITY_BRICK);
    outputs_start();
    boot();
    inputs_start(shared.events);
    for (bk_time deadline = 0;;) {
        brick_event event;
        bool woken = xQueueReceive(shared.events, &event, ticks_until(deadline));
        port_lock(shared.core);
        // Everything that has come counts for the next update.
        for (; woken; woken = xQueueReceive(shared.events, &event, 0)) {
            take_event(&event);
        }
        deadline = act();
        port_unlock(shared.core);
    }
}
