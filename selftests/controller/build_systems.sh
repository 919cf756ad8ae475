# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# Takes sample_project/ through a build system as a user would. Each use_SYSTEM FOLDER sets the
# shell lines $configure, $build and $clean, which honour CC, and the path of the $library.

. "$HERE/sample_project.sh"

export CCACHE_DIR="$TMP/ccache"

# shellcheck disable=SC2016
use_make()
{
	configure="mkdir -p $1"
	build="make -j2 -C $1 -f \"\$PWD/plain.mk\" "'${CC:+"CC=$CC"}'
	clean="$build clean"
	library=$1/libblend.so
}

use_autotools()
{
	configure="{ [ -e configure ] || autoreconf -i; } && top=\$PWD && mkdir -p $1 && cd $1 &&
		\$top/configure"
	build="make -j2 -C $1"
	clean="$build clean"
	library=$1/.libs/libblend.so
}

use_cmake()
{
	configure="cmake -B $1 -DCMAKE_BUILD_TYPE=RelWithDebInfo"
	build="cmake --build $1 -j2"
	clean="$build --target clean"
	library=$1/libblend.so
}

use_cmake_ninja()
{
	use_cmake "$1"
	configure="$configure -G Ninja"
}

use_meson()
{
	configure="meson setup $1"
	build="ninja -j2 -C $1"
	clean="$build clean"
	library=$1/libblend.so
}

sources()
{
	(cd "$HERE/sample_project" && find . -type f) | sort | xargs cksum
}

# optimises SYSTEM FOLDER WHEN [CC]: WHEN is `configured` beforehand, or `afresh` in each build.
# The first leaves CMake with the absolute path of the real compiler.
optimises()
{
	checkout "$(mktemp -u "$TMP/first.XXXXXX")"
	before=$(sources)
	"use_$1" "$2"
	[ -z "$4" ] || export CC="$4"
	sh -c "($configure) && $build"
	expected=$("$2/prog" input)

	if [ "$3" = configured ]; then
		optimize 0 --build "$build" --clean "$clean" --run "$2/prog {}" input
	else
		optimize 0 --build "($configure) && $build" --clean "rm -rf $2" \
			--run "$2/prog {}" input
	fi
	follows_plan "$library"
	equal "$("$2/prog" input)" "$expected"
	equal "$(sources)" "$before"

	# Nothing that the build depends on went away with sboctl.
	sh -c "$build"
	follows_plan "$library"

	echo '/* edited */' >>src/blend.c
	exits 0 sboctl build -- sh -c "$build"
	not complained 'did not call GCC'
	follows_plan "$library"
}

cache_hits()
{
	ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { n += $2 } END { print n }'
}

# rebuilds SYSTEM FOLDER: from the plan in this folder, in another checkout, behind ccache.
rebuilds()
{
	first=$PWD
	checkout "$(mktemp -u "$TMP/second.XXXXXX")"
	cp "$first"/sbo.p* .
	rm -rf "$first"
	"use_$1" "$2"
	export CC="ccache sbo-cc -fmultiver_plan=$PWD/sbo.plan"
	# ccache takes its quickest path only for files that are not brand new.
	export CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime
	sh -c "($configure) && $build"
	follows_plan "$library"
	equal "$(SBO_POLICY=rotate SBO_REPORT=$PWD/report "$2/prog" input)" "$expected"
	equal "$(jq -r '.functions[] | select(.switches > 0).name' report)" blend

	hits=$(cache_hits)
	sh -c "$clean && $build"
	not equal "$(cache_hits)" "$hits"

	printf '\tversion aggressive\n' >"$TMP/line"
	sed -i "/^[[:space:]]version /{r $TMP/line
		:rest; n; b rest}" sbo.plan
	sh -c "$build"
	follows_plan "$library"
}

# fits SYSTEM FOLDER WHEN [CC]
fits()
{
	optimises "$@"
	rebuilds "$1" "$2"
}
