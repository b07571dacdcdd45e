function love.conf(settings)
  settings.identity = "tagalong-example"
  settings.window.title = "Tagalong"
  settings.window.width, settings.window.height = 640, 400
  settings.modules.audio, settings.modules.sound, settings.modules.joystick = false, false, false
end
