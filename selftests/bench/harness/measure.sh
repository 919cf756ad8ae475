# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2154 # set by load_recipe
#
# Checks and times builds of the loaded program. It prints the lines that results.awk reads.

TOGETHER_ROUNDS=${SBO_BENCH_ROUNDS:-3}
ALONE_ROUNDS=$((2 * TOGETHER_ROUNDS))
SHORT_ROUNDS=$((40 * TOGETHER_ROUNDS))

# A contender is a build's folder and the variables that it runs with.
declare -A folder variables

say() {
	echo "$program: $*" >&2
}

# enter NAME DIR [VARIABLE=VALUE...]: adds a contender, if its outputs are those of -O2.
enter() {
	local outputs

	if [[ -f $2/outputs ]]; then
		outputs=$(<"$2/outputs")
	else
		outputs=$(digest_outputs "${@:2}")
	fi
	if [[ $1 == O2 || $outputs == "$(<"${folder[O2]}/outputs")" ]]; then
		folder[$1]=$2 variables[$1]=${*:3}
	else
		say "$1 gives the wrong output"
		echo "wrong $1"
	fi
}

enter_static() {
	local name status

	for name; do
		attempt static_build "$name" >folder
		if ((status)); then
			echo "failed $name"
		else
			enter "$name" "$(<folder)"
		fi
	done
}

# -O2 and a copy of it. How far apart they come out is the noise.
enter_reference() {
	local plain

	plain=$(static_build O2)
	enter O2 "$plain"
	rm -rf control
	cp -a "$plain" control
	enter control "$PWD/control"
}

# is_built NAME: did one of SBO's builds work? One that was tried and did not is reported.
is_built() {
	[[ -f $1.done ]] && return
	[[ ! -f $1.log ]] || echo "failed $1"
	return 1
}

# time_on METHOD INPUT CONTENDER...: METHOD is together, alone or short.
time_on() {
	local method=$1 input=$2 name names=() commands=() options

	for name in O2 control "${@:3}"; do
		[[ -v folder[$name] ]] || continue
		names+=("speed $method ${input#data/eval-} $name")
		commands+=("$(command_for "${folder[$name]}" "$input" "${variables[$name]}") 2>/dev/null")
	done
	case $method in
	together) options=(-r "$TOGETHER_ROUNDS") ;;
	alone) options=(-b -r "$ALONE_ROUNDS") ;;
	short) options=(-b -r "$SHORT_ROUNDS") ;;
	esac
	paired "${options[@]}" "${commands[@]}" | paste <(printf '%s\n' "${names[@]}") -
}

time_all() {
	local input

	for input in "${evaluate[@]}"; do
		time_on "$1" "$input" "${@:2}"
	done
}

# fastest COUNT FILE: the best static builds in a file of results, other than -O2.
fastest() {
	awk -v rivals=" $(rivals) " '
		$2 == "together" && index(rivals, " " $4 " ") { score[$4] += log($5) }
		END { for (name in score) printf "%f %s\n", score[name], name }' "$2" |
		sort -rn | sed -n "1,$1s/.* //p"
}

# fact KEY COMMAND...: records what the command prints.
fact() {
	local value

	value=$("${@:2}")
	echo "fact $1 $value"
}

text_bytes() {
	size -A "$1/$binary" | awk '$1 ~ /^\.text/ { bytes += $2 } END { print bytes }'
}

# What the versions add, without the library.
version_bytes() {
	sboctl inspect --json "$1/$binary" | jq '.added_bytes // 0'
}

top_five_coverage() {
	top_five | awk '{ sum += $1 } END { print sum }'
}

cpu_model() {
	awk -F': ' '/^model name/ { name = $2 } /^cpu family/ { family = $2 }
		END { print name " (family " family ")" }' /proc/cpuinfo
}

# A cycle is two trials and an action, twelve times T1. The quickest run has room for six.
paper_periods() {
	local input commands=()

	for input in "${evaluate[@]}"; do
		commands+=("$(command_for "$PWD/paper" "$input" SBO_POLICY=pin:aggressive) 2>/dev/null")
	done
	paired -r 2 "${commands[@]}" | sort -nk3 |
		awk 'NR == 1 { t1 = int($3 * 1e6 / 72); printf "SBO_T1=%dus SBO_T2=%dus\n", t1, 10 * t1 }'
}

# Prints the score that oaaao used, and the fewest cycles that any input had.
paper_cycles() {
	local input

	for input in "${evaluate[@]}"; do
		run_on paper "$input" "${variables[paper]}" SBO_REPORT=report.json &>/dev/null
		jq -r '"\(.score) \(.duration_ns / (2 * .t1_ns + .t2_ns) | floor)"' paper/report.json
	done | sort -nk2 | sed -n 1p
}

enter_paper() {
	local periods

	is_built paper || return 0
	periods=$(paper_periods)
	enter paper "$PWD/paper" SBO_POLICY=oaaao "$periods"
}

enter_paper_versions() {
	[[ -v folder[paper] ]] || return 0
	enter pin-base "$PWD/paper" SBO_POLICY=pin:base
	enter pin-aggressive "$PWD/paper" SBO_POLICY=pin:aggressive
	fact coverage top_five_coverage
	fact text-paper text_bytes paper
	fact versions-paper version_bytes paper
	fact cycles paper_cycles
}

enter_untrained() {
	is_built untrained || return 0
	enter untrained "$PWD/untrained"
	if [[ -v folder[v3] ]]; then
		enter pin-v3 "$PWD/untrained" SBO_POLICY=pin:v3
	fi
}

enter_optimized() {
	is_built optimized || return 0
	enter sbo "$PWD/optimized"
	fact text-sbo text_bytes optimized
	fact versions-sbo version_bytes optimized
	if [[ -f optimized/seconds ]]; then
		fact optimize cat optimized/seconds
	fi
}

# best_policy_for INPUT: the command that runs it fastest, pinned to any version or left to choose.
best_policy_for() {
	local version commands=("$(command_for "$PWD/optimized" "$1")")

	for version in $(sboctl inspect --json "optimized/$binary" |
		jq -r '[.functions[].versions[].name] | unique[]'); do
		commands+=("$(command_for "$PWD/optimized" "$1" "SBO_POLICY=pin:$version")")
	done
	paired -r 2 "${commands[@]}" | paste - <(printf '%s\n' "${commands[@]}") |
		sort -rn | sed -n 1p | cut -f4
}

# One process that is fed all the parts, against a process for each with its best version.
time_mix() {
	local part separate=true

	[[ -v folder[sbo] && -f $data/mix ]] || return 0
	if ! cmp -s <(run_on "${folder[O2]}" data/mix) <(run_on optimized data/mix); then
		echo "wrong sbo-on-the-mix"
		return
	fi
	for part in "$data"/part-*; do
		[[ $part == */part-*.* ]] && continue
		separate+=" && ($(best_policy_for "data/${part##*/}"))"
	done
	paired -r "$ALONE_ROUNDS" "$separate" "$(command_for "$PWD/optimized" data/mix)" |
		sed -n '2s/^/mix /p'
}

start_results() {
	fact cpu cpu_model
	fact gcc gcc -dumpfullversion
	echo "fact rounds $TOGETHER_ROUNDS $ALONE_ROUNDS $SHORT_ROUNDS"
	[[ ! -f $data/mix ]] || echo "fact has-mix 1"
	enter_reference
	fact text-O2 text_bytes "${folder[O2]}"
}

# The latest timing of all the static builds, from which the quick step picks its rivals.
ranking_file() {
	echo "$CACHE/$program/ranking-$data_key.txt"
}

# time_with_rivals CONTENDER...: times them with all the static builds.
time_with_rivals() {
	# shellcheck disable=SC2046 # a list of names
	time_all together $(rivals) "$@" | tee ranking
	cp ranking "$(ranking_file)"
}

time_short() {
	[[ ! -v folder[sbo] ]] || time_on short data/eval-short sbo
}

measure_together() {
	start_results
	# shellcheck disable=SC2046
	enter_static $(rivals)
	enter_paper
	enter_paper_versions
	enter_untrained
	enter_optimized
	time_with_rivals paper pin-base pin-aggressive pin-v3 untrained sbo
	time_short
}

measure_quick() {
	local names

	start_results
	echo "fact partial quick"
	enter_optimized
	if [[ -f $(ranking_file) ]]; then
		mapfile -t names < <(fastest 3 "$(ranking_file)")
		enter_static "${names[@]}"
		time_all together "${names[@]}" sbo
	else
		# shellcheck disable=SC2046
		enter_static $(rivals)
		time_with_rivals sbo
	fi
	time_short
}

measure_alone() {
	local best

	best=$(fastest 1 together)
	enter_reference
	enter_static "$best"
	enter_paper
	if is_built optimized; then
		enter sbo "$PWD/optimized"
	fi
	time_all alone "$best" paper sbo
	time_mix
}
