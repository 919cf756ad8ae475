/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The subcommands of `sboctl aestimo`. */
#ifndef SBOCTL_AESTIMO_SUBCOMMANDS_H
#define SBOCTL_AESTIMO_SUBCOMMANDS_H

int aestimo_run(int argc, char **argv);
int aestimo_metrics(int argc, char **argv);
int aestimo_job(int argc, char **argv);

#endif /* SBOCTL_AESTIMO_SUBCOMMANDS_H */
