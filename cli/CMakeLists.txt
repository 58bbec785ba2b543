# One command, four programs: `isobar` links few libraries, so that it starts at once, and hands batch
# work, serving and the shell to its siblings. Each is the frame plus a folder of commands.
file(GLOB frame_sources CONFIGURE_DEPENDS src/frame/*.c)
add_library(cli_frame OBJECT ${frame_sources})
target_include_directories(cli_frame PUBLIC src)
target_compile_definitions(cli_frame PUBLIC ISOBAR_VERSION="${PROJECT_VERSION}")
target_link_libraries(cli_frame PUBLIC isobar::query)

function(isobar_program name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.c)
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE cli_frame ${ARGN})
    install(TARGETS ${name})
endfunction()

isobar_program(isobar isobar
    isobar::weather
)
set(HDF5_USE_STATIC_LIBRARIES ON)
find_package(HDF5 REQUIRED COMPONENTS C HL) # for NetCDF
isobar_program(isobar-batch batch
    isobar::status
    ${HDF5_C_HL_LIBRARIES} ${HDF5_C_LIBRARIES}
    isobar::jobs
)
target_include_directories(isobar-batch SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS})
isobar_program(isobar-serve serve
    isobar::server
)

pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET libedit)
isobar_program(isobar-shell shell
    PkgConfig::EDIT
)
