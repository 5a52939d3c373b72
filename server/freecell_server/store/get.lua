-- Reads the records in KEYS at one instant, so that a reader never sees half of a commit.

local records = {}
for i = 1, #KEYS do records[i] = redis.call('HMGET', KEYS[i], 'version', 'value') end
return records
