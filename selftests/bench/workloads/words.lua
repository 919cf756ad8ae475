-- SPDX-License-Identifier: GPL-3.0-or-later
-- Usage: words.lua FILE. Prints the commonest words of a text.

local counts, words, total = {}, {}, 0

for line in io.lines(arg[1]) do
	for word in line:lower():gmatch("%a+") do
		if not counts[word] then
			words[#words + 1] = word
		end
		counts[word] = (counts[word] or 0) + 1
		total = total + 1
	end
end

table.sort(words, function(a, b)
	if counts[a] ~= counts[b] then
		return counts[a] > counts[b]
	end
	return a < b
end)

print(total .. " words, " .. #words .. " different")
for rank = 1, math.min(100, #words) do
	print(string.format("%7d %s", counts[words[rank]], words[rank]))
end
