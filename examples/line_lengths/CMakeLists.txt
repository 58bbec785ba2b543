cmake_minimum_required(VERSION 3.22)
project(line_lengths LANGUAGES C)

find_package(isobar REQUIRED)
add_executable(line_lengths line_lengths.c)
target_link_libraries(line_lengths PRIVATE isobar::mapreduce)
