pkg_check_modules(UCHARDET REQUIRED IMPORTED_TARGET uchardet)

isobar_library(weather
    PUBLIC isobar::base
    PRIVATE PkgConfig::UCHARDET
)
