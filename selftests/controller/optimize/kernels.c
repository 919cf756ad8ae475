// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel.h"

unsigned int stir(unsigned char *data, int length);
unsigned int shake(unsigned char *data, int length);
unsigned int fickle(unsigned char *data, int length);

DEFINE_KERNEL(stir)
DEFINE_KERNEL(shake)

/* Like latent undefined behaviour, its result depends on how hard it was optimised. */
unsigned int fickle(unsigned char *data, int length)
{
	unsigned int sum = 0;

	for (int i = 0; i < length; i++)
		for (int j = 0; j < 4; j++)
			sum += data[(i * j) % length] * (__builtin_constant_p(j) + 1) / (i + j + 1);
	return sum;
}
