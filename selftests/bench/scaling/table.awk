# SPDX-License-Identifier: GPL-3.0-or-later
#
# Turns lines of name, files, seconds and KiB into a table with a column for each of `sizes`.

!($1 in seen) { seen[$1]; names[++nr_names] = $1 }
{ seconds[$1, $2] = $3; kib[$1, $2] = $4 }

END {
	n = split(sizes, size, " ")
	allowed = 1.1 * size[n] / size[n - 1]
	printf "| Command |"
	for (i = 1; i <= n; i++) {
		printf " %d files |", size[i]
		rule = rule "---|"
	}
	print " Verdict |\n|---|" rule "---|"
	for (row = 1; row <= nr_names; row++) {
		name = names[row]
		printf "| %s |", name
		for (i = 1; i <= n; i++)
			printf " %.2f s, %.0f MiB |", seconds[name, size[i]], kib[name, size[i]] / 1024
		met = seconds[name, size[n]] <= allowed * seconds[name, size[n - 1]] &&
			kib[name, size[n]] <= allowed * kib[name, size[n - 1]]
		print name !~ /sbo/ ? " |" : met ? " met |" : " **missed** |"
	}
}
