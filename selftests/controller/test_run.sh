#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# sboctl run, around programs that leave a report of the test's choosing.
# shellcheck disable=SC2016 # The programs' own shell expands their variables.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/../harness/live.sh"

mkdir tmp
export TMPDIR="$TMP/tmp"

# reporter [JQ-FILTER]
cat >reporter <<'END'
#!/bin/sh
jq ".pid = $$ | ${1:-.}" "$HERE/data/report.json" >"${SBO_REPORT%/*}/$$.json"
echo output
END
chmod +x reporter

explains()
{
	exits 0 sboctl run -- ./reporter
	equal "$(cat stdout)" output
	contains stderr 'ran for 2 s: policy adaptive.*engine kmod'
	contains stderr '^blur +v3 +2.00x +12 +it won a trial; also tried o3 1.60x; v4 cannot run here'
	contains stderr 'never called: 1'
	contains stderr 'Not honoured: SBO_T1=soon: expected a time'
}

passes_settings()
{
	exits 0 sboctl run --policy pin:v3 --t1 1ms --t2 2s --max-isa baseline \
		sh -c 'echo "$SBO_POLICY $SBO_T1 $SBO_T2 $SBO_MAX_ISA" "$@"' sh --json '' 'a b' --
	equal "$(cat stdout)" 'pin:v3 1ms 2s baseline --json  a b --'
	equal "$(echo input | sboctl run cat 2>/dev/null)" input
}

refuses_before_running()
{
	exits 2 sboctl run --policy fastest -- touch ran
	exits 2 sboctl run --t2 10 -- touch ran
	exits 2 sboctl run --max-isa v9 -- touch ran
	exits 1 sboctl run --html missing/run.html -- touch ran
	exits 1 sboctl run --output . -- touch ran
	exits 1 sboctl run --html '' -- touch ran
	not test -e ran
}

keeps_the_exit_status()
{
	exits 7 sboctl run --json -- sh -c './reporter; exit 7'
	json_is '[.exit_status, .signal, .processes[0].functions[0].version]' '[7,null,"v3"]'
	contains stderr output
	exits 137 sboctl run --json -- sh -c 'kill -9 $$'
	json_is '[.exit_status, .signal]' '[null,9]'
	exits 127 sboctl run ./missing
	exits 126 sboctl run ./tmp
}

forwards_signals()
{
	sboctl run sh -c 'trap "./reporter; exit 3" TERM; touch ready; while sleep 0.1; do :; done' \
		2>stderr &
	eventually test -e ready
	kill $!
	status=0
	wait $! || status=$?
	equal "$status" 3
	contains stderr '^blur'
}

ranks_processes()
{
	script='for n in $(seq 22); do ./reporter ".duration_ns = $n * 1000"; done'
	exits 0 sboctl run --json --output all.json sh -c "$script"
	equal "$(jq -c '[.processes[].duration_ns / 1000]' all.json)" "[$(seq -s, 22 -1 1)]"
	exits 0 sboctl run sh -c "$script"
	equal "$(grep -c ^Process stderr)" 20
	contains stderr '20 longest-lived of 22'
}

keeps_the_users_report()
{
	exits 0 env SBO_REPORT=mine-%p.json sboctl run --json ./reporter
	equal "$(jq .engine "mine-$(jq '.processes[0].pid' stdout).json")" '"kmod"'
	exits 0 env SBO_REPORT=missing/mine.json sboctl run ./reporter
	contains stderr 'SBO_REPORT=missing/mine.json: cannot write'
}

explains_missing_reports()
{
	exits 0 env SBO_T2=never sboctl run true
	contains stderr 'there is no report'
	contains stderr 'SBO_T2=never: expected a time'
	exits 0 sboctl run ./reporter '.format = 2'
	contains stderr 'format 2.*release'
	exits 0 sboctl run sh -c 'echo "{" >"${SBO_REPORT%/*}/1.json"; mkfifo "${SBO_REPORT%/*}/2.json"'
	contains stderr damaged
}

reports_a_full_disk()
{
	exits 1 sboctl run --html /dev/full ./reporter
	contains stderr 'cannot write /dev/full'
	contains stderr '^blur'
}

keeps_text_as_text()
{
	exits 0 env LC_ALL=C.UTF-8 sboctl run --html run.html ./reporter \
		'walk(if . == "blur" or . == "v3" or . == "soon" or . == "work" or . == "shared-cpu"
		 then "\u001b[2J\u009b\r<script>" else . end)'
	is_plain stderr
	contains stderr '\\x1b\[2J'
	not contains run.html '<script'
}

draws_a_timeline()
{
	exits 0 sboctl run --html run.html ./reporter
	contains run.html 'base: 0.0000 s to 0.5000 s'
	contains run.html 'v3: 0.5000 s to 2.0000 s'
	contains run.html 'page-faults \+ shared-cpu: 1.0000 s to 2.0000 s'
	not contains run.html 'src=|href=|url\(|@import'

	exits 0 sboctl run --html run.html ./reporter '.events |= .[4:] | .events_dropped = 4'
	contains run.html 'v3: 0.7500 s to 2.0000 s'
	contains run.html 'dropped 4'
}

check "it says what was chosen, and why" explains
check "the program gets its settings, arguments and input" passes_settings
check "a bad option stops it before the program starts" refuses_before_running
check "the exit status is the program's" keeps_the_exit_status
check "a signal reaches the program, whose report is still shown" forwards_signals
check "many processes are shown longest first, and JSON has them all" ranks_processes
check "the user's own SBO_REPORT is still written" keeps_the_users_report
check "a missing, damaged or newer report is explained" explains_missing_reports
check "a page that cannot be written is a failure" reports_a_full_disk
check "a report's text stays text" keeps_text_as_text
check "the page has each version and scenario in its time" draws_a_timeline
check "no temporary file is left" equal "$(ls -A tmp)" ''
finish
