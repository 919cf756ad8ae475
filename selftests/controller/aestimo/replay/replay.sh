# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# Makes the plugin replay decisions that GCC would never make.

PLUGIN=$O/lib/sbo/$(gcc -dumpmachine)/$(gcc -dumpversion)/aestimo.so

# logged_build FOLDER COMPILER ARGUMENT...: builds and runs ./prog, and checks GCC's own state.
logged_build()
{
	folder=$1 compiler=$2
	shift 2
	rm -rf "$folder"
	mkdir "$folder"
	"$compiler" -w -fchecking -fplugin="$PLUGIN" -fplugin-arg-aestimo-log="$folder" "$@" -o prog
	./prog >"$folder/output"
}

# replays_at_random SEED COMPILER ARGUMENT...: the second round reaches calls in inlined copies.
replays_at_random()
{
	seed=$1
	shift
	"$@" -w -o prog
	./prog >expected
	logged_build made "$@"
	for round in 1 2; do
		rm -rf wanted
		mkdir wanted
		for log in made/*.log; do
			awk -v seed="$seed$round" 'BEGIN { srand(seed) }
				{ print $1, rand() < 0.7 ? "yes" : "no" }' "$log" >"wanted/${log#made/}"
		done
		logged_build made "$@" -fplugin-arg-aestimo-replay-inlining=wanted \
			-fplugin-arg-aestimo-replay-if-conversion=wanted
		cmp expected made/output
	done
}

# Prints how many inlining choices were wanted as $1 and made as $2.
inlinings()
{
	awk -v wanted="$1" -v made="$2" 'NR == FNR { answer[$1] = $2; next }
		answer[$1] == wanted && $2 == made { count++ } END { print count + 0 }' \
		wanted/*.inlining.log made/*.inlining.log
}
