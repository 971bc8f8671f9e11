-- mw.text

local host = ...
local ask, find, gsub = host.ask, host.find_bytes, string.gsub

local ENTITIES = {
	['<'] = '&lt;', ['>'] = '&gt;', ['&'] = '&amp;', ['"'] = '&quot;', ["'"] = '&#039;',
	['\194\160'] = '&nbsp;',
}
local SHORT = 200
local SPACE = { [9] = true, [10] = true, [12] = true, [13] = true, [32] = true }
local LINKED_BY_COLON = { 'bitcoin', 'geo', 'magnet', 'mailto', 'news', 'sip', 'sips', 'sms', 'tel', 'urn', 'xmpp' }

local function entity(character)
	return '&#' .. character:byte() .. ';'
end

local function trim_spaces(text)
	text = text .. ''
	local first, last = find(text, '[^\t\r\n\f ]'), #text
	while first and SPACE[text:byte(last)] do
		last = last - 1
	end
	return first and text:sub(first, last) or ''
end

local function nowiki(text)
	text = gsub(text, '["&\'<=>%[%]{|}]', entity)
	text = gsub('\n' .. text, '([\r\n])([#*:; \t\r\n])', function(line, mark) return line .. entity(mark) end)
	text = gsub(text, '([\r\n])%-%-%-%-', '%1&#45;---'):sub(2)
	text = gsub(gsub(text, '__', '_&#95;'), '://', '&#58;//')
	for _, word in ipairs({ 'ISBN', 'RFC', 'PMID' }) do
		text = gsub(text, word .. '(%s)', function(space) return word .. entity(space) end)
	end
	for _, scheme in ipairs(find(text, ':', 1, true) and LINKED_BY_COLON or {}) do
		text = gsub(text, scheme .. ':', scheme .. '&#58;')
	end
	return text
end

-- Searching a long text anew for each piece takes quadratic time. Nil for an empty separator.
local function split_at_once(subject, pattern, is_plain)
	if not is_plain and pattern:sub(1, 1) == '^' then
		return nil
	end
	local found, captures = ask('split', true, subject, is_plain and gsub(pattern, '%p', '%%%0') or pattern, nil)
	local pieces = {}
	for at = 1, #found, captures + 2 do
		if found[at + 1] == '' then
			return nil
		end
		pieces[#pieces + 1] = found[at]
	end
	return pieces
end

return function(mw)
	local ustring = mw.ustring
	local text = { nowiki = nowiki, JSON_PRESERVE_KEYS = 1, JSON_TRY_FIXING = 2, JSON_PRETTY = 4 }

	function text.trim(subject, members)
		if not members then
			return trim_spaces(subject)
		end
		local rest = ustring.gsub(subject, '^[' .. members .. ']+', '')
		return (ustring.gsub(rest, '[' .. members .. ']+$', ''))
	end

	function text.gsplit(subject, pattern, is_plain)
		subject = subject .. ''
		local pieces, count = #subject > SHORT and split_at_once(subject, pattern, is_plain), 0
		if pieces then
			return function()
				count = count + 1
				return pieces[count]
			end
		end
		local at, length = 1, ustring.len(subject)
		return function()
			if not at then
				return nil
			end
			local start, first, last = at, ustring.find(subject, pattern, at, is_plain)
			if not first then
				at = nil
				return ustring.sub(subject, start)
			elseif last < first then -- An empty separator divides after each character.
				at = first < length and first + 1 or nil
				return ustring.sub(subject, start, first)
			end
			at = last + 1
			return ustring.sub(subject, start, first - 1)
		end
	end

	function text.split(subject, pattern, is_plain)
		local pieces = {}
		for piece in text.gsplit(subject, pattern, is_plain) do
			pieces[#pieces + 1] = piece
		end
		return pieces
	end

	function text.encode(subject, members)
		return (ustring.gsub(subject, '[' .. (members or '<>&"\'\194\160') .. ']', function(character)
			return ENTITIES[character] or '&#' .. ustring.codepoint(character) .. ';'
		end))
	end

	function text.decode(subject, knows_all_names)
		return ask('decode_entities', subject .. '', knows_all_names and true or false)
	end

	function text.tag(name, attributes, content)
		if type(name) == 'table' then
			name, attributes, content = name.name, name.attrs, name.content
		end
		local tag = '<' .. name
		for key, value in host.pairs(attributes or {}) do
			if value then
				tag = tag .. ' ' .. key .. (value == true and '' or '="' .. text.encode(value) .. '"')
			end
		end
		return tag .. (content and '>' .. content .. '</' .. name .. '>' or content == false and ' />' or '>')
	end

	function text.listToText(list, separator, conjunction)
		if #list < 2 then
			return list[1] and list[1] .. '' or ''
		end
		return table.concat(list, separator or ', ', 1, #list - 1) .. (conjunction or ' and ') .. list[#list]
	end

	function text.truncate(subject, length, ellipsis, counts_ellipsis)
		ellipsis = ellipsis or '...'
		local added = counts_ellipsis and 0 or ustring.len(ellipsis)
		if ustring.len(subject) <= math.abs(length) + added then
			return subject
		end
		local kept = math.abs(length) + added - ustring.len(ellipsis)
		if kept <= 0 then
			return ellipsis
		end
		return length > 0 and ustring.sub(subject, 1, kept) .. ellipsis or ellipsis .. ustring.sub(subject, -kept)
	end

	function text.killMarkers(subject)
		return find(subject, '\127', 1, true) and ask('remove_markers', subject) or subject
	end

	function text.unstripNoWiki(subject)
		return find(subject, '\127', 1, true) and ask('restore_nowiki', subject) or subject
	end

	function text.unstrip(subject)
		return text.killMarkers(text.unstripNoWiki(subject))
	end

	function text.jsonEncode(value)
		return ask('to_json', mw.clone(value))
	end

	function text.jsonDecode(subject)
		return ask('from_json', subject)
	end

	return text
end
