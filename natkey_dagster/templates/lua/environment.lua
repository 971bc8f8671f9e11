-- The globals of one #invoke. They are made afresh each time, so no call can affect another.

local host = ...
local ask, copy = host.ask, host.copy
local raw_metatable = debug.getmetatable

local SAFE = {
	_VERSION = _VERSION, assert = assert, error = error, next = next, rawequal = rawequal,
	rawget = rawget, rawset = rawset, select = select, setmetatable = setmetatable,
	tonumber = tonumber, type = type, unpack = unpack,
}

-- That of strings is shared by all calls.
function SAFE.getmetatable(value)
	return type(value) == 'table' and getmetatable(value) or nil
end

-- An address would differ from run to run.
function SAFE.tostring(value)
	local kind = type(value)
	if kind == 'function' or kind == 'table' and not rawget(raw_metatable(value) or SAFE, '__tostring') then
		return kind
	end
	return tostring(value)
end

for name, plain in pairs({ pairs = pairs, ipairs = ipairs }) do
	local key = '__' .. name
	SAFE[name] = function(value)
		local metatable = type(value) == 'table' and raw_metatable(value)
		return (metatable and rawget(metatable, key) or plain)(value)
	end
end
host.tostring, host.pairs, host.ipairs = SAFE.tostring, SAFE.pairs, SAFE.ipairs

local new_mw, new_os, new_math = host.load('mw'), host.load('os'), host.load('math')
local built_in, read_only = host.load('built_in'), host.load('read_only')
local chunks, data = {}, {}

local function run_module(name, globals)
	local source = ask('module', name, chunks[name] ~= nil)
	if source then
		assert(source:byte(1) ~= 27, 'a module cannot be bytecode')
		chunks[name] = assert(loadstring(source, '=' .. name))
	end
	-- The chunk may be running already, further up, in other globals.
	local chunk = chunks[name]
	local earlier = getfenv(chunk)
	local is_done, result = pcall(setfenv(chunk, globals), name)
	setfenv(chunk, earlier)
	if not is_done then
		error(result, 0)
	end
	return result
end

local function add_pcall(globals, call)
	local function finish(is_done, ...)
		call.guards = call.guards - 1
		if not is_done then
			if (...) == host.OUT_OF_MEMORY or type((...)) == 'userdata' then -- A Python error.
				error(host.OUT_OF_MEMORY, 0)
			end
			ask()
		end
		return is_done, ...
	end

	local function guarded(...)
		call.guards = call.guards + 1
		return finish(pcall(...))
	end

	-- Lua's own would run the handler with the hook switched off, if the hook raised the error.
	function globals.xpcall(run, handle)
		local function handled(is_done, ...)
			if is_done then
				return true, ...
			end
			return false, (select(2, guarded(handle, ...)))
		end
		return handled(guarded(run))
	end
	globals.pcall = guarded
end

local function add_require(globals)
	local loaded, loading = {}, {}

	local function loader(name)
		if built_in[name] then
			return function() return built_in[name](globals) end
		end
		ask('module', name, true)
		return function() return run_module(name, globals) end
	end

	function globals.require(name)
		if loaded[name] == nil then
			assert(not loading[name], 'loop or previous error loading module')
			local load = loader(name)
			loading[name] = true
			local result = load()
			loading[name], loaded[name] = nil, result == nil or result
		end
		return loaded[name]
	end
	globals.package = { loaded = loaded, preload = {}, loaders = { function() end, function(name)
		local is_found, load = globals.pcall(loader, name)
		return is_found and load or nil
	end } }
end

local function new_globals(frame)
	local globals, call, views = copy(SAFE), { frame = frame, guards = 0 }, {}
	function call.load_data(name)
		if not views[name] then
			ask('load_data', frame, name)
			views[name] = read_only.view(data[name])
		end
		return views[name]
	end
	globals._G, globals.string, globals.table = globals, copy(string), copy(table)
	globals.math, globals.os, globals.mw = new_math(), new_os(), new_mw(call)
	globals.debug = { traceback = function(message) return message or '' end }
	add_pcall(globals, call)
	add_require(globals)
	return globals
end

local environment = {}

function environment.call(frame, name)
	local globals = new_globals(frame)
	local current = globals.mw.getCurrentFrame()
	local exports = run_module(ask('frame_title', frame), globals)
	local texts = { exports[name](current) }
	local count = 0
	for at, value in ipairs(texts) do
		count, texts[at] = at, host.tostring(value)
	end
	return table.concat(texts, '', 1, count)
end

function environment.load_data(frame, name)
	data[name] = read_only.checked(run_module(name, new_globals(ask('child', frame, nil, {}))))
end

return environment
