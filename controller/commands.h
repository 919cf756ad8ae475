/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The commands of sboctl. argv[0] is the command's name; each returns the exit status. */
#ifndef SBOCTL_COMMANDS_H
#define SBOCTL_COMMANDS_H

int cmd_aestimo(int argc, char **argv);
int cmd_build(int argc, char **argv);
int cmd_doctor(int argc, char **argv);
int cmd_events(int argc, char **argv);
int cmd_inspect(int argc, char **argv);
int cmd_monitor(int argc, char **argv);
int cmd_optimize(int argc, char **argv);
int cmd_run(int argc, char **argv);
int cmd_scenario(int argc, char **argv);
int cmd_set_policy(int argc, char **argv);
int cmd_status(int argc, char **argv);
int cmd_top(int argc, char **argv);

#endif /* SBOCTL_COMMANDS_H */
