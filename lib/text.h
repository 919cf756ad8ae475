/* SPDX-License-Identifier: MIT */
/* Trampolines cannot call libc's string functions, which a program or a sanitizer may replace. */
#ifndef SBO_TEXT_H
#define SBO_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Cuts @from to fit, and ends it with a NUL. Returns where that NUL is. */
char *sbo_text_copy(char *to, const char *from, size_t size);
/* Is @word one of the words of @list, which spaces separate? */
bool sbo_text_lists(const char *list, const char *word);

#endif /* SBO_TEXT_H */
