# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the files PROGRAM/together and PROGRAM/alone, and derives figures from them. Their lines are:
#
#   speed METHOD INPUT BUILD SPEEDUP ERROR SECONDS
#   mix SPEEDUP ERROR SECONDS
#   fact KEY VALUE...
#   failed BUILD, wrong BUILD
#
# A figure that was not measured is the empty string, and so is whatever is derived from it.

BEGIN {
	# The best static build is chosen in hindsight from one of these sets.
	set["flags"] = "O2 O3 v3 v4 native"
	set["presets"] = "O2 O3 v3 v4"
	set["usual"] = "O2 unroll O3 v3 v4 native pgo clones bolt"
	set["best"] = set["usual"] " pgo-lto"
}

FNR == 1 {
	program = FILENAME
	sub(/\/.*/, "", program)
	if (program != programs[nr_programs])
		programs[++nr_programs] = program
}

$1 == "speed" {
	speeds[program, $2, $3, $4] = $5
	errors[program, $2, $3, $4] = $6
	seconds[program, $2, $3, $4] = $7
	if (!((program, $2, $3) in seen)) {
		seen[program, $2, $3]
		inputs[program, $2, ++nr_inputs[program, $2]] = $3
	}
}

$1 == "mix" {
	facts[program, "mix"] = $2 + 0
}

$1 == "fact" {
	key = $2
	sub(/^fact [^ ]+ /, "")
	facts[program, key] = $0
	next
}

($1 == "failed" || $1 == "wrong") && !reported[program, $0]++ {
	problems[++nr_problems] = program ": `" $2 "` " \
		($1 == "failed" ? "did not build" : "gave the wrong output")
}

function word(text, n,    words) {
	split(text, words, " ")
	return words[n]
}

function divide(a, b) {
	return a == "" || b == "" ? "" : a / b
}

# The build that a name stands for: itself, or the fastest of the set that it names.
function resolve(program, name,    builds, i, n, best) {
	if (!(name in set))
		return name
	n = split(set[name], builds, " ")
	best = builds[1]
	for (i = 2; i <= n; i++)
		if (speed(program, "together", builds[i]) + 0 > speed(program, "together", best) + 0)
			best = builds[i]
	return best
}

# The geometric mean over the inputs, or with the program "all", over the programs.
function speed(program, method, name,    build, i, n, value, sum) {
	n = program == "all" ? nr_programs : nr_inputs[program, method]
	if (program != "all")
		build = resolve(program, name)
	for (i = 1; i <= n; i++) {
		if (program == "all")
			value = speed(programs[i], method, name)
		else
			value = speeds[program, method, inputs[program, method, i], build]
		if (value == "")
			return ""
		sum += log(value)
	}
	return n ? exp(sum / n) : ""
}

# Half the 95% interval of speed(), as a fraction of it.
function error(program, method, name,    build, i, n, key, sum) {
	n = program == "all" ? nr_programs : nr_inputs[program, method]
	if (speed(program, method, name) == "")
		return ""
	for (i = 1; i <= n; i++) {
		if (program == "all") {
			sum += error(programs[i], method, name) ^ 2
		} else {
			key = program SUBSEP method SUBSEP inputs[program, method, i]
			build = resolve(program, name)
			sum += (errors[key, build] / speeds[key, build]) ^ 2
		}
	}
	return sqrt(sum) / n
}

function versus(program, build, rival) {
	return divide(speed(program, "together", build), speed(program, "together", rival))
}

# The percentage by which a build's code exceeds that of -O2.
function growth(program, build,    ratio) {
	ratio = divide(facts[program, "text-" build], facts[program, "text-O2"])
	return ratio == "" ? "" : 100 * (ratio - 1)
}

# The part of that which is versions and trampolines, and not libsbo.
function versions_share(program, build) {
	return divide(facts[program, "versions-" build], divide(facts[program, "text-O2"], 100))
}

function median_growth(build,    i, j, value, sorted) {
	for (i = 1; i <= nr_programs; i++) {
		value = growth(programs[i], build)
		if (value == "")
			return ""
		for (j = i; j > 1 && sorted[j - 1] > value; j--)
			sorted[j] = sorted[j - 1]
		sorted[j] = value
	}
	return (sorted[int((nr_programs + 1) / 2)] + sorted[int(nr_programs / 2) + 1]) / 2
}
