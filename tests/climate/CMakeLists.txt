isobar_unit_tests(climate isobar::weather m)
target_include_directories(climate_test_support PUBLIC ${PROJECT_SOURCE_DIR}/weather/src)

add_executable(bench_sarima ../bench/climate/fit.c)
target_link_libraries(bench_sarima PRIVATE isobar::weather m)
set_target_properties(bench_sarima PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
