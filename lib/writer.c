// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "writer.h"

/* A closed pipe or a limit on file size must not kill the program. */
static const uint64_t write_signals = 1ULL << (SIGPIPE - 1) | 1ULL << (SIGXFSZ - 1);

static void flush(struct sbo_writer *writer)
{
	for (unsigned int done = 0; done < writer->length && !writer->failed;) {
		long written = syscall(SYS_write, writer->fd, writer->buffer + done,
				       writer->length - done);

		if (written > 0)
			done += written;
		else if (!written || errno != EINTR)
			writer->failed = true;
	}
	writer->length = 0;
}

static void put(struct sbo_writer *writer, char c)
{
	if (writer->length == sizeof(writer->buffer))
		flush(writer);
	writer->buffer[writer->length++] = c;
	writer->last = c;
}

static void put_text(struct sbo_writer *writer, const char *text)
{
	while (*text)
		put(writer, *text++);
}

static void put_number(struct sbo_writer *writer, uint64_t number)
{
	if (number >= 10)
		put_number(writer, number / 10);
	put(writer, '0' + number % 10);
}

static void put_string(struct sbo_writer *writer, const char *text)
{
	static const char hex[] = "0123456789abcdef";

	put(writer, '"');
	for (; *text; text++) {
		unsigned char c = *text;

		if (c < ' ' || c > '~') {
			put_text(writer, "\\\\x");
			put(writer, hex[c >> 4]);
			c = hex[c & 15];
		} else if (c == '"' || c == '\\') {
			put(writer, '\\');
		}
		put(writer, c);
	}
	put(writer, '"');
}

void sbo_write(struct sbo_writer *writer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	for (; *format; format++) {
		if (*format == '#')
			put_number(writer, va_arg(arguments, uint64_t));
		else if (*format == '$')
			put_string(writer, va_arg(arguments, const char *));
		else if (*format == '?')
			put_text(writer, va_arg(arguments, int) ? "true" : "false");
		else if (*format != ';')
			put(writer, *format);
		else if (writer->last != '[')
			put(writer, ',');
	}
	va_end(arguments);
}

bool sbo_writer_open(struct sbo_writer *writer, const char *directory, const char *path, long pid)
{
	/* The name is built in the buffer. If it is too long, flushing it to no file fails. */
	*writer = (struct sbo_writer){ .fd = -1 };
	if (*directory) {
		put_text(writer, directory);
		put(writer, '/');
	}
	for (; *path; path++) {
		bool escape = path[0] == '%' && (path[1] == 'p' || path[1] == '%');

		path += escape;
		if (escape && *path == 'p')
			put_number(writer, pid);
		else
			put(writer, *path);
	}
	put(writer, '\0');
	if (writer->failed)
		return false;
	writer->length = 0;
	/* O_NONBLOCK, or a FIFO that nobody reads would hang the program. */
	writer->fd =
		syscall(SYS_openat, AT_FDCWD, writer->buffer,
			O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
	if (writer->fd < 0)
		return false;
	syscall(SYS_fcntl, writer->fd, F_SETFL, 0);
	syscall(SYS_rt_sigprocmask, SIG_BLOCK, &write_signals, &writer->old_signal_mask,
		sizeof(write_signals));
	return true;
}

void sbo_writer_close(struct sbo_writer *writer)
{
	flush(writer);
	syscall(SYS_close, writer->fd);
	if (writer->failed)
		syscall(SYS_rt_sigtimedwait, &write_signals, NULL, &(struct timespec){},
			sizeof(write_signals));
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &writer->old_signal_mask, NULL,
		sizeof(write_signals));
}
