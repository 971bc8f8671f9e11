-- The clock of a module: it stands still at the revision's time, in UTC.

local host = ...

local function time(date)
	if date == nil then
		return host.ask('now')
	end
	local months = date.year * 12 + date.month - 3 -- From March, so that a leap day ends the year.
	local year, floor = math.floor(months / 12), math.floor
	local days = year * 365 + floor(year / 4) - floor(year / 100) + floor(year / 400)
		+ floor((153 * (months % 12) + 2) / 5) + date.day - 719469
	return days * 86400 + (date.hour or 12) * 3600 + (date.min or 0) * 60 + (date.sec or 0)
end

local function date(form, seconds)
	form = form or '%c'
	host.charge(10 * #form)
	return os.date('!' .. form:gsub('^!', ''), seconds or time())
end

local function clock()
	return 0
end

return function()
	return { time = time, date = date, clock = clock, difftime = os.difftime }
end
