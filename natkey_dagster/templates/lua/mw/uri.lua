-- mw.uri

local host = ...
local ask = host.ask

local function encode(text, style)
	return ask('url_encoded', text .. '', style or '')
end

local function decode(text, style)
	local space = ({ QUERY = '%+', WIKI = '_' })[(style or 'QUERY'):upper()]
	return ask('url_decoded', space and text:gsub(space, ' ') or text)
end

local function build_query(query)
	local fields = {}
	for name, value in host.pairs(query) do
		fields[#fields + 1] = encode(name) .. (value and '=' .. encode(host.tostring(value)) or '')
	end
	table.sort(fields)
	return table.concat(fields, '&')
end

local function parse_query(text)
	local query = {}
	for name, equals, value in text:gmatch('([^&;=]+)(=?)([^&;]*)') do
		query[decode(name)] = equals == '=' and decode(value)
	end
	return query
end

-- The capture of a pattern, and the text without its match.
local function take(text, pattern)
	return text:match(pattern), (text:gsub(pattern, '', 1))
end

local function parse(text)
	local uri, authority = {}, nil
	uri.fragment, text = take(text, '#(.*)')
	uri.queryString, text = take(text, '%?(.*)')
	uri.protocol, text = take(text, '^([^:/]+):')
	authority, uri.path = take(text, '^//([^/]*)')
	if authority then
		uri.authority, uri.userInfo, uri.hostPort = authority, take(authority, '^([^@]*)@')
		uri.port, uri.host = take(uri.hostPort, ':(%d+)$')
	end
	uri.user, uri.password = (uri.userInfo or ''):match('^([^:]+):?(.*)')
	uri.relativePath = uri.path .. (uri.queryString and '?' .. uri.queryString or '')
		.. (uri.fragment and '#' .. uri.fragment or '')
	uri.port, uri.query = tonumber(uri.port or ''), uri.queryString and parse_query(uri.queryString)
	return uri
end

local function as_text(uri)
	local function part(before, value, after)
		return value and before .. value .. (after or '') or ''
	end
	return part('', uri.protocol, ':') .. part('//', uri.host and part('', uri.userInfo, '@') .. uri.host)
		.. part(':', uri.port) .. part('', uri.path) .. part('?', uri.query and build_query(uri.query))
		.. part('#', uri.fragment)
end

local function new(source)
	local uri = type(source) == 'table' and host.copy(source) or parse(source or '')
	function uri:extend(query)
		self.query = self.query or {}
		for name, value in host.pairs(query) do
			self.query[name] = value
		end
		return self
	end
	return setmetatable(uri, { __tostring = as_text })
end

return function(_, call)
	local function address(name)
		return function(page, query)
			query = type(query) == 'table' and build_query(query) or query
			return new(ask('call_function', call.frame, name, { host.tostring(page), query }))
		end
	end
	return {
		encode = encode, decode = decode, new = new,
		buildQueryString = build_query, parseQueryString = parse_query,
		anchorEncode = function(text) return ask('anchor', text .. '') end,
		localUrl = address('localurl'), fullUrl = address('fullurl'), canonicalUrl = address('canonicalurl'),
	}
end
