pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

isobar_library(query PUBLIC isobar::store isobar::weather PRIVATE PkgConfig::UTF8PROC)
