isobar_unit_tests(store isobar::store)

add_test(NAME store/test_encoding_portable COMMAND store_test_encoding)
set_tests_properties(store/test_encoding_portable PROPERTIES ENVIRONMENT ISOBAR_SIMD=off)

add_executable(store_example ${PROJECT_SOURCE_DIR}/examples/store/visits.c)
target_link_libraries(store_example PRIVATE isobar::store)
set_target_properties(store_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_test(NAME store/example COMMAND store_example ${CMAKE_CURRENT_BINARY_DIR}/example-store)
set_tests_properties(store/example PROPERTIES
                     PASS_REGULAR_EXPRESSION "visit [0-9]+\n/about page:title = About us\n")
