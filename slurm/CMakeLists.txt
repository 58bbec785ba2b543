# The launcher looks for `isobar` beside itself.
configure_file(isobar-srun ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/isobar-srun COPYONLY)
install(PROGRAMS isobar-srun TYPE BIN)
install(FILES load.sbatch job.sbatch ../configs/cluster.env ../configs/machine.env
        DESTINATION ${CMAKE_INSTALL_DATADIR}/isobar)
