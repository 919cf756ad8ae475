#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# packages.sh list|missing|install GROUP...: the Debian packages that debian/control
# names for each GROUP: build, test, package, demo, check, bench, stress or lint.

set -eu

control=$(dirname "$0")/../debian/control

field()
{
	sed -n "/^#/d; /^$1:/I,/^[^ ]/s/^ \([^,]*\),*/\1/p" "$control"
}

group()
{
	case $1 in
	build)
		# Debian takes these for granted.
		printf '%s\n' g++ libc6-dev make
		field Build-Depends | grep -Ev '<!nocheck>|^(debhelper|dh)-'
		;;
	test) field Build-Depends | grep '<!nocheck>' ;;
	package) echo debhelper dh-dkms ;;
	*) field "X-$1-Depends" ;;
	esac
}

# The plugin's headers are those of the system's compiler, whichever release that is.
list()
{
	gcc=$(gcc -dumpversion 2>/dev/null) || gcc=12
	for name; do
		group "$name"
	done | sed "s/ *[(<].*//; s/^gcc-12-/gcc-$gcc-/" | xargs -n 1 | sort -u
}

# Prints nothing on a system without dpkg, where the names would mean nothing.
missing()
{
	command -v dpkg-query >/dev/null || return 0
	# shellcheck disable=SC2016 # dpkg-query expands these.
	installed=$(dpkg-query -Wf '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
	list "$@" | grep -Fxv -e "$installed" | xargs -r
}

install()
{
	packages=$(missing "$@")
	[ -n "$packages" ] || return 0
	echo "Installing with apt-get: $packages"
	sudo=
	if [ "$(id -u)" -ne 0 ]; then
		sudo=$(command -v sudo) || {
			echo "That needs root, and sudo is missing. As root, run:" >&2
			echo "  apt-get install --no-install-recommends $packages" >&2
			exit 1
		}
	fi
	# A fresh machine has no package lists, and an old one names versions that are gone.
	$sudo apt-get -qq update || echo "Going on with the package lists as they are." >&2
	# shellcheck disable=SC2086 # One word for each package.
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
		-o Dpkg::Use-Pty=0 install --no-install-recommends --no-remove $packages
}

case ${1:-} in
list | missing | install) "$@" ;;
*)
	echo "usage: $0 list|missing|install GROUP..." >&2
	exit 2
	;;
esac
