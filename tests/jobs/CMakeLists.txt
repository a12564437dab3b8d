option(ANTIPODE_SLURM_TEST "Test jobs/ on a Slurm cluster made on this machine, as root" OFF)
if(ANTIPODE_SLURM_TEST)
  antipode_test(slurm ${CMAKE_CURRENT_SOURCE_DIR}/local-slurm 3
                ${CMAKE_CURRENT_SOURCE_DIR}/slurm-test $<TARGET_FILE:antipode>)
  set_tests_properties(slurm PROPERTIES SKIP_RETURN_CODE 77)
endif()
