// ESP-IDF's HTTP server, which passes every request to the core. It serves one at a time.
#include "port.h"

#include "fleet/crypto.h"
#include <cJSON.h>
#include <esp_app_desc.h>
#include <esp_http_server.h>
#include <esp_system.h>
#include <lwip/sockets.h>

// A request has this long, and a signed upload more for each byte of its body: hundreds of
// bricks share one access point.
enum { REQUEST_SECONDS = 5, MICROSECONDS_A_BYTE = 1000 };
enum { STACK_BYTES = 8192, SOCKETS = 4, PIECE_BYTES = 1024, TYPE_ROOM = 128, REBOOT_MS = 500 };

// Of the request being read; 0 between requests, as each one closes its connection.
static bk_time deadline;

// A double holds whole numbers up to 2^53.
static bool read_whole(const cJSON *item, int64_t *number) {
    double value = cJSON_GetNumberValue(item); // NaN for anything else
    bool small = value >= -0x1p53 && value <= 0x1p53;
    *number = small ? (int64_t)value : 0;
    return small && (double)*number == value;
}

static int read_numbers(const char *json, size_t size, const char *key, int64_t *numbers,
                        int room) {
    cJSON *root = cJSON_ParseWithLengthOpts(json, size + 1, NULL, true);
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(root, key);
    int count = 0;
    if (cJSON_IsArray(value)) {
        for (const cJSON *item = value->child; item && count >= 0; item = item->next) {
            count = count < room && read_whole(item, &numbers[count]) ? count + 1 : -1;
        }
    } else {
        count = read_whole(value, numbers) ? 1 : -1;
    }
    cJSON_Delete(root);
    return count;
}

// The server's own time-out is for each read, so a slow sender could hold it for ever.
static int receive_in_time(httpd_handle_t server, int socket, char *bytes, size_t size, int flags) {
    deadline = deadline ? deadline : port_now() + REQUEST_SECONDS * SECOND;
    int received = port_now() < deadline ? recv(socket, bytes, size, flags) : -1;
    return received < 0 ? HTTPD_SOCK_ERR_FAIL : received;
}

static esp_err_t on_open(httpd_handle_t server, int socket) {
    return httpd_sess_set_recv_override(server, socket, receive_in_time);
}

static void on_close(httpd_handle_t server, int socket) {
    deadline = 0;
    close(socket);
}

static bool begin(shared_brick *shared, httpd_req_t *request) {
    char authorization[BK_AUTHORIZATION_ROOM] = "", type[TYPE_ROOM] = "";
    httpd_req_get_hdr_value_str(request, "Authorization", authorization, sizeof authorization);
    httpd_req_get_hdr_value_str(request, "Content-Type", type, sizeof type);
    bk_request_head head = {http_method_str(request->method), request->uri, authorization, type,
                            request->content_len};
    port_lock(shared->core);
    bool wanted = bk_service_begin(&shared->service, &head, port_now());
    port_unlock(shared->core);
    deadline += wanted && bk_service_is_upload(&shared->service)
                    ? (bk_time)head.length * MICROSECONDS_A_BYTE
                    : 0;
    return wanted;
}

static esp_err_t on_request(httpd_req_t *request) {
    shared_brick *shared = request->user_ctx;
    char piece[PIECE_BYTES];
    // A refused body is read too: closing on unread bytes would reset the connection, answer and
    // all.
    bool wanted = begin(shared, request);
    for (int size; (size = httpd_req_recv(request, piece, sizeof piece)) > 0;) {
        port_lock(shared->core);
        wanted = wanted && bk_service_feed(&shared->service, piece, size);
        port_unlock(shared->core);
    }
    port_lock(shared->core);
    bk_answer answer = bk_service_finish(&shared->service, port_now());
    port_unlock(shared->core);
    xQueueSend(shared->events, &(brick_event){FROM_COMMAND}, 0);

    httpd_resp_set_status(request, answer.status);
    httpd_resp_set_type(request, answer.type);
    httpd_resp_set_hdr(request, "Connection", "close");
    httpd_resp_sendstr(request, answer.text);
    if (answer.reboot) {
        vTaskDelay(pdMS_TO_TICKS(REBOOT_MS));
        esp_restart();
    }
    return ESP_FAIL; // which is how a handler closes its connection
}

void server_start(shared_brick *shared) {
    static mbedtls_md_context_t digest;
    bk_service *service = &shared->service;
    service->brick = &shared->brick;
    service->firmware = esp_app_get_description()->version;
    service->port.numbers = read_numbers;
    update_serve(&service->port);
    ESP_ERROR_CHECK(bk_crypto_mbedtls(&digest, &service->port.crypto) ? ESP_OK : ESP_ERR_NO_MEM);

    httpd_config_t config = HTTPD_DEFAULT_CONFIG();
    config.server_port = SERVER_PORT;
    config.task_priority = PRIORITY_SERVER;
    config.stack_size = STACK_BYTES;
    config.max_open_sockets = SOCKETS;
    config.lru_purge_enable = true;
    config.recv_wait_timeout = config.send_wait_timeout = REQUEST_SECONDS;
    config.open_fn = on_open;
    config.close_fn = on_close;
    config.uri_match_fn = httpd_uri_match_wildcard;
    httpd_uri_t everything = {
        .uri = "*", .method = HTTP_ANY, .handler = on_request, .user_ctx = shared};
    httpd_handle_t server;
    ESP_ERROR_CHECK(httpd_start(&server, &config));
    ESP_ERROR_CHECK(httpd_register_uri_handler(server, &everything));
}
