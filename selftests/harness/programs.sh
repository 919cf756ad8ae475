# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# Real programs for tests, from the benchmarks' recipes. Source it after tap.sh.

# with_recipe PROGRAM BASH-LINE [ARGUMENT...]: selftests/bench/harness/recipe.sh says what the
# line may use. The arguments are its $1 and so on.
with_recipe()
{
	recipe_program=$1
	recipe_line=$2
	shift 2
	bash -ec ". \"\$TOP/selftests/bench/harness/recipe.sh\"; load_recipe \$0; $recipe_line" \
		"$recipe_program" "$@"
}
