isobar_unit_tests(filter isobar::store)
target_include_directories(filter_test_filter PRIVATE ${PROJECT_SOURCE_DIR}/store/src)
