pkg_check_modules(UNPACKERS REQUIRED IMPORTED_TARGET libarchive zlib)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)

isobar_library(jobs
    PUBLIC isobar::mapreduce isobar::query
    PRIVATE PkgConfig::UNPACKERS PkgConfig::PCRE2
)

# The load's loops over arrays gain from being vectorised.
target_compile_options(isobar_jobs PRIVATE $<$<CONFIG:Release>:-O3>)
