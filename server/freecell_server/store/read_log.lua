-- KEYS: a log. ARGV: the position to start from, and the most entries.

return read_log(KEYS[1], tonumber(ARGV[1]), ARGV[2])
