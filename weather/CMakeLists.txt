pkg_check_modules(UCHARDET REQUIRED IMPORTED_TARGET uchardet)
pkg_check_modules(NLOPT REQUIRED IMPORTED_TARGET nlopt)
pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
find_library(CSV_LIBRARY csv REQUIRED)

isobar_library(weather
    PUBLIC isobar::base
    PRIVATE PkgConfig::UCHARDET PkgConfig::NLOPT PkgConfig::INIH ${CSV_LIBRARY}
)

# Its loops over arrays gain a tenth from being vectorised.
target_compile_options(isobar_weather PRIVATE $<$<CONFIG:Release>:-O3>)

file(GLOB formats CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/formats/*.ini)
isobar_embed(isobar_weather builtin_formats ${formats})
isobar_embed(isobar_weather builtin_thresholds ${PROJECT_SOURCE_DIR}/configs/qc.ini)
