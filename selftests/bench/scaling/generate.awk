# SPDX-License-Identifier: GPL-3.0-or-later
#
# Writes a C project of `files` files with ten functions each, and all.plan, which versions one
# function of every file. Every function runs. File k takes time in proportion to 1/k, so that,
# as in a real program, a few are hot and the tail is long.

function write_module(k,    path, i)
{
	path = "m" k ".c"
	print "#include <stddef.h>\n#include <string.h>" >path
	printf "void loop%d(unsigned char *a, const unsigned char *b, size_t n)\n", k >path
	printf "{ for (size_t i = 0; i < n; i++) a[i] = (a[i] + b[i]) ^ %d; }\n", k % 255 + 1 >path
	for (i = 1; i <= 8; i++)
		printf "unsigned step%d_%d(unsigned x) { return x & %d ? x * %d : x + %d; }\n",
			k, i, i, 2 * k + 1, i >path
	printf "unsigned module%d(unsigned x)\n{\n", k >path
	for (i = 1; i <= 8; i++)
		printf "\tx = step%d_%d(x);\n", k, i >path
	print "\treturn x;\n}" >path
	close(path)
}

function write_main(    k)
{
	print "#include <stdio.h>\ntypedef unsigned char byte;" >"main.c"
	for (k = 1; k <= files; k++)
		printf "void loop%d(byte *, const byte *, size_t);\nunsigned module%d(unsigned);\n",
			k, k >"main.c"
	print "static const struct { typeof(loop1) *loop; typeof(module1) *module; } all[] = {" >"main.c"
	for (k = 1; k <= files; k++)
		printf "\t{ loop%d, module%d },\n", k, k >"main.c"
	print "};\nint main(void)\n{\n\tstatic byte a[8192], b[8192];\n\tunsigned x = 1;" >"main.c"
	printf "\tfor (int k = 0; k < %d; k++) {\n", files >"main.c"
	print "\t\tfor (int i = 0; i <= 10000 / (k + 1); i++)\n\t\t\tall[k].loop(a, b, 8192 - i % 3);" >"main.c"
	print "\t\tx = all[k].module(x) + a[k];\n\t\tb[k] = x;\n\t}" >"main.c"
	print "\treturn printf(\"%u\\n\", x) < 0;\n}" >"main.c"
}

BEGIN {
	print "sbo-plan 1" >"all.plan"
	for (k = 1; k <= files; k++) {
		write_module(k)
		printf "function loop%d\n\tfile m%d.c\n\tversion o3\n", k, k >"all.plan"
	}
	write_main()
	print "CFLAGS = -O2\nprog: $(patsubst %.c,%.o,$(wildcard *.c)); $(CC) -o $@ $^" >"Makefile"
	print "clean:; rm -f prog *.o" >"Makefile"
}
