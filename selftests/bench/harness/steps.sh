# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2154 # set by load_recipe and run
#
# Runs the steps for each program, in $work/PROGRAM, which holds:
#
#   optimized, paper, untrained   SBO's builds, each with its NAME.log, and NAME.done if it worked
#   together, alone               the lines that results.awk reads, from time and from confirm
#   STEP.finished                 what the step depended on when it last succeeded

failures=()

remake() {
	rm -f "$1.done"
	cached "$PWD/$1" "${@:2}"
}

step_optimize() {
	remake optimized build_optimized
}

step_replan() {
	local from=$PWD/optimized/tree

	[[ -z $plans ]] || from=$plans/$program
	[[ -f $from/sbo.plan ]] || die "there is no $from/sbo.plan; run optimize first"
	rm -rf plan optimize.finished
	mkdir plan
	cp "$from"/sbo.p* plan
	# The cost of optimize belongs to the plan that it made.
	if [[ -z $plans && -f optimized/seconds ]]; then
		cp optimized/seconds plan
	fi
	remake optimized build_from_plan "$PWD/plan"
}

step_named() {
	local failed

	attempt remake paper build_paper
	failed=$status
	remake untrained build_untrained
	return "$failed"
}

step_static() {
	local name failed=0

	for name in O2 $(rivals); do
		attempt static_build "$name" >/dev/null
		failed=$((failed || status))
	done
	if [[ $(rivals) == *v3* ]] && cmp -s "$(static_build O3)/$binary" "$(static_build v3)/$binary"; then
		die "flags do not reach the compiler; the recipe must build with the gcc on PATH"
	fi
	return "$failed"
}

# record FILE COMMAND...: keeps the command's results, and fails if they show a broken build.
record() {
	"${@:2}" >"$1.partial"
	mv "$1.partial" "$1"
	! grep -Eq '^(failed|wrong) ' "$1"
}

# Earlier figures from confirm may be those of other binaries.
step_time() {
	rm -f alone confirm.finished quick.finished
	record together measure_together
}

step_quick() {
	rm -f alone confirm.finished time.finished
	record together measure_quick
}

step_confirm() {
	[[ -f together ]] || die "$program has not been timed; run time first"
	record alone measure_alone
}

# Prints a digest of all that a step's result depends on.
dependencies() {
	{
		echo "$data_key $plans"
		case $1 in
		time | quick | confirm)
			echo "$TOGETHER_ROUNDS"
			cat {optimized,paper,untrained}/"$binary"
			;;
		*) find "$O/bin" "$O/lib" -type f -print0 | sort -z | xargs -0r cat ;;
		esac 2>/dev/null || true
	} | digest
}

# run_step STEP PROGRAM
run_step() {
	local key start=$SECONDS

	load_recipe "$2"
	mkdir -p "$work/$2"
	cd "$work/$2" || exit
	key=$(dependencies "$1")
	if $resume && [[ -f $1.finished && $(<"$1.finished") == "$key" ]]; then
		return
	fi
	rm -f "$1.finished"
	say "$1..."
	"step_$1"
	echo "$key" >"$1.finished"
	say "$1 took $((SECONDS - start)) s"
}

allowed_cpus() {
	local range

	sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status | tr , '\n' | while read -r range; do
		seq "${range%-*}" "${range#*-}"
	done
}

# work_through QUEUE CPU: runs the lines that no other worker has claimed. Prints those that fail.
work_through() {
	local step name

	# A job in the background would otherwise ignore Ctrl-C.
	trap - INT
	((nr_jobs == 1)) || taskset -cp "$2" $BASHPID >/dev/null
	while read -r step name; do
		mkdir "$1/$step-$name" 2>/dev/null || continue
		attempt run_step "$step" "$name" </dev/null >&2
		((status == 0)) || echo "$name: $step"
	done <"$1/list"
}

# run_steps STEP...: runs those that were asked for, on every program, and waits for them all.
run_steps() {
	local step queue cpu

	mkdir -p "$work"
	queue=$(mktemp -d "$work/queue.XXXXXX")
	for step; do
		[[ ! -v asked[$step] ]] || printf '%s\n' "${programs[@]/#/$step }"
	done >"$queue/list"
	for cpu in $(allowed_cpus | tail -n "$nr_jobs"); do
		work_through "$queue" "$cpu" >>"$queue/failures" &
	done
	wait
	mapfile -t -O "${#failures[@]}" failures <"$queue/failures"
	rm -r "$queue"
}

small_benchmarks() {
	basename -s .sh "$BENCH"/*.sh | grep -vx demo
}

# Each prints Markdown, which is kept for the document.
run_small_benchmarks() {
	local name script result

	mkdir -p "$work/small"
	for name in $(small_benchmarks); do
		script=$BENCH/$name.sh result=$work/small/$name.md
		if $resume && [[ $result -nt $O/bin/sboctl ]]; then
			continue
		fi
		echo "$name..." >&2
		rm -f "$result"
		if "$script" </dev/null | tee "$result.partial"; then
			mv "$result.partial" "$result"
		else
			failures+=("$name")
		fi
		echo
	done
}
