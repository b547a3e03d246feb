#pragma once

#include "report/report.hpp"

// The findings as sentences. Nothing here is escaped.

namespace limno {

/// "TP, TN and pH".
std::string listed(std::vector<std::string> items);
/// "0.09 mg/L".
std::string amount(double value, const Target& target, int digits = 3);
const std::string& class_name(int grade, const Standard& standard);
bool is_contradicted(const Report& report, std::size_t target, std::size_t flight);

/// "TP", and "TP (mg/L)".
std::string parameter_name(const Target& target);
std::string parameter_title(const Target& target);
/// "june (2025-06-17)".
std::string flight_title(const SurveyFlight& flight);
std::vector<std::string> flight_names(const Report& report, const Rows& flights);

/// "III at best".
std::string grade_text(const FlightGrade& graded, const Standard& standard);

std::string means_text(const Report& report, std::size_t flight);
std::string contradiction_text(const Report& report, const Contradiction& one);
/// Empty, unless a level is of much less water than that of another flight.
std::string part_text(const Report& report, const PeriodStatistics& level);
/// "1.2", and "0" for none.
std::string hectares_text(double hectares);
/// What a map's values rest on.
std::string basis_text(const SurveyMap& map, const SurveyTarget& target, const SurveyFlight& flight);
/// "TP up to 0.09 mg/L, against a usual 0.04".
std::string anomaly_text(const Anomaly& anomaly);
std::string recurrence_text(const RankedSpot& spot);
std::string site_reason(const NextSite& site);
/// "up 35%", "within error".
std::string change_text(const Change& change, const Target& target);

/// What the findings give cause to warn of.
std::vector<Message> finding_warnings(const Report& report);

/// The flights that have scum, newest first, or nothing.
std::string scum_text(const SurveyResults& survey);
/// One flight's factors, or "checked" or "unchecked".
std::string calibration_of(const SurveyResults& survey, std::size_t flight);
/// The flights that were levelled, and those without samples that could not be checked, or nothing.
std::string calibration_text(const SurveyResults& survey);

}  // namespace limno
