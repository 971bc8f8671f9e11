-- mw.title. A field is worked out when it is read, so that a module which only asks for the
-- page's namespace gives the same result on every page.

local host = ...
local ask = host.ask

local function segments(title)
	if title.namespace == 0 or title.namespace == 6 or title.namespace == 14 then
		return { title.text }
	end
	local names = {}
	for name in (title.text .. '/'):gmatch('([^/]*)/') do
		names[#names + 1] = name
	end
	return names
end

local function compare(left, right)
	if left.namespace ~= right.namespace then
		return left.namespace < right.namespace and -1 or 1
	end
	return left.text == right.text and 0 or left.text < right.text and -1 or 1
end

local function page_of(title)
	return ask('page', title.namespace, title.text)
end

return function(mw)
	local library, fields, methods = { compare = compare }, {}, {}
	local metatable = {
		__eq = function(left, right) return compare(left, right) == 0 end,
		__lt = function(left, right) return compare(left, right) < 0 end,
		__tostring = function(title) return title.prefixedText end,
		__index = function(title, key)
			if fields[key] then
				rawset(title, key, fields[key](title))
			end
			return methods[key] or rawget(title, key)
		end,
	}
	library.equals = metatable.__eq

	local function new(namespace, text, fragment)
		local title = { namespace = namespace, text = text, fragment = fragment or '', interwiki = '' }
		return namespace and setmetatable(title, metatable)
	end

	local function space_of(title)
		return mw.site.namespaces[title.namespace]
	end

	function library.new(text, namespace)
		return type(text) == 'string' and new(ask('title', text, namespace)) or nil
	end

	function library.makeTitle(namespace, text, fragment)
		local prefix = assert(mw.site.namespaces[namespace], 'unrecognized namespace').name
		return library.new(prefix .. ':' .. text .. (fragment and '#' .. fragment or ''))
	end

	function library.getCurrentTitle()
		return new(0)
	end

	function fields.text() return ask('page_title') end
	function fields.nsText(title) return (space_of(title).name:gsub(' ', '_')) end
	function fields.subjectNsText(title) return space_of(title).subject.name end
	function fields.prefixedText(title)
		return title.namespace == 0 and title.text or space_of(title).name .. ':' .. title.text
	end
	function fields.fullText(title)
		return title.prefixedText .. (title.fragment ~= '' and '#' .. title.fragment or '')
	end
	function fields.rootText(title) return segments(title)[1] end
	function fields.subpageText(title) return table.remove(segments(title)) end
	function fields.baseText(title)
		local names = segments(title)
		return table.concat(names, '/', 1, math.max(#names - 1, 1))
	end
	function fields.isSubpage(title) return title.namespace ~= 0 and #segments(title) > 1 end
	function fields.isTalkPage(title) return space_of(title).isTalk end
	function fields.isContentPage(title) return title.namespace == 0 end
	function fields.isSpecialPage(title) return title.namespace == -1 end
	function fields.isExternal() return false end
	function fields.isLocal() return true end
	function fields.canTalk(title) return title.namespace >= 0 end
	function fields.contentModel(title) return title.namespace == 828 and 'Scribunto' or 'wikitext' end
	function fields.protectionLevels() return {} end
	function fields.file(title) return (title.namespace == 6 or title.namespace == -2) and { exists = false } or nil end
	function fields.exists(title)
		return page_of(title) ~= nil or title.namespace == 0 and title.text == ask('page_title')
	end
	function fields.id(title) return title.exists and 1 or 0 end
	function fields.redirectTarget(title) return library.new((select(2, page_of(title)))) or false end
	function fields.isRedirect(title) return title.redirectTarget ~= false end
	function fields.rootPageTitle(title) return new(title.namespace, title.rootText) end
	function fields.basePageTitle(title) return new(title.namespace, title.baseText) end
	function fields.subjectPageTitle(title) return new(space_of(title).subject.id, title.text) end
	function fields.talkPageTitle(title)
		return space_of(title).talk and new(space_of(title).talk.id, title.text)
	end

	function methods:getContent() return (page_of(self)) end
	function methods:subPageTitle(name) return library.makeTitle(self.namespace, self.text .. '/' .. name) end
	function methods:partialUrl() return mw.uri.encode(self.text, 'WIKI') end
	function methods:localUrl(query) return tostring(mw.uri.localUrl(self.fullText, query)) end
	function methods:fullUrl(query) return tostring(mw.uri.fullUrl(self.fullText, query)) end
	function methods:canonicalUrl(query) return tostring(mw.uri.canonicalUrl(self.fullText, query)) end
	function methods:inNamespace(name) return mw.site.namespaces[name] == space_of(self) end
	function methods:hasSubjectNamespace(name) return mw.site.namespaces[name].subject == space_of(self).subject end
	function methods:isSubpageOf(other)
		return self.namespace == other.namespace and self.text:sub(1, #other.text + 1) == other.text .. '/'
	end
	function methods:inNamespaces(...)
		for _, name in ipairs({ ... }) do
			if self:inNamespace(name) then
				return true
			end
		end
		return false
	end

	return library
end
