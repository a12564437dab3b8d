option(ANTIPODE_INSTALL_TEST "Test the package and FetchContent, which takes minutes" OFF)
if(ANTIPODE_INSTALL_TEST)
  antipode_test(install ${CMAKE_CURRENT_SOURCE_DIR}/try-install ${PROJECT_BINARY_DIR})
endif()
