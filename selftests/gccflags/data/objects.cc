// SPDX-License-Identifier: GPL-3.0-or-later
/* Exceptions, cancellation, objects that may not be copied bytewise, and virtual calls. */

#include <cstdio>
#include <pthread.h>
#include <unistd.h>

struct tracked {
	const tracked *self = this;
	int value;

	explicit tracked(int initial) : value(initial)
	{
	}
	tracked(const tracked &other) : value(other.value + 100)
	{
	}
	~tracked()
	{
		printf("drop %d %d\n", value, self == this);
	}
};

struct left {
	virtual int first(int) const = 0;
};

struct right {
	virtual int second(int) const = 0;
};

struct both final : left, right {
	int bias = 7;

	int first(int value) const override
	{
		return value + bias;
	}
	int second(int value) const override
	{
		return value * bias;
	}
};

namespace shapes
{
template <typename number> number area(number side)
{
	return side * side;
}
} // namespace shapes

tracked advance(tracked from)
{
	tracked result(from.value + 1);

	if (from.value % 3 == 0)
		throw from.value;
	return result;
}

int wait_for_ever()
{
	tracked held(-1);

	for (;;)
		pause();
}

static void *waiter(void *)
{
	wait_for_ever();
	return nullptr;
}

int main()
{
	const both object;
	const right *volatile view = &object;

	for (int i = 0; i < 50; i++) {
		pthread_t thread;

		try {
			printf("%d\n", advance(tracked(i)).value);
		} catch (int thrown) {
			printf("caught %d\n", thrown);
		}
		printf("%d %d %ld\n", view->second(i), object.first(i), shapes::area(long{ i }));
		pthread_create(&thread, nullptr, waiter, nullptr);
		pthread_cancel(thread);
		pthread_join(thread, nullptr);
	}
}
