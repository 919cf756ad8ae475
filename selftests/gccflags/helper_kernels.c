// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * helper_kernels SEED: prints a random program of the shapes that the rewrites look for, which
 * csmith seldom makes. Each kernel is called on buffers that are apart, and that overlap.
 * The program needs -fno-strict-aliasing, and has no other undefined behaviour.
 */

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNELS 12
#define PICK(array) ((array)[below(sizeof(array) / sizeof(*(array)))])

static const char *const types[] = { "uint8_t", "int8_t",   "uint16_t", "int16_t",
				     "int32_t", "uint32_t", "uint32_t", "uint64_t" };

/* The buffers keep so far from the ends that no byte-sized count can leave the arena. */
static const char head[] =
	"#include <stdint.h>\n"
	"#include <stdio.h>\n"
	"#define MIN(a, b) ((a) < (b) ? (a) : (b))\n"
	"#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
	"#define KERNEL(name) uint64_t name(void *pa, void *pb, void *pc, struct job *job, long step)\n"
	"struct job { uint8_t length, scale; uint16_t bias; };\n"
	"static uint64_t arena[8192], state = 1;\n"
	"static uint64_t next(void) { return (state = state * 6364136223846793005 + 1) >> 33; }\n"
	"static void *place(int near) { return arena + 2048 + next() % (near ? 24 : 4096); }\n"
	"static void test(KERNEL((*kernel))) {\n"
	"	uint64_t sum = 0;\n"
	"	for (int i = 0; i < 8192; i++) arena[i] = next() << 40 ^ next() << 20 ^ next();\n"
	"	for (int i = 0; i < 200; i++) {\n"
	"		void *a = place(i & 1), *b = place(i & 2), *c = place(i & 4);\n"
	"		struct job *job = place(i & 8);\n"
	"		sum = sum * 31 + kernel(a, b, c, job, (long)(next() % 7) - 3);\n"
	"	}\n"
	"	for (int i = 0; i < 8192; i++) sum = sum * 31 + arena[i];\n"
	"	printf(\"%llx\\n\", (unsigned long long)sum);\n"
	"}\n";

static int below(int limit)
{
	return (int)(drand48() * limit);
}

static void print_operation(int kind, int stage, int lane, int partner, int bits)
{
	char x[32], y[32];

	snprintf(x, sizeof(x), "v%d_%d", stage, lane);
	snprintf(y, sizeof(y), "v%d_%d", stage, partner);
	switch (kind) {
	case 0:
		printf("(U)%s * (U)%s", x, y);
		break;
	case 1:
		printf("%s(%s, %s)", bits & 1 ? "MIN" : "MAX", x, y);
		break;
	case 2:
		printf("(%s >> %d) ^ %s", x, bits, y);
		break;
	case 3:
		printf("((U)%s << %d) | (~%s & %d)", x, bits, y, lane * 37);
		break;
	case 4:
		printf("(uint32_t)%s << %d | (uint32_t)%s >> %d", x, bits, x, 32 - bits);
		break;
	case 5:
		printf("__builtin_abs((int16_t)%s) - (U)job->bias", x);
		break;
	default:
		printf(lane < partner ? "(U)%s + (U)%s" : "-(U)%s + (U)%s", x, y);
	}
}

static void print_butterflies(void)
{
	int lanes = 8 << below(3), row = 2 << below(4), stages = 4 + below(6);
	int ending = 1 + below(7), early = below(3) ? -1 : below(lanes);

	printf("typedef uint%d_t U; %s *a = pa; %s *b = pb; U sum = 0;\n", below(6) ? 32 : 64,
	       PICK(types), PICK(types));
	for (int i = 0; i < lanes; i++) {
		printf("U v0_%d = a[%d * step + %d];\n", i, i / row * 8, i % row);
		if (i == early)
			printf("*(uint8_t *)pc = v0_%d;\n", i);
	}
	for (int stage = 0; stage < stages; stage++) {
		int kind = below(12), distance = 1 + below(lanes - 1), bits = 1 + below(7);
		const char *type = below(5) ? "U" : PICK(types);

		for (int i = 0; i < lanes; i++) {
			printf("%s v%d_%d = ", type, stage + 1, i);
			print_operation(below(400) ? kind : below(12), stage, i, i ^ distance,
					bits);
			puts(";");
		}
	}
	for (int i = 0; i < lanes; i++) {
		if (ending & 1)
			printf("b[%d] = v%d_%d;\n", i, stages, i);
		if (ending & 2 || ending == 4)
			printf("sum += v%d_%d;\n", stages, i);
		if (ending & 4 && !below(lanes))
			printf("sum = sum * 3 + (v%d_%d ^ *(uint8_t *)pc);\n", below(stages), i);
	}
}

static void print_element(void)
{
	static const char *const indexes[] = { "i",	"i",  "i",	  "i - 1",    "i + 2",
					       "2 * i", "-i", "i * step", "i + step", "3" };

	printf("%c[%s]", "abc"[below(3)], PICK(indexes));
}

static void print_term(void)
{
	static const char *const others[] = { "job->scale", "job->bias", "sum", "i",
					      "c[sum & 15]" };

	printf("(uint32_t)");
	if (below(4))
		print_element();
	else
		printf("%s", PICK(others));
}

static void print_assignment(void)
{
	if (below(4))
		print_element();
	else
		printf(below(4) ? "sum" : "job->bias");
	printf(" = ");
	print_term();
	printf(" %c ", "+-^*"[below(4)]);
	print_term();
	puts(";");
}

static void print_loop(void)
{
	printf("uint32_t sum = 0; %s *a = pa; %s *b = pb; %s *c = pc;\n", PICK(types), PICK(types),
	       PICK(types));
	if (below(2))
		puts("for (int row = 0; row < 3; row++, pa = a, a = (void *)b, b = pa)");
	printf("for (int i = 0, n = job->length; i < %s; i++) {\n", below(2) ? "n" : "job->length");
	for (int statements = 1 + below(5); statements--;) {
		int branches = below(3) ? 0 : 1 + below(2);

		if (branches) {
			printf("if (");
			print_term();
			printf(" & %d) ", 1 << below(7));
		}
		print_assignment();
		if (branches == 2) {
			printf("else ");
			print_assignment();
		}
	}
	puts(below(8) ? "}" : "if (!(sum & 63)) break; }");
}

static void print_float_loop(void)
{
	static const char *const steps[] = {
		"x = x < 0 ? x - 0.5f : x + 0.5f;",
		"if (x > 90) x = 90; else if (x < -90) x = -90; else x *= 1.1f;",
		"if (y != 0) x /= y;",
		"x = i & 1 ? x * y : y - x;",
		"if (x < y) sum += (int)(x * 0.3);",
	};

	printf("uint32_t sum = 0; int8_t *a = pa, *b = pb; int32_t *c = pc;\n"
	       "for (int i = 0; i < job->length; i++) {\n%s x = a[i], y = b[i] / 16;\n",
	       below(2) ? "float" : "double");
	for (int statements = 1 + below(3); statements--;)
		puts(PICK(steps));
	puts("c[i] = x * 64; }");
}

/* Full-range data makes the guess of a scan wrong at times, and small data keeps it right. */
static void print_recurrence(void)
{
	static const char *const inputs[] = {
		"(T)a[i]",
		"(T)(a[i] & 15)",
		"(T)(b[i] >> 2)",
		"(T)job->scale",
		"(T)(a[i] != b[i])",
		"(T)(a[i] < b[i] ? 2 : -1)",
		"(T)(c[i + 1] & 63)",
		"before",
		"(T)7",
	};
	const char *limit = below(2) ? "MIN" : "MAX";

	printf("typedef %s T; %s *a = pa; %s *b = pb; T *c = pc, x = c[0], before = 1; uint32_t sum;\n"
	       "for (int i = 1, n = job->length; i < n; i++) {\n",
	       PICK(types), PICK(types), PICK(types));
	for (int steps = 1 + below(4); steps--;)
		if (below(2))
			printf("x = (uint64_t)x %c %s;\n", "++-"[below(3)], PICK(inputs));
		else
			printf("{ T y = %s; x = %s(x, y); }\n", PICK(inputs), limit);
	printf("before = %s; c[i] = x; }\nsum = (uint32_t)x + before;\n",
	       below(2) ? "c[i]" : "b[i]");
}

/* A table is linear, as a CRC's is, unless one entry is spoilt. */
static void print_checksum(void)
{
	static const char *const steps[] = {
		"x = t[(x ^ a[i]) & 255] ^ (x >> 8);",
		"x = t[(uint8_t)(x >> (8 * sizeof(x) - 8)) ^ (uint8_t)a[i]] ^ (uint64_t)x << 8;",
		"x ^= a[i]; x = t[x & 15] ^ x >> 4; x = t[x & 15] ^ x >> 4;",
		"x = t[x & 127] ^ (x >> 3 & 0x7ff0f) ^ (uint64_t)a[i] << 5;",
	};
	uint64_t entries[256] = {};
	int spoilt = below(6) ? 0 : 3 + 4 * below(3);

	printf("typedef %s T; static const %s t[256] = { 0", PICK(types), PICK(types));
	for (int i = 1; i < 256; i++) {
		int rest = i & (i - 1);

		entries[i] = rest ? entries[rest] ^ entries[i - rest] :
				    (uint64_t)mrand48() << 31 ^ (uint64_t)mrand48();
		printf(", %" PRIu64 "u", entries[i] + (i == spoilt));
	}
	printf(" };\n%s *a = pa; T x = *(T *)pb;\n", below(2) ? "int8_t" : "uint8_t");
	printf("for (int i = 0; i < job->length; i++) { %s }\nuint64_t sum = x;\n", PICK(steps));
}

static void print_sums(void)
{
	static const char *const terms[] = { "a[i]", "(int32_t)a[i]",
					     "(int16_t)a[i] * (int16_t)b[i]",
					     "(uint32_t)a[i] * (uint32_t)b[2 * i]", "a[i] > b[i]" };

	printf("%s *a = pa; %s *b = pb; uint64_t sum = *(uint64_t *)pc; int64_t other = step;\n",
	       PICK(types), PICK(types));
	printf("for (int i = 0; i < job->length; i++) { sum += %s; other += %s; %s }\nsum ^= other;\n",
	       PICK(terms), terms[1 + below(4)], below(4) ? "" : "b[i] = sum >> 30;");
}

int main(int argc, char **argv)
{
	static void (*const shapes[])(void) = {
		print_butterflies, print_butterflies, print_loop,     print_loop, print_float_loop,
		print_recurrence,  print_recurrence,  print_checksum, print_sums
	};

	if (argc != 2)
		errx(2, "usage: SEED");
	srand48(strtol(argv[1], NULL, 10));
	fputs(head, stdout);
	for (int i = 0; i < KERNELS; i++) {
		printf("static KERNEL(kernel%d) {\n", i);
		PICK(shapes)();
		puts("return sum; }");
	}
	puts("int main(void) {");
	for (int i = 0; i < KERNELS; i++)
		printf("test(kernel%d);\n", i);
	puts("}");
	return 0;
}
