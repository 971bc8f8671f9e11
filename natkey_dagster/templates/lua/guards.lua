-- Replaces the standard functions that could run for hours in C, where no hook is called.
-- It changes the real `string` and `table`, since a module reaches `string` through any string.

local host = ...
local ask, charge = host.ask, host.charge
local type, tostring, select, unpack = type, tostring, select, unpack
local find, match, gmatch, gsub = string.find, string.match, string.gmatch, string.gsub
local sub, rep = string.sub, string.rep
local insert, remove, sort, concat = table.insert, table.remove, table.sort, table.concat

-- Patterns by way of Python, over bytes or over Unicode characters.
local function matcher(is_unicode)
	local slow = {}

	local function found(has_captures, first, last, ...)
		if has_captures then
			return first, last, ...
		elseif first then
			return first, last
		end
		return nil
	end

	function slow.find(subject, pattern, start, is_plain)
		if is_plain then
			return ask('search_plainly', is_unicode, subject, pattern, tonumber(start))
		end
		return found(ask('search', is_unicode, subject, pattern, tonumber(start)))
	end

	local function matched(_, first, _, ...)
		if first then
			return ...
		end
		return nil
	end

	function slow.match(subject, pattern, start)
		return matched(ask('search', is_unicode, subject, pattern, tonumber(start)))
	end

	function slow.gmatch(subject, pattern)
		local pieces, captures = ask('split', is_unicode, subject, pattern, nil)
		local at = 1
		return function()
			if at < #pieces then
				at = at + captures + 2
				return unpack(pieces, at - captures, at - 1)
			end
		end
	end

	local function replaced(replacement, whole, ...)
		if type(replacement) == 'function' then
			return replacement(...)
		elseif type(replacement) == 'table' then
			return replacement[(...)]
		end
		local captures = { [0] = whole, ... }
		return (gsub(replacement, '%%(.)', function(mark)
			return not tonumber(mark) and mark or assert(captures[tonumber(mark)], 'invalid capture index')
		end))
	end

	function slow.gsub(subject, pattern, replacement, most)
		local pieces, captures = ask('split', is_unicode, subject, pattern, tonumber(most))
		local texts, count = {}, 0
		for at = 1, #pieces - 1, captures + 2 do
			count = count + 1
			texts[2 * count - 1] = pieces[at]
			texts[2 * count] = replaced(replacement, unpack(pieces, at + 1, at + 1 + captures)) or pieces[at + 1]
		end
		return concat(texts) .. pieces[#pieces], count
	end

	return slow
end

local slow = matcher(false)
host.unicode_matcher, host.find_bytes = matcher(true), find

local known = 0
local longest_safe = setmetatable({}, { __index = function(lengths, pattern)
	if known > 5000 then
		known = 0
		for old in next, lengths do
			lengths[old] = nil
		end
	end
	known, lengths[pattern] = known + 1, ask('longest_safe_subject', pattern)
	return lengths[pattern]
end })

-- Lua's own function gets what is quick, and what it will refuse for its type.
local function is_quick(subject, pattern)
	return type(subject) ~= 'string' or type(pattern) ~= 'string' or #subject <= longest_safe[pattern]
end

local function text_of(subject)
	return type(subject) == 'number' and tostring(subject) or subject
end

function string.find(subject, pattern, start, is_plain)
	subject = text_of(subject)
	if is_plain and type(subject) == 'string' and #subject * #tostring(pattern) < 1e8
		or not is_plain and is_quick(subject, pattern) then
		return find(subject, pattern, start, is_plain)
	end
	return slow.find(subject, pattern, start, is_plain)
end

function string.match(subject, pattern, start)
	subject = text_of(subject)
	return (is_quick(subject, pattern) and match or slow.match)(subject, pattern, start)
end

function string.gmatch(subject, pattern)
	subject = text_of(subject)
	if sub(pattern, 1, 1) == '^' then
		pattern = '%' .. pattern
	end
	return (is_quick(subject, pattern) and gmatch or slow.gmatch)(subject, pattern)
end

function string.gsub(subject, pattern, replacement, most)
	subject = text_of(subject)
	if type(replacement) == 'string' and #replacement > 100 and find(replacement, '%', 1, true) then
		charge(#subject * #replacement / 100)
	end
	return (is_quick(subject, pattern) and gsub or slow.gsub)(subject, pattern, replacement, most)
end

for _, name in ipairs({ 'upper', 'lower', 'reverse' }) do
	local change = string[name]
	string[name] = function(text)
		text = change(text)
		if #text > 1000 then
			charge(#text)
		end
		return text
	end
end

function string.rep(text, count)
	if text == '' then
		return ''
	end
	charge(#tostring(text) * count)
	return rep(text, count)
end

string.gfind, string.dump, table.foreach, table.foreachi = string.gmatch, nil, nil, nil

local function charge_moves(list, position)
	local moves = #list - position
	if not (math.abs(moves) <= 100) then -- C makes a huge negative position of NaN.
		charge(moves == moves and math.abs(moves) or 2 ^ 31)
	end
end

function table.insert(list, first, ...)
	if select('#', ...) > 0 then
		charge_moves(list, first + 0)
	end
	return insert(list, first, ...)
end

function table.remove(list, position)
	if position then
		charge_moves(list, position + 0)
	end
	return remove(list, position)
end

function table.sort(list, is_before)
	-- Comparing in Lua lets the hook see a sort that is slow on purpose.
	return sort(list, function(left, right)
		if is_before then
			return is_before(left, right)
		end
		return left < right
	end)
end

function table.concat(list, separator, first, last)
	charge(10 * ((last or #list) - (first or 1)))
	return concat(list, separator, first, last)
end
