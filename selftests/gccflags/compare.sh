# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# Compares a versioned program with what plain GCC makes of the same source.

DATA=$HERE/data
case $(gcc -dumpmachine) in
x86_64*) VERSIONS=aggressive,o3,v3,v4 ;;
*) VERSIONS=aggressive,o3,dotprod ;;
esac

# same_output PLAIN VERSIONED: under every pinned version, and while switching constantly.
same_output()
{
	"$1" >expected
	[ -s expected ]
	for policy in rotate adaptive $(echo "base,$VERSIONS" | sed 's/^/pin:/; s/,/ pin:/g'); do
		SBO_POLICY=$policy "$2" >actual
		cmp expected actual || { echo "with $policy"; return 1; }
	done
}

# matches_plain FUNCTIONS SOURCE FLAG...: leaves the program in `versioned`, its notes in `notes`.
matches_plain()
{
	functions=$1
	source=$DATA/$2
	shift 2
	case $source in
	*.cc) plain=g++ driver=sbo-c++ ;;
	*) plain=gcc driver=sbo-cc ;;
	esac
	$plain -O2 "$source" "$@" -o plain -lm
	LC_ALL=C $driver -O2 -fchecking -fmultiver_funcs="$functions" -fmultiver_versions=$VERSIONS \
		"$source" "$@" -o versioned -lm 2>notes || { cat notes; return 1; }
	same_output ./plain ./versioned
}

# has_symbol FILE EXTENDED-REGEX
has_symbol()
{
	nm "$1" >symbols
	contains symbols " $2"
}

# code_of FILE SYMBOL: its disassembly, and that of GCC's clones of it, into the file `code`.
code_of()
{
	objdump -d --no-show-raw-insn "$1" |
		awk -v name="<$2" '/>:$/ { on = index($2, name ">") || index($2, name ".") } on' >code
	[ -s code ]
}
