// The parts of the ESP32-S2 port. Each is started once, and aborts, which reboots, if it cannot be.
#ifndef BK_PORTS_ESP32S2_PORT_H
#define BK_PORTS_ESP32S2_PORT_H

#include "brick/command_http.h"
#include <esp_err.h>
#include <esp_timer.h>
#include <freertos/FreeRTOS.h>
#include <freertos/queue.h>
#include <freertos/semphr.h>
#include <freertos/task.h>

enum { SERVER_PORT = 80, SECOND = 1000000 };

// The brick comes first, so that no request delays an update by more than one call on the core.
enum { PRIORITY_COLLECTOR = 2, PRIORITY_SERVER, PRIORITY_WIFI, PRIORITY_BRICK = 10 };

// What wakes the brick's task. A source from 0 to 5 is a face, and comes with a train.
enum { FROM_BUTTON = BK_FACES, FROM_COMMAND };
typedef struct {
    int source;
    bk_train train;
} brick_event;

// What the tasks share. Who holds both locks took `core` first.
typedef struct {
    bk_brick brick;
    SemaphoreHandle_t core; // for every call on the brick or its store
    SemaphoreHandle_t log;  // while a post reads the log, which keeps the next run from starting
    QueueHandle_t events;
    bk_service service;
} shared_brick;

static inline bk_time port_now(void) {
    return (bk_time)esp_timer_get_time();
}

static inline void port_lock(SemaphoreHandle_t lock) {
    xSemaphoreTake(lock, portMAX_DELAY);
}

static inline void port_unlock(SemaphoreHandle_t lock) {
    xSemaphoreGive(lock);
}

static inline void port_start_task(TaskFunction_t task, const char *name, uint32_t stack_bytes,
                                   void *context, UBaseType_t priority) {
    BaseType_t made = xTaskCreate(task, name, stack_bytes, context, priority, NULL);
    ESP_ERROR_CHECK(made == pdPASS ? ESP_OK : ESP_ERR_NO_MEM);
}

// inputs.c: the six receivers and the button
void inputs_start(QueueHandle_t events);
void inputs_set_link(bk_wire_link link);

// outputs.c
void outputs_start(void);
void outputs_send(const bk_train *train);
void outputs_show(uint32_t colour);

// flash.c
bk_flash flash_open(void);

// update.c
void update_serve(bk_service_port *port);
// True in the first boot of a new application, which is rolled back unless it is confirmed soon.
bool update_start_trial(void);
void update_confirm(void);

// wifi.c
void wifi_start(const bk_provision *provision);
void wifi_allow(bool allowed);
// 0 while there is no address; else a number that changes with each new connection.
uint32_t wifi_connection(void);

// server.c and collector.c
void server_start(shared_brick *shared);
void collector_start(shared_brick *shared);

#endif
