-- mw.message. Dumps lack MediaWiki's own messages, so only raw ones and punctuation are known.

local host = ...

local PUNCTUATION = {
	['colon-separator'] = ': ', ['comma-separator'] = ', ', ['semicolon-separator'] = '; ',
	['word-separator'] = ' ', parentheses = '($1)', brackets = '[$1]', ellipsis = '...',
}

return function(mw)
	local function new(text, ...)
		local message, values = {}, {}

		local function shown(number)
			local value = values[tonumber(number)]
			if type(value) == 'table' then
				return value.num and mw.getContentLanguage():formatNum(value.num + 0) or value.raw or host.tostring(value)
			end
			return value
		end

		local function adder(wrap)
			return function(_, first, ...)
				local is_list = type(first) == 'table' and not (first.raw or first.num)
				for _, value in ipairs(is_list and first or { first, ... }) do
					values[#values + 1] = wrap and { [wrap] = value } or value
				end
				return message
			end
		end

		message.params, message.rawParams, message.numParams = adder(), adder('raw'), adder('num')
		function message.inLanguage() return message end
		function message.useDatabase() return message end
		function message.exists() return text ~= nil end
		function message.isBlank() return text == nil or text == '' end
		message.isDisabled = message.isBlank
		function message.plain()
			return ((text or host.ask('give_up', 'unsupported')):gsub('%$(%d+)', shown))
		end
		return setmetatable(message, { __tostring = message.plain }):params(...)
	end

	return {
		new = function(key, ...) return new(PUNCTUATION[key], ...) end,
		newRawMessage = new,
		rawParam = function(value) return { raw = value } end,
		numParam = function(value) return { num = value } end,
		getDefaultLanguage = mw.getContentLanguage,
	}
end
