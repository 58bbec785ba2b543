isobar_unit_tests(mapreduce isobar::mapreduce)

add_executable(mapreduce_model model/model.c)
target_link_libraries(mapreduce_model PRIVATE isobar::mapreduce)
set_target_properties(mapreduce_model PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
foreach(ranks 1 2 5)
    add_test(NAME mapreduce/model_on_${ranks} COMMAND mapreduce_model ${ranks} ${ranks}00 40)
endforeach()

add_executable(make_text ../bench/mapreduce/make_text.c)
target_link_libraries(make_text PRIVATE m)
set_target_properties(make_text PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# Only so that the compiler's warnings and the linters cover it.
add_library(example_job OBJECT ${PROJECT_SOURCE_DIR}/examples/line_lengths/line_lengths.c)
target_link_libraries(example_job PRIVATE isobar::mapreduce)
