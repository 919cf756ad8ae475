// SPDX-License-Identifier: GPL-3.0-or-later

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "text.h"

#define BLANKS " \t\r\n\v\f"
#define DIGITS "0123456789"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* Text copied from a web page has these for spaces. */
#define NO_BREAK_SPACE "\xc2\xa0"

bool sbo_text_fail(struct sbo_text *text, const char *format, ...)
{
	va_list args;
	char *message;

	if (text->error)
		return false;
	va_start(args, format);
	message = sbo_vprintf(format, args);
	va_end(args);
	for (char *c = message; *c; c++)
		if ((unsigned char)*c < ' ' || *c == '\x7f')
			*c = '?';
	text->error = sbo_printf("%s:%u: %s", text->path, text->line ? text->line : 1, message);
	free(message);
	return false;
}

static bool fail_to_read(struct sbo_text *text)
{
	text->error = sbo_printf("cannot read %s: %s", text->path, strerror(errno));
	return false;
}

void sbo_text_open(struct sbo_text *text, const char *path)
{
	*text = (struct sbo_text){ .path = path, .file = fopen(path, "re") };
	if (!text->file)
		fail_to_read(text);
}

void sbo_text_open_string(struct sbo_text *text, const char *name, const char *string)
{
	*text = (struct sbo_text){ .path = name,
				   .file = fmemopen((void *)string, strlen(string), "r") };
	if (!text->file)
		fail_to_read(text);
}

char *sbo_text_close(struct sbo_text *text)
{
	if (text->file)
		fclose(text->file);
	free(text->words.items);
	free(text->buffer);
	return text->error;
}

/* Unlike getline(), this stops at once on a device that never ends a line. */
static bool read_line(struct sbo_text *text)
{
	size_t len = 0;
	int c = 0;

	text->line++;
	while (c != '\n') {
		c = getc_unlocked(text->file);
		if (c == EOF && ferror(text->file))
			return fail_to_read(text);
		if (c == EOF && !len) {
			text->line--;
			return false;
		}
		if (!c)
			return sbo_text_fail(text, "this is not plain text; save it as UTF-8");
		if (++text->bytes > (size_t)SBO_TEXT_MAX_MIB << 20)
			return sbo_text_fail(text, "the file is over the limit of %d MiB",
					     SBO_TEXT_MAX_MIB);
		if (c == '\r') {
			c = getc_unlocked(text->file);
			if (c != '\n')
				ungetc(c, text->file);
			c = '\n';
		}
		if (c == EOF)
			c = '\n';
		if (len == text->capacity)
			sbo_grow(&text->buffer, &text->capacity, 1);
		text->buffer[len++] = (char)c;
	}
	text->buffer[len - 1] = '\0';
	return true;
}

/* Removes the quotes in place. Returns what follows them, or NULL if they never close. */
static char *unquote(char *word)
{
	char *from = word + 1, *to = word;

	for (; *from != '"'; from++) {
		if (!*from)
			return NULL;
		if (*from == '\\' && from[1]) {
			from++;
			*to++ = *from == 'n' ? '\n' : *from == 'r' ? '\r' : *from;
		} else {
			*to++ = *from;
		}
	}
	*to = '\0';
	return from + 1;
}

/* Returns how many bytes the blank at @text takes, or 0 if there is none. */
static size_t blank_size(const char *text)
{
	if (!strncmp(text, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)))
		return strlen(NO_BREAK_SPACE);
	return *text && strchr(BLANKS, *text);
}

static bool split_line(struct sbo_text *text)
{
	char *rest = text->buffer, *end;

	if (!strncmp(rest, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		rest += strlen(BYTE_ORDER_MARK);
	for (;;) {
		while (blank_size(rest))
			rest += blank_size(rest);
		if (!*rest || *rest == '#')
			return true;
		*sbo_push(&text->words) = rest;
		if (*rest == '"') {
			rest = unquote(rest);
			if (!rest)
				return sbo_text_fail(text, "a quote is not closed; add a \"");
			continue;
		}
		for (end = rest; *end && !blank_size(end);)
			end++;
		rest = end + blank_size(end);
		*end = '\0';
	}
}

bool sbo_text_next(struct sbo_text *text)
{
	text->words.len = 0;
	while (!text->words.len)
		if (text->error || !read_line(text) || !split_line(text))
			return false;
	return true;
}

bool sbo_text_is(const struct sbo_text *text, const char *keyword)
{
	return !strcasecmp(text->words.items[0], keyword);
}

bool sbo_text_header(struct sbo_text *text, const char *magic, unsigned int newest)
{
	uint64_t format;

	if (!sbo_text_next(text) || !sbo_text_is(text, magic) || text->words.len != 2)
		return sbo_text_fail(text, "the file must start with '%s %u'", magic, newest);
	if (!sbo_text_integer(text, text->words.items[1], UINT32_MAX, &format))
		return false;
	if (!format || format > newest)
		return sbo_text_fail(text,
				     "this SBO reads formats 1 to %u, not %" PRIu64 "; upgrade SBO",
				     newest, format);
	return true;
}

bool sbo_text_expect(struct sbo_text *text, size_t min, size_t max, const char *usage)
{
	if (text->words.len - 1 < min || text->words.len - 1 > max)
		return sbo_text_fail(text, "expected '%s %s'", text->words.items[0], usage);
	return true;
}

bool sbo_text_once(struct sbo_text *text, char **value, const char *usage)
{
	if (*value)
		return sbo_text_fail(text, "'%s' is given twice; remove one", text->words.items[0]);
	if (!sbo_text_expect(text, 1, 1, usage))
		return false;
	*value = sbo_strdup(text->words.items[1]);
	return true;
}

bool sbo_text_integer(struct sbo_text *text, const char *word, uint64_t max, uint64_t *value)
{
	errno = 0;
	*value = strtoull(word, NULL, 10);
	if (!*word || word[strspn(word, DIGITS)] || errno || *value > max)
		return sbo_text_fail(text, "'%s' is not a whole number from 0 to %" PRIu64, word,
				     max);
	return true;
}

bool sbo_text_decimal(struct sbo_text *text, const char *word, unsigned int max, double *value)
{
	const char *c = word;
	double unit = 1;

	for (*value = 0; *c >= '0' && *c <= '9'; c++)
		*value = *value * 10 + (*c - '0');
	if (*c == '.')
		for (c++; *c >= '0' && *c <= '9'; c++) {
			unit *= 10;
			*value += (*c - '0') / unit;
		}
	if (*c || !strpbrk(word, DIGITS) || *value > max)
		return sbo_text_fail(text, "'%s' is not a number from 0 to %u, such as 1.25", word,
				     max);
	return true;
}

void sbo_text_write_word(const char *word, FILE *out)
{
	if (*word && !strpbrk(word, BLANKS "\"#") && !strstr(word, NO_BREAK_SPACE)) {
		fprintf(out, " %s", word);
		return;
	}
	fputs(" \"", out);
	for (; *word; word++) {
		if (strchr("\"\\\n\r", *word))
			putc('\\', out);
		putc(*word == '\n' ? 'n' : *word == '\r' ? 'r' : *word, out);
	}
	putc('"', out);
}

void sbo_text_write_decimal(double value, FILE *out)
{
	uint64_t hundredths = (uint64_t)(value * 100 + 0.5);

	fprintf(out, " %" PRIu64 ".%02" PRIu64, hundredths / 100, hundredths % 100);
}
