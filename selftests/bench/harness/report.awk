# SPDX-License-Identifier: GPL-3.0-or-later
#
# Follows results.awk. Prints Markdown for view=tables, or for view=further with the programs that
# stay out of the means. For view=chart, it prints chart.c's input.

function show(format, value) {
	return value == "" ? "-" : sprintf(format, value)
}

function figure(program, method, build) {
	return show("%.2f", speed(program, method, build))
}

function with_error(program, method, build,    value) {
	value = speed(program, method, build)
	if (value == "")
		return "-"
	return sprintf("%.3f ± %.3f", value, value * error(program, method, build))
}

function title(program) {
	return program == "all" ? "**Geometric mean**" : program
}

# Starts a section. The headings are separated by |, and the first `left` of them are text.
function table(name, text, headings, left,    cells, i, n, rule) {
	n = split(headings, cells, "|")
	for (i = 1; i <= n; i++)
		rule = rule (i <= left ? "|---" : "|--:")
	printf "\n### %s\n\n%s\n\n", name, text
	row(headings)
	print rule "|"
}

function row(cells) {
	gsub(/\|/, " | ", cells)
	print "| " cells " |"
}

function speed_table(name, text, nr_rows,    builds, n, i, j, p, cells) {
	n = split("unroll paper O3 v3 v4 native pgo pgo-lto clones bolt best", builds, " ")
	table(name, text,
	      "Program|Paper's flags|Paper's system|`-O3`|v3|v4|Native|PGO|PGO+LTO|Clones|BOLT|" \
	      "Best static|**SBO**|SBO / best|Control", 1)
	for (i = 1; i <= nr_rows; i++) {
		p = programs[i]
		cells = title(p)
		for (j = 1; j <= n; j++)
			cells = cells "|" figure(p, "together", builds[j])
		row(cells "|**" figure(p, "together", "sbo") "**|" \
		    show("%.3f", versus(p, "sbo", "best")) "|" \
		    show("%.3f", speed(p, "together", "control")))
	}
}

function input_table(    i, j, p, key, best) {
	table("Each input", "The short input is timed back to back, and only with SBO.",
	      "Program|Input|Best static build|`-O2`, ms|That build|SBO|Control", 3)
	for (i = 1; i <= nr_programs; i++) {
		p = programs[i]
		best = resolve(p, "best")
		for (j = 1; j <= nr_inputs[p, "together"]; j++)
			input_row(p, "together", inputs[p, "together", j], best)
		input_row(p, "short", "short", best)
	}
}

function input_row(p, method, input, best,    key, sbo) {
	key = p SUBSEP method SUBSEP input
	if (speeds[key, "O2"] == "")
		return
	sbo = speeds[key, "sbo"]
	row(p "|" input "|" best "|" sprintf("%.0f", 1000 * seconds[key, "O2"]) "|" \
	    show("%.3f", speeds[key, best]) "|" \
	    (sbo == "" ? "-" : sprintf("%.3f ± %.3f", sbo, errors[key, "sbo"])) "|" \
	    show("%.3f", speeds[key, "control"]))
}

function alone_table(    i, p) {
	table("Back to back", "The same binaries, each with the CPU to itself.",
	      "Program|Paper's system|Best static|SBO|Control", 1)
	for (i = 1; i <= nr_programs + 1; i++) {
		p = programs[i]
		row(title(p) "|" with_error(p, "alone", "paper") "|" with_error(p, "alone", "best") \
		    "|" with_error(p, "alone", "sbo") "|" with_error(p, "alone", "control"))
	}
}

function cost_table(    i, p, times) {
	table("Cost of `sboctl optimize`",
	      "Growth is that of the code sections. It includes libsbo, which is linked in.",
	      "Program|Wall time, s|CPU time, s|`-O2` code, KiB|Growth|Of which versions", 1)
	for (i = 1; i <= nr_programs; i++) {
		p = programs[i]
		times = facts[p, "optimize"]
		row(p "|" show("%.0f", word(times, 1)) "|" \
		    show("%.0f", times == "" ? "" : word(times, 2) + word(times, 3)) "|" \
		    show("%.0f", divide(facts[p, "text-O2"], 1024)) "|" \
		    show("%.0f%%", growth(p, "sbo")) "|" \
		    show("%.0f%%", versions_share(p, "sbo")))
	}
}

function paper_table(    i, p) {
	table("The paper's figures",
	      "Coverage is the top five functions' share of user time on the training inputs. " \
	      "Cycles are those of the quickest input, run alone.",
	      "Program|Score|Cycles|Coverage|Pinned `base`|Pinned `aggressive`|`oaaao`|Code growth|" \
	      "Of which versions", 2)
	for (i = 1; i <= nr_programs + 1; i++) {
		p = programs[i]
		row(title(p) "|" show("%s", word(facts[p, "cycles"], 1)) "|" \
		    show("%d", word(facts[p, "cycles"], 2)) "|" show("%.0f%%", facts[p, "coverage"]) \
		    "|" figure(p, "together", "pin-base") "|" figure(p, "together", "pin-aggressive") \
		    "|" figure(p, "together", "paper") "|" show("%.0f%%", growth(p, "paper")) \
		    "|" show("%.0f%%", versions_share(p, "paper")))
	}
}

function untrained_table(    i, p) {
	table("Without training",
	      "The hot functions are named in `-fmultiver_funcs`, with the versions `base`, `o3`, " \
	      "`v3` and `v4`. The plain builds are the whole program with those flags.",
	      "Program|Plain v3|Pinned `v3`|Ratio|Best plain build|`adaptive`|Ratio", 1)
	for (i = 1; i <= nr_programs + 1; i++) {
		p = programs[i]
		row(title(p) "|" figure(p, "together", "v3") "|" figure(p, "together", "pin-v3") "|" \
		    show("%.3f", versus(p, "pin-v3", "v3")) "|" figure(p, "together", "presets") "|" \
		    figure(p, "together", "untrained") "|" \
		    show("%.3f", versus(p, "untrained", "presets")))
	}
}

function verdict(measure, goal, value, met) {
	if (value ~ /^-?$/)
		row(measure "|" goal "|-|not measured")
	else
		row(measure "|" goal "|" value "|" (met ? "met" : "**missed**"))
}

function at_least(measure, goal, value) {
	verdict(measure, "≥ " goal, show("%.3f", value), value >= goal + 0)
}

function below(measure, goal, unit, value) {
	verdict(measure, "< " goal unit, value == "" ? "" : sprintf("%.0f", value) unit, value < goal)
}

# A target that many cases must each meet: one() for every case, then each().
function one(name, value) {
	cases[++nr_cases] = name
	values[nr_cases] = value
}

function each(measure, goal,    i, known, lowest, short) {
	if (!nr_cases)
		return row(measure "|≥ " goal "|-|no such program")
	for (i = 1; i <= nr_cases; i++) {
		if (values[i] == "")
			continue
		if (!known++ || values[i] < values[lowest])
			lowest = i
		if (values[i] < goal + 0)
			short = short (short ? ", " : "") sprintf("%s %.3f", cases[i], values[i])
	}
	if (known && known < nr_cases)
		short = short (short ? ", " : "") (nr_cases - known) " not measured"
	verdict(measure, "≥ " goal, !known ? "" : short ? short : \
		sprintf("lowest: %s %.3f", cases[lowest], values[lowest]), !short)
	nr_cases = 0
}

function each_program(measure, goal, build, rival,    i) {
	for (i = 1; i <= nr_programs; i++)
		one(programs[i], versus(programs[i], build, rival))
	each(measure, goal)
}

function each_input(measure, goal,    i, j, p, input) {
	for (i = 1; i <= nr_programs; i++) {
		p = programs[i]
		for (j = 1; j <= nr_inputs[p, "together"]; j++) {
			input = inputs[p, "together", j]
			one(p " " input, speeds[p, "together", input, "sbo"])
		}
		one(p " short", speeds[p, "short", "short", "sbo"])
	}
	each(measure, goal)
}

function programs_ahead(    i, ahead, names) {
	for (i = 1; i <= nr_programs; i++) {
		if (versus(programs[i], "sbo", "best") + 0 >= 1.05) {
			ahead++
			names = names (names ? ", " : ": ") programs[i]
		}
	}
	verdict("Programs 1.05× ahead of their best static build", "five in nine",
		measured("together", "sbo") ? (ahead + 0) " of " nr_programs names : "",
		9 * ahead >= 5 * nr_programs)
}

function longest_optimize(    i, wall, longest) {
	for (i = 1; i <= nr_programs; i++) {
		wall = word(facts[programs[i], "optimize"], 1)
		if (wall == "")
			return ""
		if (wall + 0 > longest)
			longest = wall + 0
	}
	return longest
}

function target_table(    i, p) {
	table("Targets", "A verdict goes by the measured figure, whatever its error.",
	      "Measure|Target|Measured|Verdict", 4)
	at_least("Geometric mean over the best static build, PGO+LTO aside", "1.00",
		 versus("all", "sbo", "usual"))
	each_program("Each program over its best static build, PGO+LTO aside", "0.97", "sbo", "usual")
	at_least("Geometric mean over the best static build", "1.07", versus("all", "sbo", "best"))
	programs_ahead()
	each_input("Each input over `-O2`, short runs included", "0.99")
	for (i = 1; i <= nr_programs; i++)
		if (speed(programs[i], "together", "flags") < 1.03)
			one(programs[i], speed(programs[i], "together", "sbo"))
	each("Over `-O2`, where no `-O3` or `-march` build gains 3%", "0.995")
	below("Median code growth, to match the best static build", 35, "%", median_growth("sbo"))
	below("Median code growth, to beat it", 60, "%", median_growth("sbo"))
	below("Longest `optimize`", 300, " s", longest_optimize())
	each_program("Pinned `v3` over plain v3", "0.97", "pin-v3", "v3")
	each_program("Untrained `adaptive` over the best plain build", "0.95", "untrained", "presets")
	for (i = 1; i <= nr_programs; i++)
		if (facts[programs[i], "has-mix"])
			one(programs[i], facts[programs[i], "mix"])
	each("A changing mix of inputs in one process, over the best version for each", "0.97")
}

function measured(method, build,    i) {
	for (i = 1; i <= nr_programs; i++)
		if (speed(programs[i], method, build) != "")
			return 1
	return 0
}

function list_problems(    i) {
	for (i = 1; i <= nr_problems; i++)
		print (i == 1 ? "\n" : "") "- " problems[i] "."
}

function tables(    p) {
	p = programs[1]
	printf "\nMeasured on %s with GCC %s: %d rounds together, %d back to back and %d for " \
	       "short inputs.\n", facts[p, "cpu"], facts[p, "gcc"], word(facts[p, "rounds"], 1),
	       word(facts[p, "rounds"], 2), word(facts[p, "rounds"], 3)
	print "Hand-written SIMD and assembly are off in flac, stb and x264."
	list_problems()
	speed_table("Speedup over -O2",
		    "Each figure is the geometric mean of three inputs, timed together.",
		    nr_programs + 1)
	target_table()
	input_table()
	if (measured("alone", "O2"))
		alone_table()
	if (measured("together", "sbo"))
		cost_table()
	if (measured("together", "untrained"))
		untrained_table()
	if (measured("together", "paper"))
		paper_table()
	print ""
}

function further_tables(    i, p) {
	speed_table("Further programs", "These are outside the means and the targets above.",
		    nr_programs)
	list_problems()
	print ""
	row("Measure|Target|Measured|Verdict")
	print "|---|---|---|---|"
	each_program("Each program over its best static build, PGO+LTO aside", "0.97", "sbo", "usual")
	each_input("Each input over `-O2`, short runs included", "0.99")
	for (i = 1; i <= nr_programs; i++)
		if (speed(programs[i], "together", "native") >= 1.25)
			one(programs[i], versus(programs[i], "sbo", "best"))
	each("Over the best static build, where `-march=native` gains a quarter", "1.05")
	print ""
}

function chart(    builds, names, n, i, j, p, value) {
	n = split("paper O3 native pgo-lto best sbo", builds, " ")
	split("Paper's system|-O3|-O3 -march=native|PGO+LTO|Best static|SBO", names, "|")
	for (i = 1; i <= nr_programs + 1; i++) {
		p = programs[i]
		for (j = 1; j <= n; j++) {
			value = speed(p, "together", builds[j])
			printf "%s\t%s\t%s\t%f\n", p == "all" ? "Geometric mean" : p, names[j],
			       value == "" ? "nan" : value, value * error(p, "together", builds[j])
		}
	}
}

END {
	programs[nr_programs + 1] = "all"
	if (view == "chart")
		chart()
	else if (view == "further")
		further_tables()
	else
		tables()
}
