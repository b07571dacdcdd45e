-- Appended to the LÖVE example: presses keys, and checks the text of the frame that follows.

local draw, drawn = love.draw, {}
local print_text = love.graphics.print

function love.graphics.print(text, ...) -- luacheck: ignore 122
  drawn[#drawn + 1] = text
  print_text(text, ...)
end

function love.errorhandler(problem)
  io.stderr:write(debug.traceback(tostring(problem)), "\n")
  os.exit(1)
end

function love.draw()
  for key in ("l123wsbblx"):gmatch(".") do love.keypressed(key) end
  draw()
  local frame = table.concat(drawn, "\n")
  for _, wanted in ipairs({ "Mira (75)", "Kael (24)", "Kael shoulders a pack and walks away.", "Loaded." }) do
    assert(frame:find(wanted, 1, true), wanted .. " is not in\n" .. frame)
  end
  love.event.quit()
end
