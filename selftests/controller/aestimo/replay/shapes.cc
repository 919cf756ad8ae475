// SPDX-License-Identifier: GPL-3.0-or-later
/* Templates, thunks, destructors and exceptions. */

#include <algorithm>
#include <cstdio>
#include <vector>

struct named {
	virtual ~named() = default;
	long id = 7;
};

struct shape {
	virtual long area(long scale) const = 0;
};

struct square : named, shape {
	long area(long scale) const override
	{
		if (scale % 97 == 0)
			throw scale + id;
		return scale * scale % 1009 + id;
	}
};

int main()
{
	std::vector<long> areas;
	square one;
	shape *volatile any = &one;

	for (long i = 1; i < 500; i++) {
		try {
			areas.push_back(any->area(i));
		} catch (long caught) {
			areas.insert(areas.begin(), caught);
		}
	}
	std::sort(areas.begin(), areas.end());
	std::printf("%ld %ld\n", areas[100], areas[400]);
}
