// Keeps the brick on its network whenever the core allows the radio. Starting and stopping it
// block, so they have a task of their own.
#include "port.h"

#include <esp_event.h>
#include <esp_netif.h>
#include <esp_random.h>
#include <esp_wifi.h>
#include <string.h>

// The grace lets out the answer to the request that started a run. The spread keeps a whole
// assembly from joining in the same instant.
enum { STACK_BYTES = 3584, LOOK_MS = 50, GRACE_MS = 200, JOIN_SPREAD_LOOKS = 2000 / LOOK_MS };

static _Atomic bool radio_allowed, should_join;
static _Atomic uint32_t connection;

void wifi_allow(bool allowed) {
    radio_allowed = allowed;
}

uint32_t wifi_connection(void) {
    return connection;
}

static void on_event(void *unused, esp_event_base_t base, int32_t id, void *data) {
    static unsigned connections;
    if (base == IP_EVENT) {
        connection = ++connections;
    } else if (id == WIFI_EVENT_STA_START || id == WIFI_EVENT_STA_DISCONNECTED ||
               id == WIFI_EVENT_STA_STOP) {
        connection = 0;
        should_join = id != WIFI_EVENT_STA_STOP;
    }
}

static void tend(void *unused) {
    for (bool on = false;; vTaskDelay(pdMS_TO_TICKS(LOOK_MS))) {
        if (!on && radio_allowed) {
            on = esp_wifi_start() == ESP_OK;
        } else if (on && !radio_allowed) {
            vTaskDelay(pdMS_TO_TICKS(GRACE_MS));
            on = esp_wifi_stop() != ESP_OK;
        } else if (on && should_join && esp_random() % JOIN_SPREAD_LOOKS == 0) {
            should_join = false;
            if (esp_wifi_connect() != ESP_OK) {
                should_join = true;
            }
        } else if (connection) {
            update_confirm();
        }
    }
}

void wifi_start(const bk_provision *provision) {
    ESP_ERROR_CHECK(esp_netif_init());
    ESP_ERROR_CHECK(esp_event_loop_create_default());
    esp_netif_create_default_wifi_sta();
    wifi_init_config_t defaults = WIFI_INIT_CONFIG_DEFAULT();
    ESP_ERROR_CHECK(esp_wifi_init(&defaults));
    ESP_ERROR_CHECK(esp_event_handler_register(WIFI_EVENT, ESP_EVENT_ANY_ID, on_event, NULL));
    ESP_ERROR_CHECK(esp_event_handler_register(IP_EVENT, IP_EVENT_STA_GOT_IP, on_event, NULL));

    // A large assembly has several access points, so it looks for the strongest.
    wifi_config_t config = {.sta = {.scan_method = WIFI_ALL_CHANNEL_SCAN,
                                    .threshold.authmode = provision->password[0]
                                                              ? WIFI_AUTH_WPA2_PSK
                                                              : WIFI_AUTH_OPEN}};
    memcpy(config.sta.ssid, provision->network, sizeof config.sta.ssid);
    memcpy(config.sta.password, provision->password, sizeof config.sta.password);
    ESP_ERROR_CHECK(esp_wifi_set_storage(WIFI_STORAGE_RAM));
    ESP_ERROR_CHECK(esp_wifi_set_mode(WIFI_MODE_STA));
    // A brick with a password that the driver refuses must still run.
    ESP_ERROR_CHECK_WITHOUT_ABORT(esp_wifi_set_config(WIFI_IF_STA, &config));
    port_start_task(tend, "radio", STACK_BYTES, NULL, PRIORITY_WIFI);
}
