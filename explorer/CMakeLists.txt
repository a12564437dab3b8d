# The library is every folder but cli/, which is the program.

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS cli/*.cpp)
list(REMOVE_ITEM library_sources ${program_sources})

add_library(antipode_library STATIC ${library_sources})
add_library(antipode::antipode ALIAS antipode_library)
set_target_properties(antipode_library PROPERTIES OUTPUT_NAME antipode)
target_compile_features(antipode_library PUBLIC cxx_std_20)
target_include_directories(antipode_library
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)

# What code inside the project needs in order to use the library's private headers.
add_library(antipode_internal INTERFACE)
target_include_directories(antipode_internal INTERFACE .)
set(private_libraries
    MPI::MPI_CXX OpenMP::OpenMP_CXX HDF5::HDF5 hwy::hwy fmt::fmt
    nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus PkgConfig::xxhash PkgConfig::zstd)
target_link_libraries(antipode_library PUBLIC Boost::serialization PRIVATE ${private_libraries})
target_link_libraries(antipode_internal INTERFACE antipode_library ${private_libraries})
set_source_files_properties(base/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS ANTIPODE_VERSION="${PROJECT_VERSION}")

add_executable(antipode ${program_sources})
target_link_libraries(antipode PRIVATE antipode_internal CLI11::CLI11)
set_target_properties(antipode PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Time is spent in the folders left out here. The others build much sooner with less optimisation.
file(GLOB_RECURSE cold_sources CONFIGURE_DEPENDS cli/*.cpp search/*.cpp store/*.cpp terminal/*.cpp)
list(APPEND cold_sources
     library/explore.cpp sparse/arcs.cpp sparse/checkpoint.cpp sparse/checkpoint_record.cpp
     sparse/footprint.cpp sparse/pass.cpp sparse/samples.cpp sparse/sizes.cpp sparse/slab_store.cpp
     sparse/sparse_engine.cpp sparse/workshop.cpp)
set_property(SOURCE ${cold_sources} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
