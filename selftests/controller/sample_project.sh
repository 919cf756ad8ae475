# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# What the tests of sboctl optimize on sample_project/ share.

unset CC CXX CFLAGS CPPFLAGS LDFLAGS

# Enters a copy of the project, in the new folder $1.
checkout()
{
	cp -R "$HERE/sample_project" "$1"
	cd "$1" || return
	echo 'an input' >input
}

# optimize STATUS OPTION...: one preset keeps it short. A later option replaces one here.
optimize()
{
	status=$1
	shift
	exits "$status" sboctl optimize --versions o3 --build 'make -f plain.mk' \
		--clean 'make -f plain.mk clean' --run './prog {}' "$@"
}

# The names of the versions in a file.
versions_in()
{
	sboctl inspect --json "$1" | jq -r '[.functions[].versions[].name] | join(" ")'
}

# The plan versions the hot function, and the library $1 was built from that plan.
follows_plan()
{
	contains sbo.plan '^[[:space:]]version '
	equal "$(versions_in "$1")" "base $(awk '$1 == "version" { print $2 }' sbo.plan | xargs)"
}

complained()
{
	contains "$TMP/stderr" "$1"
}

# eventually COMMAND...
eventually()
{
	for _ in $(seq 1200); do
		"$@" >/dev/null 2>&1 && return
		sleep 0.05
	done
	"$@"
}
