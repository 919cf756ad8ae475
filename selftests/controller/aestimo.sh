# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# What the tests of `sboctl aestimo` share.

unset CC CXX CFLAGS LDFLAGS

# Enters a new copy of the project, with three inputs. Its name needs quoting, and has the '='
# that GCC mishandles in a plugin's argument.
new_project()
{
	cd "$(mktemp -d "$TMP/it's a=project.XXXXXX")" || return
	cp "$HERE"/aestimo/project/* .
	echo mix 100000 128 >even
	echo mix 100000 1 >biased
	echo fold 100000 128 >folded
}

# experiment STATUS ARGUMENT...: a later option replaces the one here.
experiment()
{
	status=$1
	shift
	exits "$status" sboctl aestimo run --build make --clean 'make clean' --run './prog {}' \
		--out out --runs 2 "$@"
}

# holds FILE JQ-CONDITION: near(X) compares numbers.
holds()
{
	jq -e "def near(x): (. - x | fabs) < 0.005; $2" "$1" >/dev/null && return
	printf 'not true of %s: %s\n' "$1" "$2"
	head -c 1500 "$1"
	return 1
}

reports()
{
	holds out/report.json "$1"
}

# Paragraphs are wrapped, so this matches across lines.
says()
{
	cat "$TMP/stdout" "$TMP/stderr" | tr '\n' ' ' >"$TMP/said"
	contains "$TMP/said" "$1"
}
