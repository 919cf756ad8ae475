# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# Compares programs built by plain GCC with the same programs with every function
# versioned, under each pinned version and under rotate. Source it after tap.sh.
#
# A build is a function, such as build_presets, that leaves ./versioned and sets $versions.

verdicts=$TMP/verdicts
compared=0
unversioned=0
unusable=0

# Keeps the verdicts, so that a long run goes on where it stopped unless SBO has changed.
resume_verdicts()
{
	verdicts=$O/differential/$(find "$O/lib/sbo" -type f | sort | xargs cat | digest)
}

digest()
{
	sha1sum | cut -c 1-16
}

# outcome SECONDS PROGRAM: its output and exit status. A limit on CPU time suits a busy machine.
outcome()
{
	prlimit --cpu="$1" --core=0 "$2" 2>/dev/null </dev/null
	echo "exit status $?"
}

# reference SOURCE ARGUMENT...: names the file that holds the outcome with plain GCC.
reference()
{
	file=$CACHE/references/$({ gcc --version && echo "$@" && cat "$1"; } | digest)
	if [ ! -f "$file" ]; then
		mkdir -p "${file%/*}"
		{ gcc -o plain "$@" && outcome 1 ./plain; } >"$file.$$" 2>/dev/null
		mv "$file.$$" "$file"
	fi
	echo "$file"
}

build_presets()
{
	versions=base,aggressive,o3,v3,v4
	sbo-cc -o versioned '-fmultiver_funcs=*' -fmultiver_versions=$versions "$@"
}

# The counting build is judged too.
train()
{
	rm -rf dumps && mkdir dumps
	sbo-cc -o counting -fmultiver_train=count "$@" &&
		SBO_TRAIN_DIR=$PWD/dumps outcome 60 ./counting | diff "$expected" -
}

# Every function gets every rewrite, with and without a profile, at each vector width.
build_rewritten()
{
	versions=base,narrow,guided,plain,wide
	train "$@" && "$OUT/helper_plan_all" dumps/* || return
	{
		printf 'sbo-plan 1\nprofiles all.profile\n'
		sed -n 's/^function \([^ ]*\) .*/\1/p' all.profile | while read -r symbol; do
			printf '%s\n' "function $symbol" 'version narrow o3 bold' \
				'version guided v3 bold branchless profile training' 'version plain v3 bold' 'version wide v4 bold'
		done
	} >all.plan
	sbo-cc -o versioned -fchecking -fmultiver_plan="$PWD/all.plan" "$@"
}

# Each program gets three of the search's tweaks.
build_guided()
{
	versions=base,guided,tuned
	train "$@" || return
	sha1sum <"$1" >seed
	presets=$(grep -l '^search tweak' "$O"/lib/sbo/presets/*.preset |
		shuf -n 3 --random-source=seed | xargs -r basename -s .preset)
	echo "tuned is v3 with" "$presets"
	# shellcheck disable=SC2086 # One word for each preset.
	"$OUT/helper_plan_all" dumps/* v3 $presets &&
		sbo-cc -o versioned -fmultiver_plan="$PWD/all.plan" "$@"
}

# judge BUILD SOURCE ARGUMENT...: the last line is same, unversioned, unusable or differs.
judge()
{
	build=$1
	shift
	expected=$(reference "$@")
	if [ "$(tail -c 14 "$expected")" != "exit status 0" ]; then
		echo unusable
		return
	fi
	rm -f versioned
	if ! "$build" "$@" >log 2>&1; then
		tail -n 15 log
		echo differs
		return
	fi
	for policy in $(echo "pin:$versions" | sed 's/,/ pin:/g') rotate; do
		SBO_POLICY=$policy outcome 60 ./versioned | diff "$expected" - >log && continue
		echo "under SBO_POLICY=$policy:"
		head -n 10 log
		echo differs
		return
	done
	if readelf -SW versioned | grep -q sbo_records; then
		echo same
	else
		echo unversioned
	fi
}

# compare NAME BUILD SOURCE ARGUMENT...: one case, unless the program is of no use.
compare()
{
	name=$1
	shift
	verdict=$verdicts/$(echo "$name $*" | digest)
	if [ ! -f "$verdict" ]; then
		mkdir -p "$verdicts"
		(judge "$@") >"$verdict.$$" 2>&1
		mv "$verdict.$$" "$verdict"
	fi
	case $(tail -n 1 "$verdict") in
	unusable) unusable=$((unusable + 1)) ;;
	unversioned) unversioned=$((unversioned + 1)) ;;
	same)
		compared=$((compared + 1))
		pass "$name"
		;;
	*)
		compared=$((compared + 1))
		diag "$(cat "$verdict")"
		diag "$*"
		fail "$name"
		;;
	esac
}

# Ends a batch. It fails if the plugin left most programs alone, which would prove nothing.
end_batch()
{
	diag "$1: $compared compared, $unversioned alike but with nothing to version," \
		"$unusable that fail or run for over a second with plain GCC"
	check "$1: most programs have versions" test $compared -gt $unversioned
	compared=0
	unversioned=0
	unusable=0
}

# compare_csmith BUILD FIRST-SEED COUNT: goes on until COUNT programs have been compared.
compare_csmith()
{
	seed=$2
	while [ $compared -lt "$3" ] && [ "$seed" -lt $(($2 + 3 * $3)) ]; do
		csmith --seed "$seed" --max-funcs 5 --max-block-depth 3 --max-array-dim 2 \
			--max-expr-complexity 6 >random.c
		compare "csmith seed $seed, ${1#build_}" "$1" random.c -O2 -w -I/usr/include/csmith
		seed=$((seed + 1))
	done
	check "csmith, ${1#build_}: $3 programs were usable" equal $compared "$3"
	end_batch "csmith, ${1#build_}"
}

# compare_kernels FIRST-SEED COUNT
compare_kernels()
{
	for seed in $(seq "$1" $(($1 + $2 - 1))); do
		"$OUT/helper_kernels" "$seed" >kernels.c
		compare "kernels seed $seed" build_rewritten kernels.c -O2 -w -fno-strict-aliasing
	done
	check "kernels: every program was usable" equal $compared "$2"
	end_batch kernels
}

# Links ./execute to GCC's execution tests, which are unpacked once.
unpack_torture()
{
	for tarball in /usr/src/gcc-*/gcc-*.tar.xz; do :; done
	torture=$CACHE/torture-${tarball##*/}.d
	if [ ! -d "$torture" ]; then
		mkdir -p "$torture.$$" &&
			tar -xf "$tarball" -C "$torture.$$" --strip-components=3 --wildcards \
				'*/gcc/testsuite/gcc.c-torture/execute' &&
			mv -T "$torture.$$" "$torture" || return
	fi
	ln -s "$torture/gcc.c-torture/execute" execute
}

# The flags that a test asks of DejaGnu on every target.
torture_flags()
{
	sed -nE 's/.*dg-(additional-)?options (\{ )?"([^"]*)" *\}.*/\3/p' "$1"
}

# compare_torture BUILD STEP: every STEP-th test.
compare_torture()
{
	for source in $(printf '%s\n' execute/*.c execute/ieee/*.c execute/builtins/*.c |
		grep -v -e '-lib\.c$' | LC_ALL=C sort | sed -n "1~$2p"); do
		case $source in
		# It asserts that a function is inlined early, which naming that function prevents.
		*/990208-1.c) continue ;;
		# It prints stack addresses.
		*/return-addr.c) continue ;;
		*/builtins/*)
			extra="${source%.c}-lib.c execute/builtins/lib/main.c -fno-tree-dse -fno-tracer
				-fno-tree-loop-distribute-patterns -fno-inline-functions"
			;;
		*/ieee/*) extra=-fno-inline ;;
		*) extra= ;;
		esac
		# shellcheck disable=SC2046,SC2086 # One word for each flag.
		compare "$source, ${1#build_}" "$1" "$source" -O2 -w $extra \
			$(torture_flags "$source") -lm
	done
	end_batch "torture, ${1#build_}"
}
