pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)

isobar_library(store PUBLIC isobar::base PRIVATE PkgConfig::ZSTD PkgConfig::PCRE2)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # Reading a packed block counts bits at every turn, and every such CPU since 2008 can.
    target_compile_options(isobar_store PRIVATE -mpopcnt)
endif()
