-- Reads the store as it stood at one instant, while commits go on. As long as the hash `snapshot` exists,
-- commit.lua copies a key to `was:NAME` before it first changes it, and notes in the hash when the key was
-- to expire: -1 for never, -2 if it did not exist. The hash's field `id` names the reader.
--
-- ARGV: prefix, id, lease in ms, then one of
--   begin                               Reply: the due index, or nil if another reader has a snapshot.
--   read, page size, start, name...     Reply: {expiry, content} for each name, or nil if the snapshot is lost.
--   changed                             Reply: the hash's fields, or nil likewise.
--   end

local prefix, id, lease, step = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local SNAPSHOT, WAS = prefix .. 'snapshot', prefix .. 'was:'
local reader = call('HGET', SNAPSHOT, 'id')

if step == 'begin' then
  if reader then return false end
  call('DEL', SNAPSHOT) -- A full Redis lets a script go on writing once it has deleted.
  call('HSET', SNAPSHOT, 'id', id)
  call('PEXPIRE', SNAPSHOT, lease)
  return call('ZRANGE', prefix .. 'due', '0', '-1', 'WITHSCORES')
end

if reader ~= id then return false end
call('PEXPIRE', SNAPSHOT, lease)
if step == 'changed' then return call('HKEYS', SNAPSHOT) end
if step == 'end' then
  for _, name in ipairs(call('HKEYS', SNAPSHOT)) do call('UNLINK', WAS .. name) end
  return call('UNLINK', SNAPSHOT)
end

local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local found = {}
for i = 7, #ARGV do
  local name = ARGV[i]
  local key, expiry = WAS .. name, tonumber(call('HGET', SNAPSHOT, name))
  if not expiry then
    key = prefix .. name
    expiry = call('PTTL', key)
    if expiry >= 0 then expiry = now + expiry end
  elseif expiry ~= -2 and call('EXISTS', key) == 0 then
    return false
  end
  local kind, content = string.match(name, '^%a+'), {}
  if expiry == -2 then
    content = {}
  elseif kind == 'log' then
    content = read_log(key, tonumber(ARGV[6]), ARGV[5])
  elseif kind == 'record' then
    content = read_record(key)
  else
    content = call('ZRANGE', key, '0', '-1', 'WITHSCORES')
  end
  found[#found + 1] = {expiry, content}
end
return found
