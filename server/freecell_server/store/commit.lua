-- Applies one writer's batch of commits. Redis does not undo the writes of a script that fails, so every
-- guard is judged, and every key's type and every command is tried, before the first write.
--
-- ARGV: the msgpack of {prefix, channel, format, receipt_ms, writer, number, commits}, then the page size,
--   then how many of the channel's subscribers are the writer's own, then the writer's era.
--   commit: {token, {key = {position, token}}, {key = version or false}, {write...}, {topic...}, era or false}
-- Reply: one {index, {key, entries}...} for each commit in conflict. Or the writer's latest number, if this
--   one is lower. Or a string: "format FOUND" or "denied COMMAND" if nothing was written, and "torn ERROR"
--   if a write failed all the same.

local prefix, channel, format, receipt_ms, writer, number, commits = unpack(cmsgpack.unpack(ARGV[1]))
local page, own_subscribers, present_era = ARGV[2], tonumber(ARGV[3]), ARGV[4]
local LOG, RECORD, RANKING = prefix .. 'log:', prefix .. 'record:', prefix .. 'ranking:'
local DUE, RECEIPT = prefix .. 'due', prefix .. 'writer:' .. writer

local function report(conflicts)
  for _, conflict in ipairs(conflicts) do
    for i = 2, #conflict do
      local key, position = conflict[i][1], conflict[i][2]
      conflict[i] = {key, read_log(LOG .. key, position, page)}
    end
  end
  return conflicts
end

local receipt = call('GET', RECEIPT)
if receipt then
  local latest, conflicts, torn = cmsgpack.unpack(receipt)
  if number == latest then return torn or report(conflicts) end
  if number < latest then return latest end
end

-- Since the store was opened, a newer version may have upgraded it, or Redis may have lost the marker.
local marker = call('GET', prefix .. 'format') or '0'
local marked = tonumber(marker) or math.huge
if marked > format then return 'format ' .. marker end

-- Heads and versions as they will be once the commits accepted so far are written.
local positions, tokens, versions = {}, {}, {}
-- The row of each log that is a string.
local lone = {}

local function position_of(key)
  if not positions[key] then
    local rows = if_of_type('XREVRANGE', LOG .. key, '+', '-', 'COUNT', '1')
    if not rows then lone[key] = lone_entry(LOG .. key) end
    local last = lone[key] or rows[1]
    positions[key] = last and position_in(last) or 0
    tokens[key] = last and last[2][2] or ''
  end
  return positions[key]
end

local function version_of(key)
  if versions[key] == nil then versions[key] = read_record(RECORD .. key)[1] end
  return versions[key]
end

local commands, conflicts, topics, woken = {}, {}, {}, {}
if marked < format then commands[1] = {'SET', prefix .. 'format', format} end

-- While a backup reads a snapshot, a key is copied before it first changes. See snapshot.lua.
local SNAPSHOT, COPY_KEPT_MS = prefix .. 'snapshot', 3600000
local snapshot = call('HEXISTS', SNAPSHOT, 'id') == 1
local touched = {}

local function preserve(name)
  if call('HEXISTS', SNAPSHOT, name) == 1 then return end
  local expiry = call('PTTL', prefix .. name)
  if expiry ~= -2 then
    local time, copy = call('TIME'), prefix .. 'was:' .. name
    if expiry >= 0 then expiry = time[1] * 1000 + math.floor(time[2] / 1000) + expiry end
    call('COPY', prefix .. name, copy, 'REPLACE')
    call('PEXPIRE', copy, COPY_KEPT_MS)
  end
  call('HSET', SNAPSHOT, name, string.format('%d', expiry))
end

local function set_lone(key, data)
  local id = string.format('%d-0', positions[key])
  lone[key] = {id, {'token', tokens[key], 'data', data}}
  return {'SET', LOG .. key, cmsgpack.pack(id, tokens[key], data)}
end

-- Before a log grows, or is given an expiry, which this would lose.
local function to_stream(key)
  if position_of(key) > 0 and lone[key] then
    commands[#commands + 1] = {'UNLINK', LOG .. key}
    commands[#commands + 1] = {'XADD', LOG .. key, lone[key][1], unpack(lone[key][2])}
    lone[key] = nil
  end
end

local function plan(write, token)
  local kind, key = write[1], write[2]
  if snapshot and key then touched[key] = true end
  local command
  if kind == 'append' and write[5] and position_of(key) == 0 then
    positions[key], tokens[key] = tonumber(write[5]), token
    command = set_lone(key, write[3])
  elseif kind == 'append' then
    local position = position_of(key) + 1
    to_stream(key)
    positions[key], tokens[key] = position, token
    local id = string.format('%d-0', position)
    if write[4] then
      command = {'XADD', LOG .. key, 'MAXLEN', write[4], id, 'token', token, 'data', write[3]}
    else
      command = {'XADD', LOG .. key, id, 'token', token, 'data', write[3]}
    end
  elseif kind == 'squash' then
    if position_of(key) == 0 then return end
    command = set_lone(key, write[3])
  elseif kind == 'put' then
    version_of(key)
    versions[key] = token
    command = {'SET', RECORD .. key, cmsgpack.pack(token, write[3]), 'KEEPTTL'}
  elseif kind == 'delete' then
    positions[key], tokens[key], versions[key], lone[key] = 0, '', false, nil
    command = {'UNLINK', LOG .. key, RECORD .. key, RANKING .. key}
  elseif kind == 'expire' then
    to_stream(key)
    commands[#commands + 1] = {'PEXPIRE', LOG .. key, write[3]}
    commands[#commands + 1] = {'PEXPIRE', RECORD .. key, write[3]}
    command = {'PEXPIRE', RANKING .. key, write[3]}
  else -- A sorted-set command, on a ranking or, with no key, on the due index.
    write[2] = key and RANKING .. key or DUE
    call('ZCARD', write[2])
    command = write
  end
  commands[#commands + 1] = command
end

for index = 1, #commits do
  local token, heads, guards, writes, wakes, era = unpack(commits[index])
  local conflict = era and era ~= present_era and {index}
  for key, head in pairs(heads) do
    if position_of(key) ~= head[1] or tokens[key] ~= head[2] then
      conflict = conflict or {index}
      conflict[#conflict + 1] = {key, head[1]}
    end
  end
  for key, version in pairs(guards) do
    if version_of(key) ~= version then conflict = conflict or {index} end
  end
  if conflict then
    conflicts[#conflicts + 1] = conflict
  else
    for i = 1, #writes do plan(writes[i], token) end
    for i = 1, #wakes do
      local topic = wakes[i]
      if not woken[topic] then woken[topic], topics[#topics + 1] = true, topic end
    end
  end
end

-- Once for each command, to spare Redis. Rights to each kind of key are checked every second, by rights.lua.
local tried = {}
for i = 1, #commands do
  local name = commands[i][1]
  if not tried[name] then
    tried[name] = true
    local known, allowed = pcall(redis.acl_check_cmd, unpack(commands[i]))
    if not (known and allowed) then return 'denied ' .. name end
  end
end

local function write_all()
  for key in pairs(touched) do
    if not (pcall(preserve, 'log:' .. key) and pcall(preserve, 'record:' .. key)
        and pcall(preserve, 'ranking:' .. key)) then
      call('UNLINK', SNAPSHOT) -- The backup fails, and the batch goes on.
      break
    end
  end
  for i = 1, #commands do call(unpack(commands[i])) end
end

-- A full Redis refuses only a script's first write, and only one that takes memory. This is that write.
call('SET', RECEIPT, cmsgpack.pack(number, conflicts), 'PX', receipt_ms)
local whole, failure = pcall(write_all)
if not whole then
  local torn = 'torn ' .. tostring(type(failure) == 'table' and failure.err or failure)
  call('SET', RECEIPT, cmsgpack.pack(number, {}, torn), 'PX', receipt_ms)
  redis.pcall('PUBLISH', channel, '')
  return torn
end
-- A wake-up is only a hint, so being refused the channel does not fail a batch that is written.
-- A node that is alone is spared reading its own.
if #topics > 0 and (redis.pcall('PUBSUB', 'NUMSUB', channel)[2] or math.huge) > own_subscribers then
  redis.pcall('PUBLISH', channel, cmsgpack.pack({writer, topics}))
end
return report(conflicts)
