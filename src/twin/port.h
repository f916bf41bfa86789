// A twin's bricks as a port sees them, for whoever gives them commands.
#ifndef BK_TWIN_PORT_H
#define BK_TWIN_PORT_H

#include "brick/brick.h"
#include "flash/emulated.h"
#include <bricks/twin.h>

// The core, whose `store` is its own, and in `now` its clock. NULL while it has no power. Both
// pointers stay the same for as long as the twin lasts.
bk_brick *bk_twin_core(bk_twin *twin, int brick, bk_time *now);
bk_emulated_flash *bk_twin_flash(bk_twin *twin, int brick);
// Call it after changing a core, before the twin advances.
void bk_twin_wake(bk_twin *twin, int brick);
// BK_EVENT_ADD, _REMOVE, _REBOOT or _PRESS, now. A brick that gets power back reads its flash anew.
void bk_twin_act(bk_twin *twin, int brick, bk_event_kind kind);

#endif
