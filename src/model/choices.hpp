#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace limno {

/// One learner within a fitted model.
struct MemberChoice {
  std::string learner;
  /// The formulas that were selected for it, or none where it was given them all.
  std::vector<std::string> features;
  /// The lowest and highest variance inflation factor among those.
  std::optional<std::pair<double, double>> vif;
  std::map<std::string, double> settings;
  /// How many sets of features a genetic search scored for it.
  std::size_t sets_scored = 0;
};

/// What a recipe chose and what it had to work around, for people. Prediction never reads it.
struct Choices {
  /// "average", "EML-1" or "EML-2"; empty for a single learner.
  std::string combination;
  std::vector<MemberChoice> members;
  /// The top learner of a stack.
  std::string top;
  std::vector<std::string> notes;
};

}  // namespace limno
