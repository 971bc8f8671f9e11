-- The libraries that `require` knows beside the wiki's modules.

local built_in = {}

local function refuse(what, name, wanted, value)
	error(("bad %s to '%s' (%s expected, got %s)"):format(what, name, wanted, type(value)), 4)
end

function built_in.libraryUtil()
	local library = {}

	function library.checkType(name, position, value, wanted, may_be_nil)
		if type(value) ~= wanted and not (value == nil and may_be_nil) then
			refuse('argument #' .. position, name, wanted, value)
		end
	end

	function library.checkTypeForNamedArg(name, argument, value, wanted, may_be_nil)
		if type(value) ~= wanted and not (value == nil and may_be_nil) then
			refuse('named argument ' .. argument, name, wanted, value)
		end
	end

	function library.checkTypeForIndex(index, value, wanted)
		library.checkTypeForNamedArg('index', index, value, wanted)
	end

	function library.checkTypeMulti(name, position, value, types)
		for _, wanted in ipairs(types) do
			if type(value) == wanted then
				return
			end
		end
		refuse('argument #' .. position, name, table.concat(types, ' or '), value)
	end

	function library.makeCheckSelfFunction(owner, _, object)
		return function(self, method)
			if self ~= object then
				error(('%s: call %s with a colon, not a dot'):format(owner, method), 3)
			end
		end
	end

	return library
end

function built_in.strict(globals)
	local function undeclared(_, name)
		error(("variable '%s' is not declared"):format(name), 2)
	end
	local metatable = getmetatable(globals) or {}
	function metatable.__index(_, name)
		return name ~= 'arg' and undeclared(_, name) or nil
	end
	function metatable.__newindex(_, name, value)
		rawset(globals, name == 'arg' and name or undeclared(_, name), value)
	end
	setmetatable(globals, metatable)
end

function built_in.ustring(globals)
	return globals.mw.ustring
end

function built_in.bit32()
	local SIZE = 2 ^ 32
	local function unsigned(number)
		return math.floor(number) % SIZE
	end

	-- `wanted` tells, for the sum of two bits, whether the result has that bit.
	local function bitwise(start, wanted)
		return function(...)
			local result = start
			for _, operand in ipairs({ ... }) do
				local left, right = result, unsigned(operand)
				result = 0
				for bit = 0, 31 do
					result = result + (wanted[left % 2 + right % 2] and 2 ^ bit or 0)
					left, right = math.floor(left / 2), math.floor(right / 2)
				end
			end
			return result
		end
	end

	local function shift(number, places)
		return math.abs(places) < 32 and unsigned(unsigned(number) * 2 ^ places) or 0
	end

	local band = bitwise(SIZE - 1, { false, true })
	return {
		band = band,
		bor = bitwise(0, { true, true }),
		bxor = bitwise(0, { true, false }),
		bnot = function(number) return SIZE - 1 - unsigned(number) end,
		btest = function(...) return band(...) ~= 0 end,
		lshift = shift,
		rshift = function(number, places) return shift(number, -places) end,
		extract = function(number, field, width) return shift(number, -field) % 2 ^ (width or 1) end,
	}
end

return built_in
