// The faces' lines and the LED. All six faces say the same, so one RMT channel times their pulses
// and the GPIO matrix takes its signal to six pins. A second channel drives the LED.
#include "port.h"

#include <driver/gpio.h>
#include <driver/rmt_tx.h>
#include <esp_rom_gpio.h>
#include <soc/soc_caps.h>

// A WS2812B's times, in tenths of a microsecond. The pause makes it take what follows as its own.
enum { LED_PIN = 45, LED_BITS = 24, LED_SHORT = 3, LED_LONG = 9, LED_HALF_PAUSE = 1500 };
// Full white would draw 60 mA in every brick.
enum { LED_DIMMING_SHIFT = 2 };

static const gpio_num_t pins[BK_FACES] = {7, 14, 10, 15, 5, 11};

typedef struct {
    rmt_channel_handle_t channel;
    rmt_encoder_handle_t encoder;
} output;

static output faces, led;

static output open_output(int pin, uint32_t ticks_a_second) {
    rmt_tx_channel_config_t config = {.gpio_num = pin,
                                      .clk_src = RMT_CLK_SRC_DEFAULT,
                                      .resolution_hz = ticks_a_second,
                                      .mem_block_symbols = SOC_RMT_MEM_WORDS_PER_CHANNEL,
                                      .trans_queue_depth = 1};
    output made;
    ESP_ERROR_CHECK(rmt_new_tx_channel(&config, &made.channel));
    ESP_ERROR_CHECK(rmt_new_copy_encoder(&(rmt_copy_encoder_config_t){}, &made.encoder));
    ESP_ERROR_CHECK(rmt_enable(made.channel));
    return made;
}

void outputs_start(void) {
    led = open_output(LED_PIN, 10 * SECOND);
    faces = open_output(pins[0], SECOND);
    gpio_io_config_t first;
    ESP_ERROR_CHECK(gpio_get_io_config(pins[0], &first));
    for (int face = 1; face < BK_FACES; face++) {
        gpio_config_t config = {.pin_bit_mask = BIT64(pins[face]), .mode = GPIO_MODE_OUTPUT};
        ESP_ERROR_CHECK(gpio_config(&config));
        esp_rom_gpio_connect_out_signal(pins[face], first.sig_out, false, false);
    }
}

static rmt_symbol_word_t pulse(uint32_t high, uint32_t period) {
    return (rmt_symbol_word_t){.level0 = 1, .duration0 = high, .duration1 = period - high};
}

// The symbols are read as they go out. The line ends low.
static void transmit(output to, const rmt_symbol_word_t *symbols, size_t count) {
    rmt_transmit_config_t config = {.flags.eot_level = 0};
    ESP_ERROR_CHECK(
        rmt_transmit(to.channel, to.encoder, symbols, count * sizeof *symbols, &config));
}

void outputs_send(const bk_train *train) {
    static rmt_symbol_word_t symbols[BK_MAX_PULSES];
    // This drops a train that is still going out. The driver looks for an idle channel and then for
    // a busy one, so it refuses if the train ends in between.
    if (rmt_disable(faces.channel) != ESP_OK) {
        ESP_ERROR_CHECK(rmt_disable(faces.channel));
    }
    ESP_ERROR_CHECK(rmt_encoder_reset(faces.encoder));
    ESP_ERROR_CHECK(rmt_enable(faces.channel));
    for (int i = 0; i < train->count; i++) {
        symbols[i] =
            pulse(bk_symbol_us(bk_train_symbol(train, i)), bk_slots_us(i + 1) - bk_slots_us(i));
    }
    transmit(faces, symbols, train->count);
}

void outputs_show(uint32_t colour) {
    static rmt_symbol_word_t symbols[1 + LED_BITS] = {
        {.duration0 = LED_HALF_PAUSE, .duration1 = LED_HALF_PAUSE}};
    static uint32_t shown = UINT32_MAX;
    if (colour == shown) {
        return;
    }
    shown = colour;
    ESP_ERROR_CHECK(rmt_tx_wait_all_done(led.channel, -1));
    const uint8_t green_red_blue[] = {colour >> 8, colour >> 16, colour};
    for (int bit = 0; bit < LED_BITS; bit++) {
        bool set = green_red_blue[bit / 8] >> LED_DIMMING_SHIFT & 0x80 >> bit % 8;
        symbols[1 + bit] = pulse(set ? LED_LONG : LED_SHORT, LED_LONG + LED_SHORT);
    }
    transmit(led, symbols, 1 + LED_BITS);
}
