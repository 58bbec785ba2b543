pkg_check_modules(UCHARDET REQUIRED IMPORTED_TARGET uchardet)
pkg_check_modules(NLOPT REQUIRED IMPORTED_TARGET nlopt)

isobar_library(weather
    PUBLIC isobar::base
    PRIVATE PkgConfig::UCHARDET PkgConfig::NLOPT m
)
