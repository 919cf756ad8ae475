// SPDX-License-Identifier: GPL-3.0-or-later
#include "blend.h"

/* GCC vectorises this at -O3 but not at -O2, so any machine has a version worth keeping. */
void blend(unsigned char *picture, const unsigned char *layer, size_t size)
{
	for (size_t i = 0; i < size; i++)
		picture[i] = (unsigned char)((picture[i] + layer[i]) ^ 0x5b) + (layer[i] & 7);
}
