/* SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BLEND_H
#define BLEND_H

#include <stddef.h>

void blend(unsigned char *picture, const unsigned char *layer, size_t size);

#endif
