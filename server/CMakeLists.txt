pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)

isobar_library(server PRIVATE
    isobar::query
    PkgConfig::MICROHTTPD
)
