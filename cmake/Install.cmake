# Installs the libraries that know nothing of weather, for find_package(isobar).
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/isobar)

install(TARGETS isobar_base isobar_dfs isobar_history isobar_mapreduce isobar_store EXPORT isobar)
foreach(folder base hdfs-lite mapreduce mapreduce/history store)
    install(DIRECTORY ${folder}/include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/isobar)
endforeach()

install(EXPORT isobar NAMESPACE isobar:: FILE isobar-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(isobar-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/isobar-config.cmake ${PROJECT_BINARY_DIR}/isobar-config-version.cmake
        DESTINATION ${package_folder})
