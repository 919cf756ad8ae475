// SPDX-License-Identifier: GPL-3.0-or-later
/* Scales pictures with stb, and writes them to standard output one after another. */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <stb_image.h>
#include <stb_image_resize.h>
#include <stb_image_write.h>

#define JPEG_QUALITY 85

static void write_bytes(void *file, void *bytes, int size)
{
	if (fwrite(bytes, 1, size, file) != (size_t)size)
		err(1, "cannot write");
}

static void scale(const char *path, int new_width, bool png)
{
	int width, height, new_height, channels, written;
	unsigned char *pixels, *scaled;

	pixels = stbi_load(path, &width, &height, &channels, 0);
	if (!pixels)
		errx(1, "%s: %s", path, stbi_failure_reason());

	new_height = (int)(((long)height * new_width + width - 1) / width);
	scaled = calloc((size_t)new_width * new_height, channels);
	if (!scaled || !stbir_resize_uint8(pixels, width, height, 0, scaled, new_width, new_height,
					   0, channels))
		errx(1, "%s: out of memory", path);

	if (png)
		written = stbi_write_png_to_func(write_bytes, stdout, new_width, new_height,
						 channels, scaled, 0);
	else
		written = stbi_write_jpg_to_func(write_bytes, stdout, new_width, new_height,
						 channels, scaled, JPEG_QUALITY);
	if (!written)
		errx(1, "%s: cannot encode", path);
	free(scaled);
	stbi_image_free(pixels);
}

int main(int argc, char **argv)
{
	bool png = false;
	int width = 0;

	for (int i = 1; i < argc; i++) {
		if (i + 1 < argc && (!strcmp(argv[i], "png") || !strcmp(argv[i], "jpeg"))) {
			png = !strcmp(argv[i], "png");
			width = (int)strtol(argv[++i], NULL, 10);
		} else if (width > 0) {
			scale(argv[i], width, png);
		} else {
			errx(2, "usage: thumbnail {jpeg|png WIDTH PICTURE...}...");
		}
	}
	return 0;
}
