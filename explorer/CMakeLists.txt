# The library is every folder but cli/, which is the program, and python/, the extension.

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(program_sources ${library_sources})
list(FILTER program_sources INCLUDE REGEX "^cli/")
list(FILTER library_sources EXCLUDE REGEX "^(cli|python)/")
if(ANTIPODE_MPI)
  list(REMOVE_ITEM library_sources mpi/without_mpi.cpp)
else()
  list(REMOVE_ITEM library_sources mpi/mpi.cpp mpi/exchange.cpp mpi/pusher.cpp)
endif()

# With ANTIPODE_UNITY each folder is compiled as one file, which takes under half the time. Names in
# a folder's unnamed namespaces must therefore differ. Highway's kernels include themselves.
foreach(source IN LISTS library_sources program_sources)
  file(STRINGS ${source} kernel REGEX "^#define HWY_TARGET_INCLUDE")
  if(NOT kernel AND NOT source STREQUAL cli/main.cpp)
    get_filename_component(folder ${source} DIRECTORY)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endif()
endforeach()
set_source_files_properties(base/build.cpp PROPERTIES
                            COMPILE_DEFINITIONS ANTIPODE_VERSION="${PROJECT_VERSION}")
# These also have code for the later AVX-512, which counts bits and squeezes bytes.
set_source_files_properties(engine/dense/level/kernel.cpp engine/dense/storage/packing.cpp
                            PROPERTIES COMPILE_DEFINITIONS HWY_WANT_AVX3_DL)
# Lets `source` include a file as a string, under that file's name with ".inc".
function(embed file source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  get_filename_component(name ${file} NAME)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_source_files_properties(${source} PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
embed(${PROJECT_SOURCE_DIR}/jobs/requeue.sbatch commands/searches/job.cpp)
embed(${PROJECT_SOURCE_DIR}/jobs/gpu-nodes.sbatch commands/searches/job.cpp)
embed(${PROJECT_SOURCE_DIR}/data/solution_page.html render/solution_page.cpp)
embed(${PROJECT_SOURCE_DIR}/data/published_layers.txt verify/known_sizes.cpp)
embed(${PROJECT_SOURCE_DIR}/docs/results/growth.csv verify/known_sizes.cpp)
embed(${CMAKE_CURRENT_SOURCE_DIR}/engine/dense/kernels.cl engine/dense/storage/device_pool.cpp)

# No time is spent in these at run time, and they build much sooner with less optimisation.
set(cold_options $<$<CONFIG:Release>:-O1>)
set(cold_sources ${library_sources})
list(FILTER cold_sources INCLUDE REGEX "^(commands|device|export|machine|mpi|plan|process|render|search|statistics|store|verify)/")
list(REMOVE_ITEM library_sources ${cold_sources})

set(private_libraries
    $<$<BOOL:${ANTIPODE_MPI}>:MPI::MPI_CXX> Threads::Threads ${CMAKE_DL_LIBS} HDF5::HDF5 hwy::hwy fmt::fmt ICU::i18n ICU::uc
    nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus PkgConfig::xxhash PkgConfig::zstd PkgConfig::isal
    PkgConfig::zip)

add_library(antipode_cold OBJECT ${cold_sources})
target_include_directories(antipode_cold PRIVATE . include)
target_compile_options(antipode_cold PRIVATE ${cold_options})
target_link_libraries(antipode_cold PRIVATE Boost::serialization ${private_libraries})

add_library(antipode_library STATIC ${library_sources} $<TARGET_OBJECTS:antipode_cold>)
add_library(antipode::antipode ALIAS antipode_library)
set_target_properties(antipode_library PROPERTIES OUTPUT_NAME antipode)
target_compile_features(antipode_library PUBLIC cxx_std_20)
target_include_directories(antipode_library
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(antipode_library PUBLIC Boost::serialization
                      PRIVATE ${private_libraries} $<LINK_ONLY:PkgConfig::bliss>)
# Only this file includes bliss, and so needs its flags.
set_source_files_properties(group/find_symmetries.cpp PROPERTIES
  COMPILE_OPTIONS "${bliss_CFLAGS}" INCLUDE_DIRECTORIES "${BLISS_INCLUDE_DIR}")

# What code inside the project needs in order to use the library's private headers.
add_library(antipode_internal INTERFACE)
target_include_directories(antipode_internal INTERFACE .)
target_link_libraries(antipode_internal INTERFACE antipode_library ${private_libraries})

add_executable(antipode ${program_sources})
target_compile_options(antipode PRIVATE ${cold_options})
target_link_libraries(antipode PRIVATE antipode_internal CLI11::CLI11)
set_target_properties(antipode PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set_target_properties(antipode_cold antipode_library antipode PROPERTIES
                      UNITY_BUILD ${ANTIPODE_UNITY} UNITY_BUILD_MODE GROUP)

if(ANTIPODE_PYTHON)
  add_subdirectory(python)
endif()
