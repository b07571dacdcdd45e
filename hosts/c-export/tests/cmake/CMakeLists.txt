# A C++ game with two exports, which lie in the folder $EXPORTS, and with options that the packs must not inherit.

cmake_minimum_required(VERSION 3.16)
project(game LANGUAGES CXX)

add_compile_options(-ffast-math -Wall -Wextra -Werror)
add_subdirectory("${EXPORTS}/first" first)
add_subdirectory("${EXPORTS}/second-game" second-game)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE first_pack second_game_pack)
