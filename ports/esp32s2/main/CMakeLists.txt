get_filename_component(src "${CMAKE_CURRENT_LIST_DIR}/../../../src" ABSOLUTE)

idf_component_register(
    SRC_DIRS . "${src}/cell" "${src}/wire" "${src}/brick"
    PRIV_INCLUDE_DIRS "${src}"
    PRIV_REQUIRES app_update esp_app_format esp_driver_gpio esp_driver_gptimer esp_driver_rmt
                  esp_event esp_http_client esp_http_server esp_netif esp_partition esp_psram
                  esp_timer esp_wifi json lwip mbedtls)

target_sources(${COMPONENT_LIB} PRIVATE "${src}/fleet/crypto.c")
target_compile_options(${COMPONENT_LIB} PRIVATE -ffp-contract=off -Wno-missing-field-initializers)
