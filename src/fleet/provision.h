#ifndef BK_FLEET_PROVISION_H
#define BK_FLEET_PROVISION_H

#include "brick/store.h"
#include <bricks/fleet.h>

// Fills a record that starts as zeros. It then holds secrets, whatever the status.
bk_status bk_provision_describe(const bk_fleet_provision_options *options, bk_provision *provision,
                                bk_error *error);

#endif
