# The example sees only the public headers. The program then verifies its result file.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
antipode_test(examples ${CMAKE_CURRENT_SOURCE_DIR}/check-hanoi $<TARGET_FILE:hanoi>
              $<TARGET_FILE:antipode> ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3)
