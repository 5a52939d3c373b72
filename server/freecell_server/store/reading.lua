-- How logs and records are read, for the scripts that begin with this one.
--
-- A stream takes 4 KiB however little it holds, and a hash some 200 bytes more than its values. So a
-- record, and a log of one entry that is not its first, are strings of msgpack values, one after another.

local call = redis.call

-- The command's reply, or nil if the key is of another type.
local function if_of_type(...)
  local reply = redis.pcall(...)
  if type(reply) ~= 'table' or not reply.err then return reply end
  if not string.find(reply.err, 'WRONGTYPE') then error(reply) end
end

local function values_of(name, packed, count)
  local values = {pcall(cmsgpack.unpack, packed)}
  if #values ~= count + 1 or type(values[2]) ~= 'string' then
    error({err = 'WRONGTYPE ' .. name .. " holds another program's data"})
  end
  return unpack(values, 2)
end

-- As a row of a stream.
local function lone_entry(name)
  local id, token, data = values_of(name, call('GET', name), 3)
  return {id, {'token', token, 'data', data}}
end

local function position_in(row)
  return tonumber(string.sub(row[1], 1, -3))
end

local function read_log(name, start, count)
  local rows = if_of_type('XRANGE', name, string.format('%d-0', start), '+', 'COUNT', count)
  if rows then return rows end
  local row = lone_entry(name)
  return position_in(row) >= start and {row} or {}
end

-- {version, value}, which are both false if there is none. Stored format 1 kept a record as a hash.
local function read_record(name)
  local packed = if_of_type('GET', name)
  if packed == nil then return call('HMGET', name, 'version', 'value') end
  return packed and {values_of(name, packed, 2)} or {false, false}
end
