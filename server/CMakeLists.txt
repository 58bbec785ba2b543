pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)

isobar_library(server PRIVATE
    isobar::query
    PkgConfig::JANSSON
    PkgConfig::MICROHTTPD
)
target_compile_definitions(isobar_server PRIVATE ISOBAR_VERSION="${PROJECT_VERSION}")
