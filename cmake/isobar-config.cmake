# Gives isobar::mapreduce, isobar::dfs and isobar::store. They are static, so a program that uses
# them links these too.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(PkgConfig)
pkg_check_modules(OPENMPI REQUIRED IMPORTED_TARGET ompi-c)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

include(${CMAKE_CURRENT_LIST_DIR}/isobar-targets.cmake)
