-- `math`, with random numbers that begin anew in each call. C's are shared by the whole process.

local host = ...
local MODULUS, MULTIPLIER, FIRST_SEED = 2147483647, 48271, 123456789

return function()
	local library, state = host.copy(math), FIRST_SEED

	function library.randomseed(seed)
		state = (math.floor(seed) % MODULUS * MULTIPLIER + FIRST_SEED) % (MODULUS - 1) + 1
	end

	function library.random(low, high)
		state = state * MULTIPLIER % MODULUS
		local share = (state - 1) / (MODULUS - 1)
		if not low then
			return share
		elseif not high then
			low, high = 1, low
		end
		low, high = math.floor(low), math.floor(high)
		assert(low <= high, "bad argument to 'random' (interval is empty)")
		return low + math.floor(share * (high - low + 1))
	end

	return library
end
