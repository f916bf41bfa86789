// Where training and evaluation compute. CUDA needs a build with `make CUDA=1`.
#ifndef BRICKS_DEVICE_H
#define BRICKS_DEVICE_H

typedef enum { BK_DEVICE_CPU, BK_DEVICE_CUDA } bk_device;
// By bk_device, and ending with NULL.
extern const char *const bk_device_names[];

#endif
