-- The tables of mw.loadData, which all calls share and none may change.

local read_only = {}

local function check(value, seen)
	assert(type(value) ~= 'function', 'data for mw.loadData contains a function')
	if type(value) == 'table' and not seen[value] then
		assert(not debug.getmetatable(value), 'data for mw.loadData contains a table with a metatable')
		seen[value] = true
		for key, item in next, value do
			assert(type(key) ~= 'table' and type(key) ~= 'function', 'data for mw.loadData has a table as a key')
			check(item, seen)
		end
	end
end

function read_only.checked(data)
	assert(type(data) == 'table', 'a module for mw.loadData must return a table')
	check(data, {})
	return data
end

local function refuse()
	error('table from mw.loadData is read-only', 2)
end

function read_only.view(root)
	local views = {}

	local function view_of(data)
		if type(data) ~= 'table' then
			return data
		elseif views[data] then
			return views[data]
		end

		local function next_pair(_, key)
			local following, value = next(data, key)
			return following, view_of(value)
		end

		local function next_item(_, at)
			if data[at + 1] ~= nil then
				return at + 1, view_of(data[at + 1])
			end
		end

		local metatable = {
			mw_loadData = true,
			__index = function(_, key) return view_of(data[key]) end,
			__newindex = refuse,
			__pairs = function(view) return next_pair, view, nil end,
			__ipairs = function(view) return next_item, view, 0 end,
		}
		metatable.__metatable = metatable
		views[data] = setmetatable({}, metatable)
		return views[data]
	end

	return view_of(root)
end

return read_only
