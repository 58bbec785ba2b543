isobar_unit_tests(climate isobar::weather m)
target_include_directories(climate_test_support PUBLIC ${PROJECT_SOURCE_DIR}/weather/src)
