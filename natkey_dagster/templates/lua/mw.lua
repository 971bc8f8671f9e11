-- `mw` itself. Each of its libraries is made when a call first uses it.

local host = ...
local ask = host.ask

local function nothing() end

-- A library whose every function ends the call, which then falls back.
function host.unsupported()
	return setmetatable({}, { __index = function()
		return function() ask('give_up', 'unsupported') end
	end })
end

local LIBRARIES = {}
for _, name in ipairs({ 'html', 'language', 'message', 'site', 'text', 'title', 'uri', 'ustring' }) do
	LIBRARIES[name] = host.load('mw/' .. name)
end

-- Without an id, a function is about the page's own item. Python lets it seem to have none.
function LIBRARIES.wikibase(_, call)
	return setmetatable({}, { __index = function()
		return function(id)
			if id ~= nil then
				ask('give_up', 'Wikidata')
			end
			return ask('own_item', call.frame)
		end
	end })
end

function LIBRARIES.hash()
	return { hashValue = function(algorithm, value) return ask('hash', algorithm, value) end }
end

function LIBRARIES.ext(_, call)
	local function expr(expression)
		return ask('call_function', call.frame, '#expr', { tostring(expression) })
	end
	return { data = host.unsupported(), ParserFunctions = { expr = expr } }
end

local function clone(value, seen)
	if type(value) ~= 'table' then
		return value
	elseif not seen[value] then
		local copy, metatable = {}, getmetatable(value)
		seen[value] = copy
		for key, item in host.pairs(value) do
			copy[key] = clone(item, seen)
		end
		if type(metatable) == 'table' and not metatable.mw_loadData then
			setmetatable(copy, clone(metatable, seen))
		end
	end
	return seen[value]
end

local function all_to_string(...)
	local texts = {}
	for at = 1, select('#', ...) do
		texts[at] = host.tostring((select(at, ...)))
	end
	return table.concat(texts, '\t')
end

local new_frame = host.load('mw/frame')

return function(call)
	local frame = new_frame(call, call.frame, true)
	local mw = {
		addWarning = nothing, incrementExpensiveFunctionCount = nothing,
		log = nothing, logObject = nothing,
		allToString = all_to_string, dumpObject = host.tostring, loadData = call.load_data,
		clone = function(value) return clone(value, {}) end,
		getCurrentFrame = function() return frame end,
		isSubsting = function() return false end,
	}
	function mw.getContentLanguage()
		return mw.language.getContentLanguage()
	end
	function mw.getLanguage(code)
		return mw.language.new(code)
	end
	function mw.loadJsonData(name)
		return ask('from_json', ask('module', name, false))
	end
	return setmetatable(mw, { __index = function(_, name)
		mw[name] = LIBRARIES[name] and LIBRARIES[name](mw, call)
		return rawget(mw, name)
	end })
end
