pkg_check_modules(UNPACKERS REQUIRED IMPORTED_TARGET libarchive zlib)

isobar_library(jobs
    PUBLIC isobar::mapreduce isobar::query
    PRIVATE PkgConfig::UNPACKERS
)
