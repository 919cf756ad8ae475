// SPDX-License-Identifier: MIT
#include "text.h"

char *sbo_text_copy(char *to, const char *from, size_t size)
{
	while (--size && *from)
		*to++ = *from++;
	*to = '\0';
	return to;
}

bool sbo_text_lists(const char *list, const char *word)
{
	while (*list) {
		const char *rest = word;

		while (*rest && *rest == *list) {
			rest++;
			list++;
		}
		if (rest != word && !*rest && (!*list || *list == ' '))
			return true;
		while (*list && *list++ != ' ')
			;
	}
	return false;
}
