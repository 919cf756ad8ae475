# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016,SC2034,SC2154 # harness/recipe.sh has the other half

source=libstb
build='make stb_image.o stb_image_resize.o stb_image_write.o CC=gcc CFLAGS="-O2 -DSTBI_NO_SIMD" &&'
build+=' gcc -O2 -I. -o thumbnail thumbnail.c stb_image*.o -lm'
clean='rm -f thumbnail ./*.o'
binary=thumbnail
run='./thumbnail $(cat {})'
kinds=(jpeg png upscale)
workloads=(thumbnail.c)

configure() {
	cp "$BENCH/workloads/thumbnail.c" .
	# Trees hold the inputs under this name.
	rm -r data
}

make_inputs() {
	ln -s "$(package mate-backgrounds)"/usr/share/backgrounds/mate/* .
	job train-jpeg jpeg 320 data/nature/{Aqua,Dune,Garden,Storm}.jpg
	job eval-jpeg jpeg 400 data/nature/{Blinds,LadyBird,Wood,YellowFlower}.jpg
	job train-png png 320 data/desktop/{Ubuntu-Mate-Cold-no-logo,Stripes}.png \
		data/abstract/{Flow,Gulp}.png
	job eval-png png 400 data/desktop/{Ubuntu-Mate-Warm-no-logo,Float-into-MATE}.png \
		data/abstract/{Silk,Waves}.png
	job train-upscale jpeg 3200 data/nature/FreshFlower.jpg
	job eval-upscale jpeg 3000 data/nature/GreenMeadow.jpg
	job eval-short jpeg 64 data/nature/GreenMeadow.jpg
	for kind in "${kinds[@]}"; do
		cp "eval-$kind" "part-$kind"
	done
	cat part-* >mix
}
