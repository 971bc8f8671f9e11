-- Runs once in a new Lua state: counts steps, talks to Python, and returns the two ways in.
-- Every other file here gets `host`, and none of them ever hands it to a module.

local answer, source_of, max_bytes = ...

local STEPS_PER_HOOK, STEPS_PER_REPORT = 200, 200000
local host = { OUT_OF_MEMORY = 'not enough memory' }
local steps, second = 0, 0

local function is_full()
	return gcinfo() * 1024 > max_bytes
end

local function results(is_answered, ...)
	if not is_answered then
		error((...), 0)
	end
	return ...
end

-- Ask Python. Once a call must stop, every request fails; one without a name only checks that.
function host.ask(request, ...)
	if is_full() and collectgarbage() and is_full() then
		error(host.OUT_OF_MEMORY, 0)
	end
	local spent = steps
	steps = 0
	return results(answer(spent, request, ...))
end

-- For work that a library function does in C, where no instructions are counted.
function host.charge(count)
	steps = steps + (count > 0 and math.min(count, 2 ^ 31) or 0)
	if steps >= STEPS_PER_REPORT then
		host.ask()
	end
end

function host.copy(original)
	local copy = {}
	for key, value in next, original do
		copy[key] = value
	end
	return copy
end

function host.load(name)
	return assert(loadstring(source_of(name), '=' .. name))(host)
end

local time = os.time
local function count_steps()
	steps = steps + STEPS_PER_HOOK
	if steps >= STEPS_PER_REPORT or time() ~= second then
		second = time()
		host.ask()
	end
end

host.load('guards')
local environment = host.load('environment')

local function entry(run)
	return function(frame, name)
		steps = 0
		debug.sethook(count_steps, '', STEPS_PER_HOOK)
		local is_done, text = pcall(run, frame, name)
		answer(steps)
		steps = 0
		return is_done, type(text) == 'string' and text or ''
	end
end

return entry(environment.call), entry(environment.load_data)
