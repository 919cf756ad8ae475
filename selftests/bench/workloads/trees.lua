-- SPDX-License-Identifier: GPL-3.0-or-later
-- Usage: trees.lua SEED COUNT. Fills persistent search trees, which keeps the collector busy.

math.randomseed(tonumber(arg[1]))
local count = tonumber(arg[2])

local function insert(node, key)
	if not node then
		return { key = key }
	elseif key < node.key then
		return { key = node.key, left = insert(node.left, key), right = node.right }
	elseif key > node.key then
		return { key = node.key, left = node.left, right = insert(node.right, key) }
	end
	return node
end

local function measure(node)
	if not node then
		return 0, 0
	end
	local left_size, left_height = measure(node.left)
	local right_size, right_height = measure(node.right)
	return left_size + right_size + 1, math.max(left_height, right_height) + 1
end

for _ = 1, 4 do
	local root
	for _ = 1, count do
		root = insert(root, math.random(count // 2))
	end
	print(measure(root))
end
