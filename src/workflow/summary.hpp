#pragma once

#include <string>

#include "workflow/calibrate.hpp"
#include "workflow/class_compare.hpp"
#include "workflow/grade_maps.hpp"
#include "workflow/grade_table.hpp"
#include "workflow/inspect.hpp"
#include "workflow/map.hpp"
#include "workflow/monitoring.hpp"
#include "workflow/predict.hpp"
#include "workflow/run.hpp"

// What each command prints: text for people, and JSON for programs.

namespace limno {

std::string summary_text(const MatchResult& result);
std::string summary_text(const FitResult& result);
std::string summary_text(const CompareResult& result);
std::string summary_text(const PredictResult& result);
std::string summary_text(const MapResult& result);
std::string summary_text(const RunResult& result);
std::string summary_text(const CalibratedImage& result);
std::string summary_text(const CalibratedScans& result);
std::string summary_text(const GradedTable& result);
std::string summary_text(const GradedMaps& result);
std::string summary_text(const ClassFit& result);
std::string summary_text(const ClassPredictions& result);
std::string summary_text(const ClassCompareResult& result);
std::string summary_text(const Classifier& classifier);
std::string summary_text(const Inspection& inspection);
std::string summary_text(const CheckResult& result);
std::string summary_text(const ImportResult& result);
std::string summary_text(const WrittenFile& result);

std::string summary_json(const MatchResult& result);
std::string summary_json(const FitResult& result);
std::string summary_json(const CompareResult& result);
std::string summary_json(const PredictResult& result);
std::string summary_json(const MapResult& result);
std::string summary_json(const RunResult& result);
std::string summary_json(const CalibratedImage& result);
std::string summary_json(const CalibratedScans& result);
std::string summary_json(const GradedTable& result);
std::string summary_json(const GradedMaps& result);
std::string summary_json(const ClassFit& result);
std::string summary_json(const ClassPredictions& result);
std::string summary_json(const ClassCompareResult& result);
std::string summary_json(const Classifier& classifier);
std::string summary_json(const Inspection& inspection);
std::string summary_json(const CheckResult& result);
std::string summary_json(const ImportResult& result);
std::string summary_json(const WrittenFile& result);

}  // namespace limno
