pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

# The shared HDF5 brings curl and some thirty more libraries, which take 7 ms to load.
set(HDF5_USE_STATIC_LIBRARIES ON)
find_package(HDF5 1.10.3 REQUIRED COMPONENTS C)

isobar_library(dfs PUBLIC isobar::base PRIVATE PkgConfig::ZSTD ${HDF5_C_LIBRARIES})
target_include_directories(isobar_dfs SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS})
