// Pulses and the button. The two interrupts have one priority, so neither interrupts the other.
// They and all that they touch are in internal RAM, so they go on while flash is written.
#include "port.h"

#include <driver/gpio.h>
#include <driver/gptimer.h>
#include <esp_attr.h>
#include <soc/gpio_reg.h>
#include <soc/soc.h>

enum { BUTTON_PIN = 0, PRIORITY = 3, TICK_US = 400, DEBOUNCE_TICKS = 50 };

static const DRAM_ATTR uint8_t pins[BK_FACES] = {8, 13, 9, 16, 6, 12};

static QueueHandle_t queue;
static bk_receiver receivers[BK_FACES];
static portMUX_TYPE receivers_lock = portMUX_INITIALIZER_UNLOCKED;

// With the queue full the event is lost, like a frame on a noisy line.
static void IRAM_ATTR report(int source, const bk_train *train, BaseType_t *woken) {
    static brick_event event; // not on the interrupts' small stack
    event.source = source;
    if (train) {
        event.train = *train;
    }
    xQueueSendFromISR(queue, &event, woken);
}

// One handler for all the faces, so that edges which come together get the same time.
static void IRAM_ATTR on_edges(void *unused) {
    uint32_t now = (uint32_t)esp_timer_get_time();
    uint32_t changed = REG_READ(GPIO_STATUS_REG);
    REG_WRITE(GPIO_STATUS_W1TC_REG, changed);
    uint32_t levels = REG_READ(GPIO_IN_REG);
    BaseType_t woken = pdFALSE;
    for (int face = 0; face < BK_FACES; face++) {
        const bk_train *train =
            changed >> pins[face] & 1
                ? bk_receiver_edge(&receivers[face], levels >> pins[face] & 1, now)
                : NULL;
        if (train) {
            report(face, train, &woken);
        }
    }
    portYIELD_FROM_ISR(woken);
}

static bool IRAM_ATTR on_tick(gptimer_handle_t timer, const gptimer_alarm_event_data_t *alarm,
                              void *unused) {
    static bool pressed;
    static int changed_for;
    uint32_t now = (uint32_t)esp_timer_get_time();
    BaseType_t woken = pdFALSE;
    for (int face = 0; face < BK_FACES; face++) {
        const bk_train *train = bk_receiver_poll(&receivers[face], now);
        if (train) {
            report(face, train, &woken);
        }
    }
    bool down = !(REG_READ(GPIO_IN_REG) >> BUTTON_PIN & 1);
    changed_for = down == pressed ? 0 : changed_for + 1;
    if (changed_for == DEBOUNCE_TICKS) {
        changed_for = 0;
        pressed = down;
        if (pressed) {
            report(FROM_BUTTON, NULL, &woken);
        }
    }
    return woken;
}

static void start_ticks(void) {
    gptimer_config_t clock = {.clk_src = GPTIMER_CLK_SRC_DEFAULT,
                              .direction = GPTIMER_COUNT_UP,
                              .resolution_hz = SECOND,
                              .intr_priority = PRIORITY};
    gptimer_alarm_config_t alarm = {.alarm_count = TICK_US, .flags.auto_reload_on_alarm = true};
    gptimer_event_callbacks_t callbacks = {.on_alarm = on_tick};
    gptimer_handle_t timer;
    ESP_ERROR_CHECK(gptimer_new_timer(&clock, &timer));
    ESP_ERROR_CHECK(gptimer_set_alarm_action(timer, &alarm));
    ESP_ERROR_CHECK(gptimer_register_event_callbacks(timer, &callbacks, NULL));
    ESP_ERROR_CHECK(gptimer_enable(timer));
    ESP_ERROR_CHECK(gptimer_start(timer));
}

void inputs_start(QueueHandle_t events) {
    queue = events;
    gpio_config_t button = {.pin_bit_mask = BIT64(BUTTON_PIN),
                            .mode = GPIO_MODE_INPUT,
                            .pull_up_en = GPIO_PULLUP_ENABLE};
    // Pulled down, since an empty face's line would float.
    gpio_config_t faces = {.mode = GPIO_MODE_INPUT,
                           .pull_down_en = GPIO_PULLDOWN_ENABLE,
                           .intr_type = GPIO_INTR_ANYEDGE};
    for (int face = 0; face < BK_FACES; face++) {
        faces.pin_bit_mask |= BIT64(pins[face]);
    }
    int flags = ESP_INTR_FLAG_IRAM | ESP_INTR_FLAG_LEVEL1 << (PRIORITY - 1);
    ESP_ERROR_CHECK(gpio_isr_register(on_edges, NULL, flags, NULL));
    ESP_ERROR_CHECK(gpio_config(&button));
    ESP_ERROR_CHECK(gpio_config(&faces));
    start_ticks();
}

void inputs_set_link(bk_wire_link link) {
    for (int face = 0; face < BK_FACES && receivers[face].link != link; face++) {
        portENTER_CRITICAL(&receivers_lock);
        receivers[face] = (bk_receiver){link};
        portEXIT_CRITICAL(&receivers_lock);
    }
}
