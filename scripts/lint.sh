#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# lint.sh [FILE...]: checks the given files, or every file that git tracks.
# $LINTERS picks some of the linters.

set -u -o pipefail

top=$(cd "$(dirname "$0")/.." && pwd)
linters=${LINTERS:-spdx format shellcheck checkpatch sparse tidy}

# Every folder that holds a header, so that no linter needs the build's flags.
user_flags()
{
	echo -D_GNU_SOURCE '-DSBO_VERSION="0"' -I. -Igccflags -Ilib -Ilib/include -Ikmod/uapi \
		-Icontroller -isystem "$tools"
	pkg-config --cflags-only-I glib-2.0 gio-unix-2.0 libnl-genl-3.0 smartcols stb |
		sed 's/-I/-isystem /g'
}

is_c()
{
	[[ $1 == *.[ch] || $1 == *.cc ]]
}

# kbuild runs sparse on the module, with the kernel's own flags.
is_module()
{
	[[ $1 == kmod/* ]]
}

frees_at_scope_exit()
{
	grep -Eq '\<(g_auto|auto_fd)' "$1"
}

lint_spdx()
{
	case $1 in
	COPYING | LICENSES/* | debian/* | *.md | *.png | *.svg | */data/*) ;;
	*) head -n 3 "$1" | grep -q SPDX-License-Identifier: || ! echo "no SPDX line" ;;
	esac
}

lint_format()
{
	! is_c "$1" || clang-format --dry-run --Werror "$1"
}

lint_shellcheck()
{
	if [[ $1 == *.sh || $1 == *.bash ]] || head -n 1 "$1" | grep -qaE '^#!.*sh$'; then
		shellcheck "$1"
	fi
}

lint_checkpatch()
{
	local ignore=()

	is_c "$1" || return 0
	# These name kernel interfaces that a user program does not have.
	is_module "$1" || ignore=(--ignore "$(grep -v '^#' scripts/checkpatch-user.ignore | xargs |
		tr ' ' ,)")
	# It takes these declarations for statements.
	! frees_at_scope_exit "$1" && ! grep -q SBO_LIST "$1" || ignore+=(--ignore LINE_SPACING)
	# It reads a C++ header as C.
	[[ $1 != gccflags/plugin/*.h ]] || ignore+=(--ignore "FUNCTION_WITHOUT_ARGS,FUNCTION_ARGUMENTS")
	"$tools/scripts/checkpatch.pl" "${ignore[@]}" --file "$1"
}

lint_sparse()
{
	[[ $1 == *.c && $1 != selftests/* ]] && ! is_module "$1" || return 0
	sparse -Wsparse-error -Wno-non-pointer-null -Wno-declaration-after-statement -std=gnu11 \
		-gcc-base-dir "$(gcc -print-file-name=)" -multiarch-dir "$(gcc -print-multiarch)" \
		-D__STDC_NO_VLA__ "${flags[@]}" "$1"
}

lint_tidy()
{
	# A seventh of the usual paths through each function keeps the whole tree within CI's time.
	local tidy=(clang-tidy --quiet "--extra-arg="{-Xclang,-analyzer-config,-Xclang,max-nodes=30000})

	is_module "$1" && return
	# The analyser does not know the cleanup attribute, and would see leaks.
	! frees_at_scope_exit "$1" || tidy+=(--checks=-clang-analyzer-unix.Malloc)
	case $1 in
	*.c) "${tidy[@]}" "$1" -- -std=gnu11 "${flags[@]}" ;;
	*.cc) "${tidy[@]}" "$1" -- -std=gnu++17 "${flags[@]}" \
		-isystem "$(gcc -print-file-name=plugin)/include" ;;
	esac
}

lint_file()
{
	local linter output status=0

	for linter in $linters; do
		output=$("lint_$linter" "$1" 2>&1) && continue
		printf '%s: %s\n%s\n' "$1" "$linter" "$output"
		status=1
	done
	return $status
}

if [ $# -eq 0 ]; then
	cd "$top" && git ls-files -z | xargs -0 -n 8 -P "$(nproc)" scripts/lint.sh
	exit
fi

mapfile -t files < <(realpath -s --relative-to="$top" -- "$@")
cd "$top" || exit
tools=$(scripts/kernel-tools.sh) || exit
read -r -d '' -a flags < <(user_flags)
status=0
for file in "${files[@]}"; do
	lint_file "$file" || status=1
done
exit $status
