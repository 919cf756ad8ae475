# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2154 # set by run
#
# Turns the results in $work into tables, and into docs/benchmarks.md and its chart.

# report VIEW PROGRAM...: see report.awk.
report() (
	cd "$work" || exit
	files=()
	for name in "${@:2}"; do
		if [[ ! -f $name/together ]]; then
			echo "$name has not been timed, and is left out" >&2
			continue
		fi
		files+=("$name/together")
		[[ ! -f $name/alone ]] || files+=("$name/alone")
	done
	((${#files[@]})) || die "there are no results in $work; run the time step first"
	awk -v view="$1" -f "$BENCH/harness/results.awk" -f "$BENCH/harness/report.awk" "${files[@]}"
)

is_fully_timed() {
	[[ -f $work/$1/together ]] && ! grep -q '^fact partial' "$work/$1/together"
}

all_results() {
	local name further=()

	report tables "$@"
	for name in $(further_programs); do
		! is_fully_timed "$name" || further+=("$name")
	done
	((${#further[@]} == 0)) || report further "${further[@]}"
	for name in $(small_benchmarks); do
		cat "$work/small/$name.md" 2>/dev/null ||
			echo "\`selftests/bench/$name.sh\` was not run, or failed."
		echo
	done
}

write_document() {
	local document=$TOP/docs/benchmarks.md name names

	mapfile -t names < <(main_programs)
	for name in "${names[@]}"; do
		is_fully_timed "$name" || die "the document needs every program; run: $0 time $name"
	done
	all_results "${names[@]}" | cat -s >"$work/tables.md"
	report chart "${names[@]}" | chart 'Speedup on inputs not trained on' >"$work/chart.svg"
	sed -e "/^<!-- generated/r $work/tables.md" \
		-e '/^<!-- generated/,/^<!-- end of generated/{/^<!--/!d}' "$document" >"$work/document"
	cp "$work/document" "$document"
	cp "$work/chart.svg" "${document%.md}.svg"
	echo "Rewrote $document"
}
