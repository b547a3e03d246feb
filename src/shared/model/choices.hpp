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
  /// "blend", "blend with prior", "anchored blend", "prior process", "world prior", "average", "EML-1" or "EML-2";
  /// empty for a single learner.
  std::string combination;
  std::vector<MemberChoice> members;
  /// The top learner of a stack.
  std::string top;
  std::vector<std::string> notes;
};

/// How much a small change in one band or formula moves the estimate.
struct Influence {
  std::string name;
  /// Of the sum over all the bands, or all the formulas.
  double share = 0;
  /// From -1, where raising it always lowers the estimate, to 1, where it always raises it.
  double direction = 0;
};

struct Explanation {
  /// In order of wavelength.
  std::vector<Influence> bands;
  /// The strongest few, strongest first.
  std::vector<Influence> formulas;
};

}  // namespace limno
