pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)

isobar_library(store PUBLIC isobar::base PRIVATE PkgConfig::ZSTD PkgConfig::PCRE2)
