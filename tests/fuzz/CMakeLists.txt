set(harness checkpoints.cpp damage.cpp fuzzer.cpp readers.cpp)

# The fuzzer's entry point is compiled with the tests too, so that it cannot rot.
target_sources(test_fuzz PRIVATE ${harness})

# tests/fuzz/run asks for this.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzzer ${harness} ../support/temporary_directory.cpp)
  target_link_libraries(fuzzer PRIVATE test_options -fsanitize=fuzzer)
endif()
