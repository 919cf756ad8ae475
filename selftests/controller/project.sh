# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# What the tests of building and running a project share.

. "$HERE/sample_project.sh"

# Like sboctl, the helper finds SBO's files from where it is.
HELPER=$TMP/sbo/bin/helper_project
require install -D "$OUT/helper_project" "$HELPER"
require ln -s "$O/lib" "$TMP/sbo"
require ln -s "$O/bin/sbo-cc" "$O/bin/sbo-c++" "$TMP/sbo/bin"

# Enters a new folder, whose name needs quoting, with a program in it. The program prints
# its library's ANSWER, so a run shows which build it got. Then it runs its argument.
new_project()
{
	cd "$(mktemp -d "$TMP/it's a \$project.XXXXXX")" || return
	cat >lib.c <<-'EOF'
		#ifndef ANSWER
		#define ANSWER 1
		#endif
		int answer(void) { return ANSWER; }
	EOF
	cat >main.c <<-'EOF'
		int answer(void), printf(const char *, ...), system(const char *), fflush(void *);
		int main(int argc, char **argv)
		{
			printf("%d\n", answer());
			fflush(0);
			return argc > 1 ? system(argv[1]) >> 8 : 0;
		}
	EOF
	cat >Makefile <<-'EOF'
		CC = gcc
		prog: main.o lib.o; $(CC) $(LDFLAGS) -o $@ $^
		clean:; rm -f prog *.o
	EOF
}

# drive STATUS OPTION...: a later --build, --clean or --run replaces the one here.
drive()
{
	status=$1
	shift
	exits "$status" "$HELPER" --build make --clean 'make clean' --run ./prog "$@"
}

printed()
{
	contains "$TMP/stdout" "$1"
}

# The tree holds the plain build when the runs are made, so only the saved one can differ.
runs_each_build()
{
	drive 0 --flag=-DANSWER=2 "$@"
	printed '^plain: ok'
	printed '^-DANSWER=2: differs'
}
