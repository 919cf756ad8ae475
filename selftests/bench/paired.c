// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Times shell commands against the first. On a shared machine speed drifts by tens of percent
 * from one second to the next; commands that run at once on one CPU all suffer the same drift,
 * so the ratios of their CPU times hold still.
 *
 * This is the yardstick for sboctl, so it runs commands by itself and shares only the statistics.
 */
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/statistics.h"

#define USAGE                                                                            \
	"usage: paired [-r ROUNDS] [-b] COMMAND...\n"                                    \
	"Runs the commands at once, or with -b back to back, on the last allowed CPU.\n" \
	"Prints a line for each: speedup over the first, its 95% error, CPU seconds."

struct command {
	const char *line;
	double *seconds; /* the mean of each round */
	double total; /* in this round */
	int runs; /* in this round */
	pid_t pid; /* 0 unless running */
};

static struct command *commands;
static int nr_commands;

static void pin_to_last_cpu(void)
{
	int cpu = CPU_SETSIZE - 1;
	cpu_set_t set;

	if (sched_getaffinity(0, sizeof(set), &set))
		err(1, "sched_getaffinity");
	while (!CPU_ISSET(cpu, &set))
		cpu--;
	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "sched_setaffinity");
}

static void start(struct command *command)
{
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	if (!pid) {
		int null = open("/dev/null", O_RDWR | O_CLOEXEC);

		setpgid(0, 0);
		if (dup2(null, STDIN_FILENO) >= 0 && dup2(null, STDOUT_FILENO) >= 0)
			execl("/bin/sh", "sh", "-c", command->line, NULL);
		_exit(127);
	}
	/* In both processes, so that the group exists before either goes on. */
	setpgid(pid, pid);
	command->pid = pid;
}

static void stop_all(void)
{
	for (int i = 0; i < nr_commands; i++) {
		if (commands[i].pid)
			kill(-commands[i].pid, SIGKILL);
		commands[i].pid = 0;
	}
	while (wait(NULL) > 0)
		;
}

static void stop_on_signal(int signal)
{
	stop_all();
	_exit(128 + signal);
}

static double to_seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static struct command *wait_for_one(void)
{
	struct rusage usage;
	int status;
	pid_t pid = wait4(-1, &status, 0, &usage);

	for (int i = 0; i < nr_commands; i++) {
		struct command *command = &commands[i];

		if (command->pid != pid)
			continue;
		if (status) {
			stop_all();
			errx(1, "failed with wait status %#x: %s", status, command->line);
		}
		command->pid = 0;
		command->total += to_seconds(usage.ru_utime) + to_seconds(usage.ru_stime);
		command->runs++;
		return command;
	}
	err(1, "wait4");
}

/* Quick commands start again until the slowest ends, so that all see the whole round. */
static void run_at_once(int round)
{
	int unfinished = nr_commands;

	for (int i = 0; i < nr_commands; i++)
		start(&commands[(i + round) % nr_commands]);
	for (;;) {
		struct command *command = wait_for_one();

		if (command->runs == 1 && !--unfinished)
			break;
		start(command);
	}
	stop_all();
}

/* Odd rounds go backwards, which cancels steady drift. */
static void run_back_to_back(int round)
{
	for (int i = 0; i < nr_commands; i++) {
		int place = round % 2 ? nr_commands - 1 - i : i;

		start(&commands[(place + round / 2) % nr_commands]);
		wait_for_one();
	}
}

static void print_results(int rounds)
{
	for (int i = 0; i < nr_commands; i++) {
		struct ratio speedup =
			ratio_of_pairs(commands[0].seconds, commands[i].seconds, rounds);
		double total = 0;

		for (int round = 0; round < rounds; round++)
			total += commands[i].seconds[round];
		printf("%.4f\t%.4f\t%.6f\n", speedup.value, speedup.error, total / rounds);
	}
}

int main(int argc, char **argv)
{
	void (*run_round)(int round) = run_at_once;
	int rounds = 3, option;

	while ((option = getopt(argc, argv, "+br:")) != -1) {
		if (option == 'b')
			run_round = run_back_to_back;
		else if (option == 'r')
			rounds = (int)strtol(optarg, NULL, 10);
		else
			errx(2, "%s", USAGE);
	}
	nr_commands = argc - optind;
	if (rounds < 2 || !nr_commands)
		errx(2, "needs a command and at least two rounds\n%s", USAGE);

	commands = calloc(nr_commands, sizeof(*commands));
	if (!commands)
		err(1, "calloc");
	for (int i = 0; i < nr_commands; i++) {
		commands[i].line = argv[optind + i];
		commands[i].seconds = calloc(rounds, sizeof(double));
		if (!commands[i].seconds)
			err(1, "calloc");
	}

	pin_to_last_cpu();
	signal(SIGINT, stop_on_signal);
	signal(SIGTERM, stop_on_signal);
	for (int round = 0; round < rounds; round++) {
		run_round(round);
		for (int i = 0; i < nr_commands; i++) {
			commands[i].seconds[round] = commands[i].total / commands[i].runs;
			commands[i].total = 0;
			commands[i].runs = 0;
		}
	}
	print_results(rounds);
	return 0;
}
