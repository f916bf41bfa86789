// Updates over the air. A new application boots once, on trial. Unless it joins the network and so
// can be updated again, the next boot is of the old one.
#include "port.h"

#include <esp_ota_ops.h>
#include <esp_system.h>

enum { TRIAL_SECONDS = 120 };

static const esp_partition_t *target;
static esp_ota_handle_t upload;
static esp_timer_handle_t trial;

// Sectors are erased as the bytes come. `size` may include the form around the file.
static bool begin(void *unused, uint32_t size) {
    target = esp_ota_get_next_update_partition(NULL);
    return target && esp_ota_begin(target, OTA_WITH_SEQUENTIAL_WRITES, &upload) == ESP_OK;
}

static bool add(void *unused, const void *data, size_t size) {
    return esp_ota_write(upload, data, size) == ESP_OK;
}

static bool end(void *unused, bool keep) {
    if (!keep) {
        return esp_ota_abort(upload) == ESP_OK;
    }
    return esp_ota_end(upload) == ESP_OK && esp_ota_set_boot_partition(target) == ESP_OK;
}

void update_serve(bk_service_port *port) {
    port->update_begin = begin;
    port->update_write = add;
    port->update_end = end;
}

// The bootloader gives an unconfirmed application no second boot.
static void give_up(void *unused) {
    esp_restart();
}

bool update_start_trial(void) {
    esp_ota_img_states_t state;
    if (esp_ota_get_state_partition(esp_ota_get_running_partition(), &state) != ESP_OK ||
        state != ESP_OTA_IMG_PENDING_VERIFY) {
        return false;
    }
    ESP_ERROR_CHECK(esp_timer_create(&(esp_timer_create_args_t){.callback = give_up}, &trial));
    ESP_ERROR_CHECK(esp_timer_start_once(trial, (uint64_t)TRIAL_SECONDS * SECOND));
    return true;
}

void update_confirm(void) {
    if (trial && esp_ota_mark_app_valid_cancel_rollback() == ESP_OK) {
        esp_timer_stop(trial);
        trial = NULL;
    }
}
