-- mw.language

local host = ...
local ask = host.ask
local content_code = ask('site')

local RIGHT_TO_LEFT = {}
for code in ('ar arc arz azb ckb dv fa glk he ks mzn pnb ps sd ug ur yi'):gmatch('%a+') do
	RIGHT_TO_LEFT[code] = true
end
local ARROWS = { left = '←', right = '→', up = '↑', down = '↓' }

local function is_valid(code)
	return type(code) == 'string' and code:find('^[%w-][%w-]+$') ~= nil
end

local function is_known(code)
	return is_valid(code) and ask('language_name', code, 'en') ~= ''
end

local function new(code, ustring)
	assert(type(code) == 'string', 'too few parameters to mw.language.new()')
	local language, is_rtl = { code = code }, RIGHT_TO_LEFT[code] or false

	local function with_first(change, text)
		return change(ustring.sub(text, 1, 1)) .. ustring.sub(text, 2)
	end

	function language:getCode() return code end
	function language:isRTL() return is_rtl end
	function language:getDir() return is_rtl and 'rtl' or 'ltr' end
	function language:getDirMark(opposite) return is_rtl == not opposite and '\226\128\143' or '\226\128\142' end
	function language:getDirMarkEntity(opposite) return is_rtl == not opposite and '&rlm;' or '&lrm;' end
	function language:getArrow(direction)
		return ARROWS[direction] or ARROWS[(direction == 'backwards') == is_rtl and 'right' or 'left']
	end
	function language:getFallbackLanguages() return { code ~= 'en' and 'en' or nil } end
	function language:lc(text) return ustring.lower(text) end
	function language:uc(text) return ustring.upper(text) end
	function language:lcfirst(text) return with_first(ustring.lower, text) end
	function language:ucfirst(text) return with_first(ustring.upper, text) end
	function language:caseFold(text) return ustring.upper(text) end
	function language:convertGrammar(word) return word end
	function language:grammar(_, word) return word end
	function language:formatDate(form, time) return ask('show_time', code, form, time or '') end
	function language:parseFormattedNumber(text) return text and tonumber(ask('parse_number', code, text .. '')) end

	function language:formatNum(number, options)
		assert(type(number) == 'number', "bad argument #1 to 'formatNum' (number expected)")
		return ask('show_number', code, number, not (options and options.noCommafy))
	end

	function language:convertPlural(count, first, ...)
		return ask('plural', code, count + 0, type(first) == 'table' and first or { first, ... })
	end
	language.plural = language.convertPlural

	return language
end

return function(mw)
	local library = {
		isValidCode = is_valid, isValidBuiltInCode = is_valid,
		isKnownLanguageTag = is_known, isSupportedLanguage = is_known,
	}
	function library.new(code) return new(code, mw.ustring) end
	function library.getContentLanguage() return library.new(content_code) end
	function library.getFallbacksFor(code) return library.new(code):getFallbackLanguages() end
	function library.fetchLanguageName(code, language) return ask('language_name', code, language or '') end
	function library.fetchLanguageNames(language) return ask('language_names', language or 'en') end
	return library
end
