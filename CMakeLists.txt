cmake_minimum_required(VERSION 3.22)
project(isobar VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A fast, searchable archive for weather agencies' CSV files")

include(cmake/Settings.cmake)
include(cmake/Targets.cmake)

# In dependency order: a folder may use only those before it.
foreach(folder base hdfs-lite mapreduce store weather query status jobs server cli slurm)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()

include(cmake/Install.cmake)

if(ISOBAR_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
