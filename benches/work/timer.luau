-- Follows a peer's script, and prints its checksum and its best time in seconds. `count` comes from the harness.
do
  local checksum, best = play(count), math.huge
  for _ = 1, 9 do
    local start = os.clock()
    play(count)
    best = math.min(best, os.clock() - start)
  end
  print(string.format("%.0f %.9f", checksum, best))
end
