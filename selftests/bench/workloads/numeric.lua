-- SPDX-License-Identifier: GPL-3.0-or-later
-- Usage: numeric.lua SEED SIZE. Solves a random linear system, then lets heat spread over a plate.

math.randomseed(tonumber(arg[1]))
local size = tonumber(arg[2])

local function random_matrix(rows, columns)
	local matrix = {}
	for i = 1, rows do
		matrix[i] = {}
		for j = 1, columns do
			matrix[i][j] = math.random()
		end
	end
	return matrix
end

-- Gauss-Jordan elimination with partial pivoting; the last column is the right-hand side.
local function solve(a)
	local n, x = #a, {}
	for k = 1, n do
		for i = k + 1, n do
			if math.abs(a[i][k]) > math.abs(a[k][k]) then
				a[i], a[k] = a[k], a[i]
			end
		end
		for i = 1, n do
			if i ~= k then
				local row, pivot = a[i], a[k]
				local factor = row[k] / pivot[k]
				for j = k, n + 1 do
					row[j] = row[j] - factor * pivot[j]
				end
			end
		end
	end
	for i = 1, n do
		x[i] = a[i][n + 1] / a[i][i]
	end
	return x
end

local function diffuse(plate, steps)
	for _ = 1, steps do
		for i = 2, #plate - 1 do
			local above, row, below = plate[i - 1], plate[i], plate[i + 1]
			for j = 2, #row - 1 do
				row[j] = (above[j] + below[j] + row[j - 1] + row[j + 1]) / 4
			end
		end
	end
	return plate
end

print(table.concat(solve(random_matrix(size, size + 1)), "\n"))
print(table.concat(diffuse(random_matrix(size, size), size)[size // 2], "\n"))
