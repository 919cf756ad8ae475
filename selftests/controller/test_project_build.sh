#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# The compiler shim, and saved builds.
# shellcheck disable=SC2016

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/project.sh"

hard_coded_gcc()
{
	new_project
	before=$(cat lib.c main.c Makefile | cksum)
	runs_each_build
	printed '^built plain: 2 compiled, 1 saved'
	equal "$(./prog)" 1
	equal "$(cat lib.c main.c Makefile | cksum)" "$before"
}
check "flags reach a hard-coded gcc, and the plain build comes back" hard_coded_gcc

with_compiler()
{
	new_project
	runs_each_build --build "make -j2 CC='$1'"
}
check "a compiler named by absolute path" with_compiler "$(command -v gcc)"
check "a compiler named with its triplet" with_compiler "$(gcc -dumpmachine)-gcc"
check "sbo-cc as the project's own compiler" with_compiler sbo-cc

earlier_plan()
{
	new_project
	echo 'no longer a plan' >sbo.plan
	runs_each_build --build 'make CC="sbo-cc -fmultiver_plan=sbo.plan"'
}
check "a plan that the project already builds with is set aside" earlier_plan

wrapper_in_environment()
{
	new_project
	printf '#!/bin/sh\nexec gcc -DWRAPPED "$@"\n' >"$TMP/wrapper"
	printf '#ifndef WRAPPED\n#error\n#endif\n' >>lib.c
	chmod +x "$TMP/wrapper"
	export CC="$TMP/wrapper"
	runs_each_build --build 'make -e'
}
check "CC from the environment" wrapper_in_environment

with_ccache()
{
	new_project
	mkdir "$TMP/masquerade$1"
	ln -s "$(command -v ccache)" "$TMP/masquerade$1/gcc"
	export CCACHE_DIR="$TMP/ccache"
	[ "$1" = gcc ] && PATH=$TMP/masquerade$1:$PATH
	make CC="$1"
	runs_each_build --build "make CC='$1'"
}
check "ccache returns no stale object" with_ccache "ccache gcc"
check "nor does it in disguise" with_ccache gcc

probes()
{
	new_project
	printf '#ifdef ANSWER\n#error\n#endif\nint main(void) { return 0; }\n' >conftest.c
	mkdir -p CMakeFiles/CMakeTmp meson-private
	cp conftest.c CMakeFiles/CMakeTmp/src.c
	cp conftest.c meson-private/testfile.c
	runs_each_build --build 'cc -c conftest.c && (cd CMakeFiles/CMakeTmp && cc -c src.c) &&
		cc -c "$PWD/meson-private/testfile.c" && make'
	printed '2 compiled'
}
check "configure probes get the plain compiler" probes

idle_shim()
{
	new_project
	drive 0 --flag=-DANSWER=2
	.sbo/bin/cc -o later main.c lib.c
	equal "$(./later)" 1
}
check "outside sboctl the shim is the compiler" idle_shim

refused()
{
	expected=$1
	shift
	new_project
	drive 1 --flag=-DANSWER=2 "$@"
	complained "$expected"
}
check "a build that compiles nothing names --clean" refused 'nothing.*--clean' --clean true
if command -v clang >/dev/null; then
	check "Clang is told what to do" refused 'CC=gcc' --build 'make CC=clang'
else
	skip "Clang is told what to do" "there is no clang"
fi
check "a clean that removes .sbo is told to spare it" refused 'spare' --clean 'rm -rf .sbo'
check "a run of something else is refused" refused 'used nothing' --run 'echo 1'
check "a run of a copy is refused" refused 'without copying' --run 'cp prog copy && ./copy'
check "a run without the preload is refused" refused LD_PRELOAD --run 'env -i sh -c ./prog'

partial_clean()
{
	new_project
	drive 1 --flag=-DANSWER=2 --clean 'rm -f main.o; [ -e spare ] || rm -f lib.o' \
		--build 'make; ./prog | grep -q 1 || touch spare'
	complained 'did not compile .*lib.o again'
	complained 'could not restore the plain build'
}
check "an object left from another build is noticed" partial_clean

failed_build()
{
	new_project
	drive 1 --flag=-DANSWER=undeclared
	complained '--build exited with status 2'
	complained '[$] make'
	complained '[|] .*error.*undeclared'
	equal "$(./prog)" 1
}
check "a failed build shows why, and is undone" failed_build

second_sboctl()
{
	new_project
	drive 1 --build "'$HELPER' --build make --run ./prog"
	complained 'another sboctl'
}
check "one sboctl works on a project at a time" second_sboctl

same_digest()
{
	new_project
	drive 0 --flag=-DANSWER=1 --flag=-DANSWER=2
	equal "$(awk '/^built/ { print $NF }' "$TMP/stdout" | uniq | wc -l)" 2
}
check "identical builds have one digest" same_digest

saved()
{
	new_project
	runs_each_build --clean 'rm -rf prog ./*.o ./*.so bin lib' "$@"
}
library='cc -shared -fPIC -o libanswer.so lib.c && cc -o prog main.c -L. -lanswer'
check "a static program" saved --build 'make LDFLAGS=-static'
check "a program that is renamed" saved --build 'make && mkdir bin && mv prog bin/x' --run bin/x
check "a program started by env" saved --run 'PATH=.:$PATH env -u HOME prog'
check "a program started by make" saved --run 'echo "x:; ./prog" | make -sf -'
check "a library found by DT_RPATH" saved \
	--build "$library"' -Wl,--disable-new-dtags,-rpath,"$PWD"'
check "a library found by \$ORIGIN" saved --build "$library -Wl,-rpath,'\$ORIGIN'"
check "a library found by LD_LIBRARY_PATH" saved --build "$library" \
	--run 'LD_LIBRARY_PATH=. ./prog'
check "a program and library installed elsewhere" saved --run "$TMP/usr/bin/prog" \
	--build "$library -Wl,-rpath,$TMP/usr/lib && install -D -t $TMP/usr/bin prog &&
		install -D -t $TMP/usr/lib libanswer.so"

plugin_and_data()
{
	new_project
	mkdir bin share
	echo ./plugin.so >share/name
	cat >host.c <<-'EOF'
		#include <dlfcn.h>
		#include <stdio.h>
		#include <string.h>
		#include <unistd.h>
		int main(void)
		{
			static char path[4096];
			readlink("/proc/self/exe", path, 4000);
			strcpy(strrchr(path, '/'), "/../share/name");
			fscanf(fopen(path, "r"), "%s", path);
			return printf("%d", ((int (*)(void))dlsym(dlopen(path, RTLD_NOW), "answer"))()) < 0;
		}
	EOF
	runs_each_build --build 'cc -shared -fPIC -o plugin.so lib.c && cc -o bin/host host.c' \
		--run bin/host
}
check "dlopen, and data found through /proc/self/exe" plugin_and_data

finish
