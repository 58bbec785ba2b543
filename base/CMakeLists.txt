pkg_check_modules(XXHASH REQUIRED libxxhash)

isobar_library(base PUBLIC m Threads::Threads)
target_include_directories(isobar_base PRIVATE ${XXHASH_INCLUDE_DIRS})
