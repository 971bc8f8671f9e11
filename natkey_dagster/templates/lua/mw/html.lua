-- mw.html: builds an element as text.

local host = ...
local tostring, pairs, concat, gsub = host.tostring, host.pairs, table.concat, string.gsub

local VOID = {}
for name in ('area base br col embed hr img input link meta param source track wbr'):gmatch('%a+') do
	VOID[name] = true
end
local ENTITIES = { ['<'] = '&lt;', ['>'] = '&gt;', ['&'] = '&amp;', ['"'] = '&quot;' }
local CSS_ESCAPES = { [':'] = '\\3A ', [';'] = '\\3B ' }

local function escaped(text)
	text = gsub(text, '[<>&"]', ENTITIES)
	if text:find('\127', 1, true) then -- Strip markers stay whole.
		text = gsub(gsub(text, "\127'&quot;`", "\127'\"`"), "`&quot;'\127", "`\"'\127")
	end
	return text
end

-- Attributes and styles are lists of { name, val }, as they keep their order.
local function set(list, name, value)
	assert(value == nil or type(value) == 'string' or type(value) == 'number', 'invalid value given')
	for at = 1, #list do
		if list[at].name == name then
			if value == nil then
				table.remove(list, at)
			else
				list[at].val = value
			end
			return
		end
	end
	list[#list + 1] = value and { name = name, val = value }
end

local function opener(node)
	local text = '<' .. node.tagName
	for _, attribute in ipairs(node.attributes) do
		text = text .. ' ' .. attribute.name .. '="' .. escaped(attribute.val) .. '"'
	end
	local styles = {}
	for at, style in ipairs(node.styles) do
		styles[at] = style.name and style.name .. ':' .. gsub(style.val, '[:;]', CSS_ESCAPES) or style.val
	end
	return styles[1] and text .. ' style="' .. escaped(concat(styles, ';')) .. '"' or text
end

local function write(node, texts, metatable)
	if node.tagName then
		texts[#texts + 1] = opener(node) .. (node.selfClosing and ' />' or '>')
	end
	for _, child in ipairs(node.nodes) do
		if getmetatable(child) == metatable then
			write(child, texts, metatable)
		else
			texts[#texts + 1] = tostring(child)
		end
	end
	if node.tagName and not node.selfClosing then
		texts[#texts + 1] = '</' .. node.tagName .. '>'
	end
	return texts
end

return function()
	local methods = {}
	local metatable = { __index = methods }

	function metatable.__tostring(node)
		return concat(write(node, {}, metatable))
	end

	local function create(name, options)
		assert(name == nil or name == '' or name:find('^%w+$'), 'invalid tag name')
		return setmetatable({
			tagName = name ~= '' and name or nil, nodes = {}, attributes = {}, styles = {},
			parent = options and options.parent, selfClosing = VOID[name] or options and options.selfClosing,
		}, metatable)
	end

	function methods:node(child)
		assert(not self.selfClosing, 'self-closing tags cannot have child nodes')
		self.nodes[#self.nodes + 1] = child or nil
		return self
	end

	function methods:wikitext(...)
		for _, text in ipairs({ ... }) do
			assert(type(text) == 'string' or type(text) == 'number', 'invalid wikitext given')
			self:node(text)
		end
		return self
	end

	function methods:newline()
		return self:node('\n')
	end

	function methods:tag(name, options)
		local child = create(name, options)
		child.parent = self
		self:node(child)
		return child
	end

	function methods:getAttr(name)
		for _, attribute in ipairs(self.attributes) do
			if attribute.name == name then
				return attribute.val
			end
		end
		return nil
	end

	function methods:attr(name, value)
		if type(name) == 'table' then
			for key, each in pairs(name) do
				self:attr(key, each)
			end
		elseif name == 'style' then
			self.styles = { value and { val = value } }
		else
			assert(name:find('^[%a_:][%w_.:-]*$'), 'invalid attribute name')
			set(self.attributes, name, value)
		end
		return self
	end

	function methods:addClass(class)
		if class ~= nil then
			local earlier = self:getAttr('class')
			set(self.attributes, 'class', earlier and earlier .. ' ' .. class or class)
		end
		return self
	end

	function methods:css(name, value)
		if type(name) == 'table' then
			for key, each in pairs(name) do
				self:css(key, each)
			end
		else
			set(self.styles, name .. '', value)
		end
		return self
	end

	function methods:cssText(text)
		self.styles[#self.styles + 1] = text ~= nil and { val = text .. '' } or nil
		return self
	end

	function methods:done()
		return self.parent or self
	end

	function methods:allDone()
		while self.parent do
			self = self.parent
		end
		return self
	end

	return { create = create }
end
