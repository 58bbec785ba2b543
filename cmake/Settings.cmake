# Options, compiler flags and output folders, for every target.
option(ISOBAR_TESTS "Build the tests and benchmarks" ON)
set(ISOBAR_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE)
# Without contraction, floating-point results are the same on every CPU.
add_compile_options(-Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -ffp-contract=off)
add_link_options(LINKER:--as-needed)

if(ISOBAR_SANITIZE)
    add_compile_options(-fsanitize=${ISOBAR_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer -UNDEBUG)
    add_link_options(-fsanitize=${ISOBAR_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
