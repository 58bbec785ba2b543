add_subdirectory(history)

pkg_check_modules(OPENMPI REQUIRED IMPORTED_TARGET ompi-c)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

isobar_library(mapreduce PUBLIC isobar::dfs isobar::history
                         PRIVATE PkgConfig::OPENMPI PkgConfig::ZSTD)
