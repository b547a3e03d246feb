include(${PROJECT_SOURCE_DIR}/cmake/modules.cmake)

limno_module(core LINKS TBB::tbb PkgConfig::utf8proc)
target_link_libraries(limno_core PUBLIC fmt::fmt)
target_compile_definitions(limno_core PRIVATE LIMNO_VERSION="${PROJECT_VERSION}")

limno_module(geo USES core LINKS GDAL::GDAL)
limno_module(spectra USES core HOT)
limno_module(table USES geo spectra LINKS GDAL::GDAL PkgConfig::uchardet ${iconv_library})
limno_module(model USES spectra LINKS nlohmann_json::nlohmann_json)
limno_module(engine USES model LINKS hwy::hwy HOT)
limno_module(learn USES model LINKS Eigen3::Eigen nlohmann_json::nlohmann_json ${xgboost_library} ${lightgbm_library} ${svm_library} HOT)
limno_module(recipe USES learn engine)
limno_module(validate USES recipe)
limno_module(raster USES geo spectra LINKS GDAL::GDAL hwy::hwy_contrib HOT)
limno_module(calibrate USES raster table)
limno_module(simulate USES raster table)

limno_module(report USES geo validate LINKS pantor::inja)
limno_embed(limno_report page_head ${CMAKE_CURRENT_SOURCE_DIR}/report/head.html)
limno_embed(limno_report report_body ${CMAKE_CURRENT_SOURCE_DIR}/report/report.html)
limno_embed(limno_report comparison_body ${CMAKE_CURRENT_SOURCE_DIR}/report/comparison.html)

limno_module(workflow USES table validate raster calibrate simulate report LINKS nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
limno_module(cli USES workflow LINKS CLI11::CLI11 indicators::indicators)

add_executable(limno main.cpp)
target_link_libraries(limno PRIVATE limno_cli)
