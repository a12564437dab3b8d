# The fuzzer's entry point is compiled with the tests too, so that it cannot rot.
target_sources(test_fuzz PRIVATE readers.cpp fuzzer.cpp)
