/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Decision vectors (Berube and Amaral, section 2.4): one bit for each choice,
 * set where the answer was yes. A choice that was never met counts as no.
 */
#ifndef SBO_COMMON_DECISIONS_H
#define SBO_COMMON_DECISIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zeroes is a vector of noes. It grows as needed, so lengths need not match. */
struct decisions {
	uint64_t *words;
	size_t nr_words;
};

void decisions_set(struct decisions *vector, size_t choice);
bool decisions_get(const struct decisions *vector, size_t choice);
/* The number of yeses. */
size_t decisions_count(const struct decisions *vector);
/* The paper's difference metric: the number of choices decided differently. */
size_t decisions_difference(const struct decisions *a, const struct decisions *b);
/* The difference as a share, from 0 to 1, of the choices where either said yes. */
double decisions_distance(const struct decisions *a, const struct decisions *b);
/* Say yes in @vector where either, or both, did. */
void decisions_unite(struct decisions *vector, const struct decisions *other);
void decisions_intersect(struct decisions *vector, const struct decisions *other);
void decisions_clear(struct decisions *vector);

#endif /* SBO_COMMON_DECISIONS_H */
