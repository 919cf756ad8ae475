// SPDX-License-Identifier: GPL-3.0-or-later
/* Makes raw 4:2:0 video by panning and zooming over photographs, one scene for each. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#include <stb_image.h>
#include <stb_image_resize.h>

/* BT.601: the weights of red, green and blue in 256ths, an offset, and the subsampling. */
static const struct plane {
	int red, green, blue, offset, step;
} planes[] = {
	{ 66, 129, 25, 16, 1 },
	{ -38, -74, 112, 128, 2 },
	{ 112, -94, -18, 128, 2 },
};

static void write_plane(const struct plane *plane, const unsigned char *frame, int width,
			int height)
{
	for (int y = 0; y < height; y += plane->step) {
		for (int x = 0; x < width; x += plane->step) {
			const unsigned char *rgb = frame + 3 * ((size_t)y * width + x);
			int sum =
				plane->red * rgb[0] + plane->green * rgb[1] + plane->blue * rgb[2];

			putchar(sum / 256 + plane->offset);
		}
	}
}

static void write_scene(const char *path, int width, int height, int frames)
{
	unsigned char *frame = calloc((size_t)width * height, 3);
	int photo_width, photo_height;
	unsigned char *photo = stbi_load(path, &photo_width, &photo_height, NULL, 3);

	if (!frame || !photo)
		errx(1, "cannot load %s", path);
	for (int i = 0; i < frames; i++) {
		float progress = (float)i / (float)frames;
		float left = 0.2f + 0.1f * progress, top = 0.3f + 0.03f * progress;
		float side = 0.4f - 0.04f * progress;

		if (!stbir_resize_region(photo, photo_width, photo_height, 0, frame, width, height,
					 0, STBIR_TYPE_UINT8, 3, STBIR_ALPHA_CHANNEL_NONE, 0,
					 STBIR_EDGE_CLAMP, STBIR_EDGE_CLAMP, STBIR_FILTER_DEFAULT,
					 STBIR_FILTER_DEFAULT, STBIR_COLORSPACE_LINEAR, NULL, left,
					 top, left + side, top + side))
			errx(1, "cannot scale %s", path);
		for (size_t p = 0; p < sizeof(planes) / sizeof(*planes); p++)
			write_plane(&planes[p], frame, width, height);
	}
	stbi_image_free(photo);
	free(frame);
}

int main(int argc, char **argv)
{
	if (argc < 5)
		errx(2, "usage: pan WIDTH HEIGHT FRAMES JPEG...");
	for (int i = 4; i < argc; i++)
		write_scene(argv[i], (int)strtol(argv[1], NULL, 10), (int)strtol(argv[2], NULL, 10),
			    (int)strtol(argv[3], NULL, 10));
	if (fflush(stdout) || ferror(stdout))
		err(1, "cannot write");
	return 0;
}
