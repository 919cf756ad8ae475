/* SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef WORK_H
#define WORK_H

extern const int built_with_pgo;

unsigned int mix_all(unsigned int count, unsigned int threshold);
unsigned int fold_all(unsigned int count, unsigned int threshold);

#endif
