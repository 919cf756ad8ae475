// SPDX-License-Identifier: MIT
/*
 * Two hand-written ways to add up bytes. Skipping empty words wins on sparse data, and gains
 * nothing on dense data. SBO runs whichever is faster at the time.
 *
 *	cc -O2 versions.c $(pkg-config --cflags --libs sbo)
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sbo.h>

#define SIZE 65536

typedef unsigned long (*sum_fn)(const unsigned char *bytes, size_t size);

static unsigned long sum_all(const unsigned char *bytes, size_t size)
{
	unsigned long sum = 0;

	for (size_t i = 0; i < size; i++)
		sum += bytes[i];
	return sum;
}

static unsigned long sum_skipping(const unsigned char *bytes, size_t size)
{
	static const unsigned char empty[8];
	unsigned long sum = 0;
	size_t i = 0;

	for (; i + sizeof(empty) <= size; i += sizeof(empty)) {
		if (memcmp(bytes + i, empty, sizeof(empty)))
			sum += sum_all(bytes + i, sizeof(empty));
	}
	return sum + sum_all(bytes + i, size - i);
}

static struct sbo_function *sum_function;

static unsigned long sum(const unsigned char *bytes, size_t size)
{
	struct sbo_call call = sbo_begin(sum_function);
	unsigned long result = ((sum_fn)call.code)(bytes, size);

	sbo_end(sum_function, call, size);
	return result;
}

static void run(const char *label, int one_in)
{
	static unsigned char bytes[SIZE];
	struct sbo_function_choice choice;
	unsigned long total = 0;

	for (size_t i = 0; i < SIZE; i++)
		bytes[i] = random() % one_in == 0;
	for (int i = 0; i < 10000; i++)
		total += sum(bytes, SIZE);
	sbo_get_choices(&choice, 1);
	printf("%s: %lu, by %s\n", label, total, choice.version);
}

int main(void)
{
	static const struct sbo_version versions[] = {
		{ .name = "all", .code = (sbo_code)sum_all },
		{ .name = "skipping", .code = (sbo_code)sum_skipping },
	};
	int error = sbo_register(&sum_function, "sum", versions, 2);

	if (error) {
		fprintf(stderr, "sbo_register: %s\n", strerror(-error));
		return 1;
	}
	run("sparse", 1000);
	run("dense", 12);
	return 0;
}
