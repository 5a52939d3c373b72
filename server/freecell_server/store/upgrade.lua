-- Raises the marker of the stored format, unless servers of an older version are running.
-- KEYS: the marker, the due jobs, then the receipts of older writers. ARGV: format, channel, receipt_ms, job.
-- Reply: how many such servers there are.

local found = tonumber(redis.call('GET', KEYS[1]))
if found and found >= tonumber(ARGV[1]) then return 0 end
if found then
  -- A server of this version listens only once the marker has risen.
  local servers = redis.call('PUBSUB', 'NUMSUB', ARGV[2])[2]
  if servers > 0 then return servers end
  -- A server of format 1 reads the marker only when it starts, and one that is cut off is not counted above.
  -- With this receipt, every batch that it sends is refused as stale.
  for i = 3, #KEYS do redis.call('SET', KEYS[i], cmsgpack.pack(2 ^ 53, {}), 'PX', ARGV[3]) end
  redis.call('ZADD', KEYS[2], 0, ARGV[4])
end
redis.call('SET', KEYS[1], ARGV[1])
return 0
