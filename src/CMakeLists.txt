# docs/architecture.md says what each module is for.
include(${PROJECT_SOURCE_DIR}/cmake/modules.cmake)
set(json nlohmann_json::nlohmann_json)
set(toml tomlplusplus::tomlplusplus)

# What the survey and the monitor share
limno_module(shared/core LINKS OpenSSL::Crypto TBB::tbb PkgConfig::utf8proc ${json} ${toml})
target_link_libraries(limno_core PUBLIC fmt::fmt)
set_source_files_properties(shared/core/version.cpp PROPERTIES COMPILE_DEFINITIONS LIMNO_VERSION="${PROJECT_VERSION}")
# The cache of a project's results is keyed on it.
target_link_options(limno_core INTERFACE LINKER:--build-id)
limno_module(shared/options USES core LINKS ${toml})
limno_module(shared/geo USES core LINKS GDAL::GDAL TIFF::TIFF)
limno_module(shared/spectra USES options HOT)
limno_module(shared/style USES geo)
limno_module(shared/table USES geo spectra LINKS GDAL::GDAL PkgConfig::uchardet ${iconv_library})
limno_module(shared/standards USES table LINKS ${toml})
limno_embed_folder(limno_standards shipped_standards ${PROJECT_SOURCE_DIR}/standards)
limno_module(shared/model USES spectra LINKS ${json})
limno_module(shared/engine USES model LINKS hwy::hwy HOT)

# Monitoring: from sensors' readings to grades and alerts
limno_module(monitoring/readings USES standards engine LINKS ${json} ${toml})
limno_module(monitoring/store USES readings LINKS SQLiteCpp ${json})
limno_module(monitoring/monitor USES store LINKS ${json})
limno_module(monitoring/serve USES monitor style LINKS CURL::libcurl OpenSSL::SSL ZLIB::ZLIB ${mosquitto_library} ${json})
limno_embed_folder(limno_serve dashboard_files ${CMAKE_CURRENT_SOURCE_DIR}/monitoring/serve/dashboard)

# The survey: from imagery and lab samples to maps and a report
limno_module(survey/raster USES geo spectra LINKS GDAL::GDAL hwy::hwy_contrib ${isal_library} HOT)
limno_module(survey/frames USES raster LINKS GDAL::GDAL TIFF::TIFF Eigen3::Eigen HOT)
limno_module(survey/masks USES raster LINKS Eigen3::Eigen hwy::hwy_contrib HOT)
limno_module(survey/mosaic USES frames masks LINKS Eigen3::Eigen HOT)
limno_module(survey/calibrate USES raster table)
limno_module(survey/simulate USES frames table LINKS TIFF::TIFF)
limno_module(survey/inspect USES masks mosaic table model)
limno_module(survey/samples USES standards model)
limno_module(survey/matchup USES samples masks)
limno_module(survey/learn USES model LINKS Eigen3::Eigen ${json} ${xgboost_library} ${lightgbm_library} ${svm_library} HOT)
limno_module(survey/recipe USES learn engine)
limno_module(survey/validate USES recipe geo)
limno_module(survey/training USES samples validate)
limno_module(survey/predict USES samples engine)
limno_module(survey/mapping USES predict matchup style)
limno_module(survey/grading USES mapping)
limno_module(survey/findings USES grading)
limno_module(survey/report USES findings LINKS pantor::inja PkgConfig::plutovg)
limno_embed(limno_report page_head survey/report/head.html)
limno_embed(limno_report findings_body survey/report/findings.html)
limno_embed(limno_report report_body survey/report/report.html)
limno_embed(limno_report viewer_script survey/report/viewer.js)
limno_embed_bytes(limno_report label_font ${label_font_file})
limno_module(survey/comparison USES training report LINKS ${json})
limno_embed(limno_comparison comparison_body survey/comparison/comparison.html)
limno_embed(limno_comparison classes_body survey/comparison/classes.html)
# A project reads its buoys from the monitor's store, which is the one tie between the halves.
limno_module(survey/project USES training report mosaic simulate store LINKS ${json} ${toml})

# How people and programs reach both
limno_module(interfaces/commands USES project comparison calibrate inspect serve LINKS ${json})
limno_module(interfaces/cli USES commands LINKS CLI11::CLI11 indicators::indicators)

add_executable(limno interfaces/main.cpp)
target_link_libraries(limno PRIVATE limno_cli)
