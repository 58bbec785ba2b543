pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
isobar_unit_tests(hdfs-lite isobar::dfs PkgConfig::ZSTD)
