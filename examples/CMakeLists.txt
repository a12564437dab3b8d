# A project of its own, as a user's would be: it needs antipode installed, or its git address.
cmake_minimum_required(VERSION 3.20)
project(antipode_examples LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(ANTIPODE_GIT "" CACHE STRING "Build antipode from this git repository, not an installed one")
if(ANTIPODE_GIT)
  include(FetchContent)
  FetchContent_Declare(antipode GIT_REPOSITORY "${ANTIPODE_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(antipode)
elseif(NOT TARGET antipode::antipode)
  find_package(antipode REQUIRED)
endif()

add_executable(hanoi hanoi.cpp)
target_link_libraries(hanoi PRIVATE antipode::antipode)
