// The store's partition. It stays mapped, and ESP-IDF drops from the cache whatever it writes.
#include "port.h"

#include <esp_partition.h>

static const esp_partition_t *partition;

static const uint8_t *read_bytes(void *mapped, uint32_t at) {
    return (const uint8_t *)mapped + at;
}

static bool program_bytes(void *mapped, uint32_t at, const void *data, uint32_t size) {
    return esp_partition_write(partition, at, data, size) == ESP_OK;
}

static bool erase_sector(void *mapped, uint32_t at) {
    return esp_partition_erase_range(partition, at, BK_FLASH_SECTOR) == ESP_OK;
}

bk_flash flash_open(void) {
    partition =
        esp_partition_find_first(ESP_PARTITION_TYPE_ANY, ESP_PARTITION_SUBTYPE_ANY, "bricks");
    ESP_ERROR_CHECK(partition ? ESP_OK : ESP_ERR_NOT_FOUND);
    const void *mapped;
    esp_partition_mmap_handle_t mapping;
    ESP_ERROR_CHECK(esp_partition_mmap(partition, 0, BK_STORE_SIZE, ESP_PARTITION_MMAP_DATA,
                                       &mapped, &mapping));
    return (bk_flash){(void *)mapped, read_bytes, program_bytes, erase_sector};
}
