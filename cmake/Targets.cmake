# isobar_library(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Builds src/ of the current folder as isobar::NAME. Only include/ is visible to its users.
function(isobar_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
    add_library(isobar_${name} STATIC ${sources})
    add_library(isobar::${name} ALIAS isobar_${name})
    set_target_properties(isobar_${name} PROPERTIES EXPORT_NAME ${name})
    target_include_directories(isobar_${name}
        PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/isobar>
        PRIVATE src)
    target_link_libraries(isobar_${name} ${ARGN})
endfunction()

# isobar_unit_tests(FOLDER libraries...)
# Makes each test_*.c of the current folder a cmocka program, linked with the other .c files
# there. The tests also see the private headers of FOLDER.
function(isobar_unit_tests folder)
    file(GLOB tests CONFIGURE_DEPENDS test_*.c)
    file(GLOB support CONFIGURE_DEPENDS *.c)
    list(REMOVE_ITEM support ${tests})

    set(common ${folder}_test_support)
    if(support)
        add_library(${common} STATIC ${support})
        set(scope PUBLIC)
    else()
        add_library(${common} INTERFACE)
        set(scope INTERFACE)
    endif()
    target_include_directories(${common} ${scope} . ${PROJECT_SOURCE_DIR}/${folder}/src)
    target_link_libraries(${common} ${scope} ${ARGN} PkgConfig::CMOCKA)

    foreach(source ${tests})
        get_filename_component(stem ${source} NAME_WE)
        add_executable(${folder}_${stem} ${source})
        target_link_libraries(${folder}_${stem} PRIVATE ${common})
        set_target_properties(${folder}_${stem} PROPERTIES
                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
        add_test(NAME ${folder}/${stem} COMMAND ${folder}_${stem})
        # They start no MPI, so they need not pay for the slow unwinder that scripts/test asks for.
        set_tests_properties(${folder}/${stem} PROPERTIES ENVIRONMENT_MODIFICATION
                             "ASAN_OPTIONS=string_append::fast_unwind_on_malloc=1")
    endforeach()
endfunction()

# isobar_embed(TARGET SYMBOL files...)
# Compiles the files into TARGET as `const struct embedded_file SYMBOL[]`.
function(isobar_embed target symbol)
    set(source "#include \"base/embedded.h\"\n\nconst struct embedded_file ${symbol}[] = {\n")
    foreach(path ${ARGN})
        get_filename_component(name ${path} NAME)
        file(SIZE ${path} size)
        file(READ ${path} hex HEX)
        string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
        string(APPEND source "    { \"${name}\", { \"${escaped}\", ${size} } },\n")
    endforeach()
    file(CONFIGURE OUTPUT ${symbol}.c CONTENT "${source}    { 0 },\n};\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
endfunction()
