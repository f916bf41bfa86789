// fleet provision
#include "fleet_driver.h"

#include "brick/command_text.h"
#include "fleet/address.h"
#include <string.h>

#define PLAIN_IN_A_SHELL "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"

static void report(const cli_call *call, const bk_fleet_provision_options *settings,
                   const char *output) {
    if (call->json) {
        cli_print_json(json_pack("{so si so}", "out", cli_json_text(output), "offset",
                                 BK_PROVISION_OFFSET, "key", cli_json_text(settings->key)));
        return;
    }
    bool needs_quotes = output[strspn(output, PLAIN_IN_A_SHELL)];
    printf("Wrote the image. It holds the key%s, so keep it private. Give it to each brick:\n"
           "  esptool.py --chip esp32s2 write_flash %#x %s\n",
           settings->password_file ? " and the password" : "", BK_PROVISION_OFFSET,
           needs_quotes ? "FILE" : output);
}

// Mending either mistake takes a cable to every brick.
static void warn_of_collector(const char *collector) {
    char address[BK_HOST_PORT_ROOM];
    if (!collector) {
        cli_note("Without --collector, these bricks will neither check in nor post their runs.");
    } else if (bk_address_read(collector, BK_COLLECTOR_PORT, address, NULL) == BK_OK &&
               (bk_after_word(address, "127.") || bk_after_word(address, "localhost:") ||
                bk_after_word(address, "[::1]") || bk_after_word(address, "0.0.0.0"))) {
        cli_note("Real bricks cannot reach %s. Give --collector this machine's address on their "
                 "network.",
                 address);
    }
}

int cli_fleet_provision(int argc, char **argv) {
    bk_fleet_provision_options settings = {0};
    const char *output = NULL;
    bool open_network = false;
    cli_outfit outfit;
    cli_outfit_init(&outfit);
    const cli_option options[] = {
        {"out", "FILE", "where the image goes", 'o', .required = true, .text = &output},
        {"network", "NAME", "the Wi-Fi network", .required = true, .text = &settings.network},
        {"password-file", "FILE", "a file with its password", .text = &settings.password_file},
        {"open", NULL, "the network has no password", .flag = &open_network},
        {.group = outfit.options},
        {0},
    };
    const cli_usage usage = {
        "fleet provision",
        "",
        0,
        0,
        "Writes the flash image that gives bricks their network, their collector, the fleet's key\n"
        "and a first model. All bricks of a fleet get the same image.",
        "bricks fleet provision -o fleet.bin --network lab --password-file wifi.txt \\\n"
        "    --collector 192.168.1.10",
        options};
    cli_call call = cli_parse(argc, argv, &usage);
    if (open_network == (settings.password_file != NULL)) {
        cli_misuse(&call, "give either --password-file FILE or --open");
    }
    bk_error error;
    bk_model *model = NULL;
    bk_status status = cli_outfit_load(&outfit, &model, &error);
    settings.key = outfit.key;
    settings.collector = outfit.collector;
    settings.model = model;
    status = status ? status : bk_fleet_provision(&settings, output, &error);
    if (status == BK_OK) {
        warn_of_collector(outfit.collector);
        report(&call, &settings, output);
    }
    bk_model_free(model);
    return cli_finish(&call, status, &error);
}
