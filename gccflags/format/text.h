/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The syntax that SBO's text files share: lines of words, '#' comments, and
 * double quotes around a word with spaces. Indentation, blank lines, CRLF and a
 * byte-order mark mean nothing.
 */
#ifndef SBO_FORMAT_TEXT_H
#define SBO_FORMAT_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "list.h"

#define SBO_TEXT_MAX_MIB 256

/**
 * struct sbo_text - a file being read
 * @path: as given to sbo_text_open()
 * @line: the number of the current line
 * @words: the current line, which has at least one. They last until the next line.
 * @error: the first failure, after which no more is read
 * @file: private
 * @buffer: private
 * @capacity: private
 * @bytes: private
 */
struct sbo_text {
	const char *path;
	unsigned int line;
	struct sbo_words words;
	char *error;
	FILE *file;
	char *buffer;
	size_t capacity;
	size_t bytes;
};

void sbo_text_open(struct sbo_text *text, const char *path);
void sbo_text_open_string(struct sbo_text *text, const char *name, const char *string);
/* Reads the line "@magic N", and fails unless N is from 1 to @newest. */
bool sbo_text_header(struct sbo_text *text, const char *magic, unsigned int newest);
/* Returns false at the end of the file, and after a failure. */
bool sbo_text_next(struct sbo_text *text);
/* Returns NULL, or the first failure as a message to free(). */
char *sbo_text_close(struct sbo_text *text);

/* Records "path:line: message", with control characters made harmless. Returns false. */
bool sbo_text_fail(struct sbo_text *text, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Whether the line's first word is @keyword, in any letter case. */
bool sbo_text_is(const struct sbo_text *text, const char *keyword);
/* Fails, showing @usage, unless the keyword is followed by @min to @max words. */
bool sbo_text_expect(struct sbo_text *text, size_t min, size_t max, const char *usage);
/* Copies the line's one value to *@value, which must still be NULL. */
bool sbo_text_once(struct sbo_text *text, char **value, const char *usage);
bool sbo_text_integer(struct sbo_text *text, const char *word, uint64_t max, uint64_t *value);
/* Digits with an optional decimal point, whatever the locale. */
bool sbo_text_decimal(struct sbo_text *text, const char *word, unsigned int max, double *value);

/* Each writes a space, then a word that reads back the same. */
void sbo_text_write_word(const char *word, FILE *out);
void sbo_text_write_decimal(double value, FILE *out);

#endif /* SBO_FORMAT_TEXT_H */
