-- mw.site

local host = ...
local ask = host.ask
local _, server, names, canonical_names = ask('site')

local function namespaces()
	local spaces = {}
	for id, name in pairs(names) do
		spaces[id] = {
			id = id, name = name, displayName = id == 0 and '(Main)' or nil, aliases = {},
			canonicalName = canonical_names[id] or name, isCapitalized = true, isContent = id == 0,
			isTalk = id > 0 and id % 2 == 1, isSubject = id < 0 or id % 2 == 0,
			hasSubpages = id > 0 and id ~= 6 and id ~= 14,
		}
	end
	for id, space in pairs(spaces) do
		space.subject = space.isTalk and spaces[id - 1] or space
		space.talk = id >= 0 and spaces[space.subject.id + 1] or nil
		space.associated = space.isTalk and space.subject or space.talk
	end
	return setmetatable(spaces, { __index = function(_, name)
		return type(name) == 'string' and rawget(spaces, tonumber(name) or ask('namespace', name) or '') or nil
	end })
end

local function having(spaces, quality)
	local chosen = {}
	for id, space in pairs(spaces) do
		chosen[id] = space[quality] and space or nil
	end
	return chosen
end

return function()
	local spaces = namespaces()
	return {
		siteName = 'Wikipedia', server = server, scriptPath = '/w', stylePath = '/w/skins',
		namespaces = spaces, subjectNamespaces = having(spaces, 'isSubject'),
		talkNamespaces = having(spaces, 'isTalk'), contentNamespaces = having(spaces, 'isContent'),
		stats = host.unsupported(), interwikiMap = function() return {} end,
	}
end
