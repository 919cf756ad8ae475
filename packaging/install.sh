#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# install.sh install BUILD PREFIX | uninstall PREFIX
#
# The build already has the layout of an installed tree. A list of the files goes with
# them, so that they can be removed without the build, or after the tree has moved.

set -eu
umask 022

manifest=share/sbo/installed-files

# The lists of several builds add up: each compiler has a plugin of its own.
install_tree()
{
	files=$(cd "$1" && find bin include lib share ! -type d)
	mkdir -p -- "$2/${manifest%/*}"
	printf '%s\n' "$files" >>"$2/$manifest"
	sort -u -o "$2/$manifest" -- "$2/$manifest"
	printf '%s\n' "$files" | tar -cf - -C "$1" --mode=u=rwX,go=rX -T - |
		tar -xf - -C "$2" --no-same-owner
	echo "Installed SBO in $2"
}

uninstall_tree()
{
	if [ ! -f "$1/$manifest" ]; then
		echo "SBO is not installed in $1. Give the PREFIX that it was installed with." >&2
		exit 1
	fi
	cd -- "$1"
	xargs -d '\n' -a "$manifest" rm -f -- "$manifest"
	# Folders such as bin and share/man are not ours, even when they are empty.
	for folder in include/sbo lib/sbo lib/cmake/SBO share/sbo; do
		[ ! -d "$folder" ] || find "$folder" -type d -empty -delete
	done
	echo "Removed SBO from $1"
}

action=$1
shift
"${action}_tree" "$@"
