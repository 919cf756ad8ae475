/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Time, children and users, for the module's tests. */
#ifndef CLIENT_PROCESS_H
#define CLIENT_PROCESS_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

#define US 1000ULL
#define MS (1000 * US)
#define SECOND (1000 * MS)

/* Ids that no account is likely to have. */
#define FIRST_USER 60901
#define SECOND_USER 60902

/* An assertion that also works in helpers, children and threads. */
#define must(condition) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition))
_Noreturn void give_up(const char *file, int line, const char *condition);

uint64_t clock_ns(clockid_t clock);
/* Stays in user mode nearly all the time. */
void spin(uint64_t task_ns);
void nap(uint64_t ns);
void cause_faults(unsigned int count);
void stay_on_this_cpu(void);

/* Runs @body in a child, which exits with 0 if it returns, and dies with its parent. */
pid_t start_child(void (*body)(void *data), void *data);
bool child_succeeds(pid_t child);
bool succeeds_in_child(void (*body)(void *data), void *data);
void kill_child(pid_t child);
void spin_forever(void *unused);

void become(uid_t user);
/* A number from the environment. */
unsigned long setting(const char *name, unsigned long otherwise);

#endif
