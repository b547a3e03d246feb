# The fuzzer, which needs clang. The monitor's modules, with all that they use, are compiled under the sanitizers. Of the
# survey only the parsers are, and what those call comes from the ordinary build's library, LIMNO_FUZZ_LIBRARY.
set(parsers calibrate/asd_scans calibrate/paired_scans calibrate/scans calibrate/spectrum_text calibrate/station
            mosaic/mosaic_options project/project project/project_keys raster/band_labels)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/survey/\\0.cpp")

add_executable(limno_fuzz fuzzer.cpp targets.cpp ${parsers})
target_include_directories(limno_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src/survey)
target_link_libraries(limno_fuzz PRIVATE limno_monitor nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
target_link_options(limno_fuzz PRIVATE -fsanitize=fuzzer LINKER:-rpath-link,${CMAKE_PREFIX_PATH}/lib)
target_precompile_headers(limno_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common_headers.hpp)

# It is linked last, so that it supplies only what has no sanitized copy.
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " ${LIMNO_FUZZ_LIBRARY}")
cmake_path(GET LIMNO_FUZZ_LIBRARY PARENT_PATH library_folder)
set_target_properties(limno_fuzz PROPERTIES BUILD_RPATH ${library_folder})
