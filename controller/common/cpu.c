// SPDX-License-Identifier: GPL-3.0-or-later
#include <sched.h>
#include <stdlib.h>

#include <glib.h>

#include "cpu.h"

/* /proc/stat counts in hundredths of a second. */
#define WATCH_US 40000
/* In its lines, idle time follows user, nice and system time. */
#define IDLE_COLUMN 4

static cpu_set_t allowed_cpus(void)
{
	cpu_set_t cpus = {};

	sched_getaffinity(0, sizeof(cpus), &cpus);
	return cpus;
}

unsigned int cpu_count_allowed(void)
{
	cpu_set_t cpus = allowed_cpus();

	return CPU_COUNT(&cpus);
}

/* Empty if the file has gone, as those of a process may at any time. */
static char *read_proc_file(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	char *text;

	return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static gint64 *read_idle_times(void)
{
	g_autofree char *text = read_proc_file("/proc", "stat");
	gint64 *idle = g_new0(gint64, CPU_SETSIZE);

	/* The first line, which this skips, is the total. */
	for (char *next = text; (next = strstr(next, "\ncpu"));) {
		guint64 cpu = g_ascii_strtoull(next + strlen("\ncpu"), &next, 10);

		for (int column = 1; column <= IDLE_COLUMN && cpu < CPU_SETSIZE; column++)
			idle[cpu] = g_ascii_strtoll(next, &next, 10);
	}
	return idle;
}

int cpu_least_busy(void)
{
	g_autofree gint64 *before = read_idle_times();
	g_autofree gint64 *after = NULL;
	cpu_set_t cpus = allowed_cpus();
	int best = sched_getcpu();

	if (CPU_COUNT(&cpus) <= 1)
		return best;
	g_usleep(WATCH_US);
	after = read_idle_times();
	/* A tie goes to the last, since the first CPU tends to take the interrupts. */
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &cpus) && after[cpu] - before[cpu] >= after[best] - before[best])
			best = cpu;
	}
	return best;
}

/* Counts those of one process, and adds its children to @queue. */
static unsigned int count_runnable_threads(pid_t pid, GArray *queue)
{
	g_autofree char *tasks = g_strdup_printf("/proc/%d/task", pid);
	g_autoptr(GDir) folder = g_dir_open(tasks, 0, NULL);
	unsigned int runnable = 0;
	const char *name;

	while (folder && (name = g_dir_read_name(folder))) {
		g_autofree char *task = g_build_filename(tasks, name, NULL);
		g_autofree char *status = read_proc_file(task, "status");
		g_autofree char *children = read_proc_file(task, "children");
		char *next = children;
		pid_t child;

		runnable += !!strstr(status, "\nState:\tR");
		while ((child = (pid_t)strtol(next, &next, 10)) > 0)
			g_array_append_val(queue, child);
	}
	return runnable;
}

unsigned int cpu_runnable_descendants(pid_t pid)
{
	g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(pid_t));
	unsigned int runnable = 0;

	count_runnable_threads(pid, queue);
	for (unsigned int i = 0; i < queue->len; i++)
		runnable += count_runnable_threads(g_array_index(queue, pid_t, i), queue);
	return runnable;
}
