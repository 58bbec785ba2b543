pkg_check_modules(STORE_PEERS QUIET IMPORTED_TARGET lmdb rocksdb sqlite3)
if(STORE_PEERS_FOUND)
    add_executable(bench-store EXCLUDE_FROM_ALL main.c isobar.c lmdb.c rocksdb.c sqlite.c)
    target_link_libraries(bench-store PRIVATE isobar::store PkgConfig::STORE_PEERS)
    set_target_properties(bench-store PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endif()
