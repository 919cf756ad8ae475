# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# Runs that leave a report. Source it after tap.sh.

# reporting [NAME=VALUE...] COMMAND...: the command must succeed, and print no error.
reporting()
{
	rm -f report.json
	exits 0 env SBO_REPORT=report.json "$@"
	equal "$(cat stderr)" ''
}

# report_is FILTER EXPECTED
report_is()
{
	equal "$(jq -cr "$1" report.json)" "$2"
}

# unloads_cleanly ENGINE
unloads_cleanly()
{
	exits 0 "$OUT/helper_loader" 40 "$OUT/first.so" "$OUT/second.so"
	equal "$(cat stdout)" 0
	reporting "$OUT/helper_loader" 5 "$OUT/first.so" "$OUT/second.so"
	report_is '[.engine, ([.functions[].name] | unique)]' "[\"$1\",[\"first\",\"second\"]]"
}
