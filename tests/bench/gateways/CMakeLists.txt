add_executable(bench-gateways client.c rest.c thrift.c)
target_include_directories(bench-gateways PRIVATE ${PROJECT_SOURCE_DIR}/server/src)
target_link_libraries(bench-gateways PRIVATE isobar::server isobar::base)
set_target_properties(bench-gateways PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
