// SPDX-License-Identifier: GPL-3.0-or-later
/* Code that each rewrite changes, called in the ways that would expose a wrong change. */
#include <fenv.h>
#include <float.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define APART __attribute__((noinline))
#define LENGTH 200

struct buffer {
	unsigned char *bytes;
	unsigned char length;
	unsigned char tail[255];
};

static unsigned int noise(void)
{
	static unsigned int state = 1;

	state = state * 1664525 + 1013904223;
	return state >> 16;
}

static void print_digest(const void *memory, size_t size)
{
	unsigned int sum = 0;

	for (size_t i = 0; i < size; i++)
		sum = sum * 31 + ((const unsigned char *)memory)[i];
	printf("%x\n", sum);
}

/* Any store might change the length or the pointer, so GCC cannot count the trips. */
APART void brighten(struct buffer *to, const unsigned char *from)
{
	for (int i = 0; i < to->length; i++)
		to->bytes[i] = from[i] + 1;
}

/* What one run of the inner loop writes, the next one reads. */
APART void relax(int **rows, int count, int length)
{
	for (int row = 1; row < count; row++) {
		int *now = rows[row], *before = rows[row - 1];

		for (int i = 1; i < length; i++) {
			now[i] = before[i - 1] + 1;
			if (before[i] > now[i])
				now[i] = before[i];
			now[i] += before[0] & 3;
		}
		now[0] = before[1];
	}
}

static void test_disjoint(void)
{
	static unsigned char source[LENGTH * 4];
	static int cells[LENGTH * 4];
	struct buffer buffer = {};

	for (int gap = -LENGTH - 1; gap <= LENGTH + 1; gap++) {
		int *first = cells + LENGTH + 1;
		int *rows[] = { first, first + gap, first, first + gap };

		for (int i = 0; i < LENGTH * 4; i++)
			cells[i] = source[i] = noise();
		buffer.bytes = source + LENGTH + 1 + gap;
		buffer.length = LENGTH;
		brighten(&buffer, source + LENGTH + 1);
		relax(rows, 4, LENGTH);
		print_digest(source, sizeof(source));
		print_digest(cells, sizeof(cells));
	}
	source[0] = 9;
	buffer.bytes = &buffer.length;
	brighten(&buffer, source);
	print_digest(buffer.tail, sizeof(buffer.tail));
}

APART void divide(float *restrict to, const float *top, const float *bottom, int length)
{
	for (int i = 0; i < length; i++) {
		float x = top[i], y = bottom[i];

		to[i] = x < 8 ? x * 4 : y > 0 ? x / y : 1;
	}
}

APART void triple_finite(double *restrict to, const double *from, int length)
{
	for (int i = 0; i < length; i++)
		to[i] = __builtin_isfinite(from[i]) ? from[i] * 3 : 0.5;
}

APART int keep_some(int *to, int *const *from, int length)
{
	int kept = 0;

	for (int i = 0; i < length; i++)
		if (from[i])
			to[kept++] = *from[i];
	return kept;
}

static void test_select(void)
{
	static float top[LENGTH], bottom[LENGTH], result[LENGTH];
	static double numbers[LENGTH], tripled[LENGTH];
	static int values[LENGTH], *pointers[LENGTH];
	size_t page = sysconf(_SC_PAGESIZE);
	char *pages =
		mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int *end = (int *)(pages + page), present = 0;

	for (int i = 0; i < LENGTH; i++) {
		bottom[i] = noise() % 3;
		top[i] = noise() % 2 ? FLT_MAX : 3;
		numbers[i] = noise() % 2 ? __builtin_nan("") : i;
		values[i] = noise();
		pointers[i] = i < LENGTH - 1 && noise() % 2 ? &values[i] : NULL;
		present += !!pointers[i];
	}
	/* Each arm would overflow or divide by zero if it ran out of turn. */
	feclearexcept(FE_ALL_EXCEPT);
	divide(result, top, bottom, LENGTH);
	triple_finite(tripled, numbers, LENGTH);
	printf("exceptions %d\n", fetestexcept(FE_ALL_EXCEPT));
	print_digest(result, sizeof(result));
	print_digest(tripled, sizeof(tripled));

	mprotect(end, page, PROT_NONE);
	printf("%d\n", keep_some(end - present, pointers, LENGTH));
	print_digest(end - present, present * sizeof(*end));
}

static inline void butterflies(int *to, const int *from, int step)
{
	int sum01 = from[0] + from[step], less01 = from[0] - from[step];
	int sum23 = from[2 * step] + from[3 * step], less23 = from[2 * step] - from[3 * step];

	to[0] = sum01 + sum23;
	to[step] = less01 + less23;
	to[2 * step] = sum01 - sum23;
	to[3 * step] = less01 - less23;
}

APART int hadamard(int16_t *to, const uint8_t *from, long stride)
{
	int pixels[16], rows[16], both[16], energy = 0;

	for (int i = 0; i < 16; i++)
		pixels[i] = from[i / 4 * stride + i % 4];
	for (int i = 0; i < 4; i++)
		butterflies(rows + 4 * i, pixels + 4 * i, 1);
	for (int i = 0; i < 4; i++)
		butterflies(both + i, rows + i, 4);
	for (int i = 0; i < 16; i++) {
		to[i] = both[i];
		energy += __builtin_abs(both[i]);
	}
	return energy - rows[5];
}

/* Baseline x86-64 has no instruction for these absolute values. */
APART unsigned int fold_shorts(const unsigned int *from)
{
	unsigned int a[16], b[16], sum = 0;

	for (int i = 0; i < 16; i++)
		a[i] = from[i];
	for (int round = 1; round <= 3; round++) {
		for (int i = 0; i < 16; i++)
			b[i] = (a[i] >> round) + a[i ^ round];
		for (int i = 0; i < 16; i++)
			a[i] = b[i] ^ b[i] << 5;
	}
	for (int i = 0; i < 16; i++)
		sum += __builtin_abs((int16_t)a[i]);
	return sum;
}

static void test_pack(void)
{
	static unsigned int words[LENGTH];
	static int16_t block[LENGTH];

	for (int i = 0; i < LENGTH; i++)
		block[i] = noise();
	for (int i = 0; i < LENGTH / 2; i++)
		printf("%d\n", hadamard(block + 32, (const uint8_t *)block + i, i % 9));
	print_digest(block, sizeof(block));
	for (int i = 0; i < LENGTH; i++)
		words[i] = noise();
	for (int i = 0; i < LENGTH / 2; i++)
		printf("%u\n", fold_shorts(words + i));
}

/* The next row of an edit distance, in place. */
APART int edit_row(int *row, const char *text, char letter, int length)
{
	int diagonal = row[0]++;

	for (int i = 1; i <= length; i++) {
		int above = row[i], best = diagonal + (text[i - 1] != letter);

		if (above + 1 < best)
			best = above + 1;
		if (row[i - 1] + 1 < best)
			best = row[i - 1] + 1;
		row[i] = best;
		diagonal = above;
	}
	return row[length];
}

APART void best_path(int *best, const int *step, const int *fresh, int length)
{
	for (int i = 1; i < length; i++)
		best[i] = best[i - 1] + step[i] > fresh[i] ? best[i - 1] + step[i] : fresh[i];
}

static void test_scan(void)
{
	static int row[LENGTH + 1], step[LENGTH], fresh[LENGTH];
	static char text[LENGTH];

	for (int i = 0; i < LENGTH; i++) {
		text[i] = noise() % 4;
		row[i + 1] = i + 1;
		/* No path overflows, but the sum of a few of the later steps does. */
		step[i] = i > LENGTH / 2 ? -1000000000 : (int)(noise() % 9) - 4;
		fresh[i] = noise() % 20;
	}
	for (int i = 0; i < LENGTH; i++)
		printf("%d\n", edit_row(row, text, noise() % 4, LENGTH - i));
	for (int length = 0; length <= LENGTH; length++) {
		best_path(row, step, fresh, length);
		print_digest(row, sizeof(row));
	}
}

/* The height has fewer values, but it is the width that steers the inner loop. */
APART void halve_block(uint8_t *block, long stride, int width, int height)
{
	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x++)
			block[y * stride + x] -= block[y * stride + x] / (width + 1);
}

static void test_specialize(void)
{
	static uint8_t block[LENGTH * 4];

	for (int i = 0; i < LENGTH; i++) {
		block[i] = noise();
		halve_block(block, 32, i % 50 ? 6 << i % 2 : i % 31, 3 + i % 2);
	}
	print_digest(block, sizeof(block));
}

/* CRC-16/ARC, four bits at a time. */
APART uint16_t checksum(uint16_t crc, const char *bytes, size_t length)
{
	static const uint16_t nibbles[16] = { 0x0000, 0xcc01, 0xd801, 0x1400, 0xf001, 0x3c00,
					      0x2800, 0xe401, 0xa001, 0x6c00, 0x7800, 0xb401,
					      0x5000, 0x9c01, 0x8801, 0x4400 };

	while (length--) {
		crc ^= (unsigned char)*bytes++;
		crc = nibbles[crc & 15] ^ crc >> 4;
		crc = nibbles[crc & 15] ^ crc >> 4;
	}
	return crc;
}

static void test_slice(void)
{
	static char bytes[LENGTH] = "123456789";

	printf("check value %x\n", checksum(0, bytes, 9));
	for (int i = 0; i < LENGTH; i++)
		bytes[i] = noise();
	for (int i = 0; i < LENGTH; i++)
		printf("%x\n", checksum(noise(), bytes + i, LENGTH - i));
}

APART int64_t add_all(const int32_t *words, const uint16_t *halves, int length)
{
	int64_t sum = -5;
	uint64_t word_bits = 0, half_bits = 0;

	for (int i = 0; i < length; i++) {
		sum += words[i];
		word_bits += (uint32_t)words[i];
		half_bits += halves[i];
	}
	return sum ^ word_bits << 1 ^ half_bits << 2;
}

/* The extreme terms, at the longest length that is narrowed and at the next. */
static void test_narrow(void)
{
	static const int32_t extremes[] = { INT32_MIN, INT32_MAX, -1 };
	static int32_t words[65538];
	static uint16_t halves[65538];

	for (int kind = 0; kind < 3; kind++) {
		for (int i = 0; i < 65538; i++)
			halves[i] = words[i] = extremes[kind];
		for (int length = 65535; length <= 65538; length++)
			printf("%lld\n", (long long)add_all(words, halves, length));
	}
	for (int i = 0; i < LENGTH; i++) {
		halves[i] = words[i] = noise() << 17 ^ noise();
		printf("%lld\n", (long long)add_all(words, halves, i));
	}
}

int main(void)
{
	test_disjoint();
	test_select();
	test_pack();
	test_scan();
	test_narrow();
	test_slice();
	test_specialize();
	return 0;
}
