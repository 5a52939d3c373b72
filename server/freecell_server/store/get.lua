-- Reads the records in KEYS at one instant, so that a reader never sees half of a commit.

local records = {}
for i = 1, #KEYS do records[i] = read_record(KEYS[i]) end
return records
