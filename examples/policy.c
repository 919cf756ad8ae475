// SPDX-License-Identifier: MIT
/*
 * A policy of your own: time each version once, then keep the fastest for a long while.
 *
 *	cc -O2 policy.c $(pkg-config --cflags --libs sbo)
 */
#include <stdio.h>

#include <sbo.h>

/* What the words of the state mean. */
enum {
	NEXT,
	BEST,
	BEST_TIME
};

static struct sbo_decision try_each_then_stay(const struct sbo_observation *seen)
{
	uint64_t *state = seen->state;

	if (seen->calls && (!state[BEST_TIME] || seen->time_ns < state[BEST_TIME])) {
		state[BEST_TIME] = seen->time_ns;
		state[BEST] = seen->version;
	}
	for (; state[NEXT] < 32; state[NEXT]++) {
		if (seen->usable >> state[NEXT] & 1)
			return (struct sbo_decision){ state[NEXT]++, .calls = 100, .timed = 1 };
	}
	state[NEXT] = 0;
	state[BEST_TIME] = 0;
	return (struct sbo_decision){ state[BEST], .calls = 100000 };
}

static void take_long(void)
{
	for (int i = 0; i < 2000000; i++)
		__asm__ volatile("");
}

static void take_short(void)
{
}

int main(void)
{
	static const struct sbo_version versions[] = {
		{ .name = "long", .code = take_long },
		{ .name = "short", .code = take_short },
	};
	struct sbo_function_choice choice;
	struct sbo_function *function;

	if (sbo_register(&function, "wait", versions, 2))
		return 1;
	sbo_set_policy(try_each_then_stay);
	for (int i = 0; i < 1000; i++) {
		struct sbo_call call = sbo_begin(function);

		call.code();
		sbo_end(function, call, 1);
	}
	sbo_get_choices(&choice, 1);
	printf("%s ran %s\n", choice.function, choice.version);
	return 0;
}
