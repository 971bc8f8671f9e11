-- The frame that a module's function is given. Python knows it by its number.

local host = ...
local ask = host.ask

local function new_arguments(id)
	local values, is_whole = {}, false

	local function get(_, name)
		local number = tonumber(name or '')
		name = number and number % 1 == 0 and tostring(number) == name and number or name
		if values[name] == nil and not is_whole and name ~= nil then
			values[name] = ask('argument', id, host.tostring(name)) or false
		end
		return values[name] or nil
	end

	local function next_item(_, at)
		local value = get(nil, at + 1)
		if value then
			return at + 1, value
		end
	end

	return setmetatable({}, {
		__index = get,
		__ipairs = function(arguments) return next_item, arguments, 0 end,
		__pairs = function()
			if not is_whole then
				values, is_whole = ask('arguments', id), true
			end
			local all = values
			return function(_, name) return next(all, name) end, all, nil
		end,
	})
end

local function as_texts(arguments)
	local texts = {}
	for name, value in host.pairs(arguments or {}) do
		if type(value) == 'boolean' then
			value = value and '1' or ''
		end
		assert(type(value) == 'string' or type(value) == 'number', 'an argument has an invalid type')
		texts[name] = tostring(value)
	end
	return texts
end

-- `parent` is a frame, true for one that Python knows, or nil: a module sees only one level up.
local function new_frame(call, id, parent)
	local frame = { args = new_arguments(id) }
	local arguments = frame.args

	function frame:getParent()
		if parent == true then
			parent = new_frame(call, ask('parent', id))
		end
		return parent
	end

	function frame:getTitle()
		return ask('frame_title', id)
	end

	function frame:newChild(options)
		local title = options.title and host.tostring(options.title)
		return new_frame(call, ask('child', id, title, as_texts(options.args)), frame)
	end

	function frame:preprocess(text)
		return ask('preprocess', id, host.tostring(type(text) == 'table' and text.text or text))
	end

	function frame:expandTemplate(options)
		local title = assert(options.title, 'frame:expandTemplate: a title is required')
		local prefix = type(title) == 'table' and title.namespace == 0 and ':' or ''
		return ask('transclude', id, prefix .. host.tostring(title), as_texts(options.args), call.guards > 0)
	end

	function frame:callParserFunction(name, first, ...)
		if type(name) == 'table' then
			name, first = name.name, name.args
		end
		return ask('call_function', id, name, as_texts(type(first) == 'table' and first or { first, ... }))
	end

	function frame:extensionTag(name, content, attributes)
		if type(name) == 'table' then
			name, content, attributes = name.name, name.content, name.args
		end
		local values = as_texts(type(attributes) == 'table' and attributes or nil)
		values[1], values[2] = name, host.tostring(content or '')
		return ask('call_function', id, '#tag', values)
	end

	function frame:argumentPairs()
		return host.pairs(arguments)
	end

	function frame:getArgument(name)
		name = type(name) == 'table' and name.name or name
		return { expand = function() return arguments[name] end }
	end

	function frame:newParserValue(text)
		return { expand = function() return frame:preprocess(text) end }
	end

	function frame:newTemplateParserValue(options)
		return { expand = function() return frame:expandTemplate(options) end }
	end

	return frame
end

return new_frame
