find_package(Catch2 3 REQUIRED)
include(Catch)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(limno_tests ${sources} fuzz/targets.cpp)
target_include_directories(limno_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(limno_tests PRIVATE limno_commands Catch2::Catch2WithMain GDAL::GDAL ICU::i18n ICU::uc hwy::hwy nlohmann_json::nlohmann_json
                                          tomlplusplus::tomlplusplus ${xgboost_library} ${lightgbm_library} ${svm_library})
target_compile_definitions(limno_tests PRIVATE LIMNO_PROGRAM="$<TARGET_FILE:limno>" LIMNO_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
# The work is in the libraries, so optimising the tests further would only slow the build.
target_compile_options(limno_tests PRIVATE -Og)
target_precompile_headers(limno_tests PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common_headers.hpp support/check.hpp)
add_dependencies(limno_tests limno)
catch_discover_tests(limno_tests ADD_TAGS_AS_LABELS)

file(GLOB node_tests CONFIGURE_DEPENDS node/*.test.js)
set(quick_node_tests http mqtt)
foreach(path IN LISTS node_tests)
  cmake_path(GET path STEM name)
  add_test(NAME "node: ${name}" COMMAND node --test-reporter=spec ${path})
  # A skip must not hide a test of the same file that failed.
  set_tests_properties("node: ${name}" PROPERTIES LABELS node ENVIRONMENT LIMNO_PROGRAM=$<TARGET_FILE:limno> SKIP_RETURN_CODE 77)
  if(NOT name IN_LIST quick_node_tests)
    set_property(TEST "node: ${name}" APPEND PROPERTY LABELS slow)
  endif()
endforeach()

if(LIMNO_PYTHON)
  foreach(name steps frames images calls sklearn dask)
    add_test(NAME "python: ${name}" COMMAND python -B -m pytest -q -p no:cacheprovider ${PROJECT_SOURCE_DIR}/python/tests/test_${name}.py)
    set_tests_properties("python: ${name}" PROPERTIES LABELS python ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;LIMNO_PROGRAM=$<TARGET_FILE:limno>")
    # Python is not built with the sanitizer, and frees little at its end.
    if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
      set_property(TEST "python: ${name}" APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0
                   "LD_PRELOAD=${CMAKE_PREFIX_PATH}/lib/libasan.so:${CMAKE_PREFIX_PATH}/lib/libstdc++.so")
    endif()
  endforeach()
endif()

add_test(NAME "the installed library builds the example, and the completions complete"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/install_test.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER} ${CMAKE_PREFIX_PATH})
set_tests_properties("the installed library builds the example, and the completions complete"
                     PROPERTIES ENVIRONMENT "CXXFLAGS=${CMAKE_CXX_FLAGS}")

set(check_module -P ${CMAKE_CURRENT_SOURCE_DIR}/check_module.cmake)
get_property(modules GLOBAL PROPERTY LIMNO_MODULES)
foreach(module IN LISTS modules)
  get_target_property(folder limno_${module} LIMNO_FOLDER)
  get_target_property(allowed limno_${module} LIMNO_MAY_INCLUDE)
  list(JOIN allowed "|" allowed)
  add_test(NAME "module ${module} is small, and includes only what it may use"
           COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DALLOWED=${allowed} -DMAX_LINES=4500 ${check_module})
endforeach()
add_test(NAME "the module check catches an include that is not allowed, and too many lines"
         COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/src/shared/model -DALLOWED=model|core -DMAX_LINES=100 ${check_module})
set_tests_properties("the module check catches an include that is not allowed, and too many lines"
                     PROPERTIES PASS_REGULAR_EXPRESSION "spectra/.*Split")

list(TRANSFORM modules REPLACE ".+" "$<TARGET_FILE:limno_\\0>" OUTPUT_VARIABLE libraries)
add_test(NAME "no type is defined twice" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/one_definition_test.sh ${CMAKE_CXX_COMPILER} ${libraries})
add_test(NAME "only the command line names flags" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/wording_test.sh)

add_test(NAME "set-up finds an installer, or fetches and checks one" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/environment_test.sh)
