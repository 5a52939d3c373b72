-- Takes the due jobs and makes them due again later.
-- KEYS: the due index. ARGV: now, held until, limit. Reply: {jobs, the earliest time left or nil}.

local jobs = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', '0', ARGV[3])
for i = 1, #jobs do redis.call('ZADD', KEYS[1], ARGV[2], jobs[i]) end
return {jobs, redis.call('ZRANGE', KEYS[1], '0', '0', 'WITHSCORES')[2] or false}
