-- Finds out, without running them, which commands this user may not run.
-- ARGV: a key that never exists, then the msgpack of {command...}, each a list of words.
-- Reply: {index, 'denied' or 'unknown'} for each of those. An error if Redis takes no writes.

local missing = {}
for index, command in ipairs(cmsgpack.unpack(ARGV[2])) do
  local known, allowed = pcall(redis.acl_check_cmd, unpack(command))
  if not (known and allowed) then missing[#missing + 1] = {index, known and 'denied' or 'unknown'} end
end
-- A full Redis takes this write. One that is short of replicas, or cannot reach its disk, does not.
if #missing == 0 then redis.call('UNLINK', ARGV[1]) end
return missing
