/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Work that vectorising makes many times faster, so that no noise can hide the gain. */
#define LENGTH 4096

#define DEFINE_KERNEL(name)                                  \
	unsigned int name(unsigned char *data, int length)   \
	{                                                    \
		unsigned char top = 0;                       \
                                                             \
		for (int i = 0; i < length; i++) {           \
			data[i] += (data[i] >> 3) + 7;       \
			top = data[i] > top ? data[i] : top; \
		}                                            \
		return top;                                  \
	}

static inline unsigned int repeat(unsigned int (*kernel)(unsigned char *, int), int times)
{
	unsigned char data[LENGTH] = { 1, 2, 3 };
	unsigned int sum = 0;

	while (times--)
		sum = sum * 31 + kernel(data, LENGTH);
	return sum;
}
