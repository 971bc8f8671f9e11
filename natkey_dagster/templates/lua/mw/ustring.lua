-- mw.ustring: `string` for UTF-8. Most text is ASCII, for which Lua's own functions will do.

local host = ...
local ask, find, unicode = host.ask, host.find_bytes, host.unicode_matcher

local function text_of(value)
	assert(type(value) == 'string' or type(value) == 'number', 'bad argument (string expected)')
	return value .. ''
end

local function is_ascii(text)
	return not find(text, '[\128-\255]')
end

local ustring = {
	byte = string.byte, format = string.format, rep = string.rep,
	maxPatternLength = 10000, maxStringLength = 2097152,
}

for name, by_character in pairs(unicode) do
	local by_byte, repeats = string[name], name == 'gsub' or name == 'gmatch'
	ustring[name] = function(subject, pattern, third, fourth)
		subject, pattern = text_of(subject), text_of(pattern)
		-- Unicode counts signs such as + and $ as symbols, not as punctuation.
		local is_simple = is_ascii(subject) and is_ascii(pattern)
			and not (find(pattern, '%%[pP]') and find(subject, '[$+<=>^`|~]'))
		-- The two go on differently after a lazy pattern has matched nothing.
		if is_simple and repeats and find(pattern, '-', 1, true) then
			is_simple = not string.find('', pattern)
		end
		return (is_simple and by_byte or by_character)(subject, pattern, third, fourth)
	end
end

for _, name in ipairs({ 'upper', 'lower' }) do
	ustring[name] = function(text)
		text = text_of(text)
		return is_ascii(text) and string[name](text) or ask(name, text)
	end
end

for _, form in ipairs({ 'NFC', 'NFD', 'NFKC', 'NFKD' }) do
	ustring['to' .. form] = function(text)
		return ustring.len(text) and ask('normalize', form, text_of(text))
	end
end

function ustring.len(text)
	text = text_of(text)
	return is_ascii(text) and #text or ask('length', text)
end

function ustring.isutf8(text)
	return ustring.len(text) ~= nil
end

function ustring.sub(text, first, last)
	text, first, last = text_of(text), first or 1, last or -1
	return is_ascii(text) and text:sub(first, last) or ask('slice', text, first + 0, last + 0)
end

function ustring.char(...)
	local characters = {}
	for at, code in ipairs({ ... }) do
		characters[at] = code + 0 < 128 and string.char(code) or ask('character', code + 0)
	end
	return table.concat(characters)
end

function ustring.codepoint(text, first, last)
	return unpack(ask('code_points', ustring.sub(text, first, last or first or 1)))
end

function ustring.gcodepoint(text, first, last)
	local codes, at = ask('code_points', ustring.sub(text, first, last)), 0
	return function()
		at = at + 1
		return codes[at]
	end
end

function ustring.byteoffset(text, count, from)
	text, count, from = text_of(text), count or 1, from or 1
	from = from < 0 and #text + from + 1 or from
	local starts, before = {}, 0
	for start in text:gmatch('()[^\128-\191]') do
		starts[#starts + 1] = start
		if start < from or start == from and count <= 0 then
			before = #starts
		end
	end
	return starts[before + count]
end

return function()
	return host.copy(ustring)
end
