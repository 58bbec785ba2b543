pkg_check_modules(XXHASH REQUIRED libxxhash)

isobar_library(base PUBLIC m Threads::Threads)
target_include_directories(isobar_base PRIVATE ${XXHASH_INCLUDE_DIRS})
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set_source_files_properties(src/checksum_avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-O3")
endif()
