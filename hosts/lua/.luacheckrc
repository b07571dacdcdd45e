std = "luajit"
files["love-example"] = { std = "+love" }
files["test/press_keys.lua"] = { std = "+love" }
