#pragma once

#include "model/class_assessment.hpp"
#include "samples/class_inputs.hpp"

namespace limno {

struct ClassPredictions {
  /// The input's columns, then predicted, probability, flags, and p_CLASS for each class.
  Table table;
  std::size_t rows = 0;
  std::size_t predicted = 0;
  std::size_t with_one_missing = 0;
  std::size_t beyond = 0;
  /// Where the table has labels: their column, the model's classes and then any others, and the scores.
  std::string truth;
  std::vector<std::string> classes;
  std::optional<ClassAssessment> assessment;
};

/// What a classifier makes of one part of a table.
struct ClassedPart {
  /// Without the scores.
  ClassPredictions predictions;
  std::vector<std::optional<Decision>> decisions;
  std::optional<std::size_t> label_column;
  /// For each input that may be missing, and then for none: the rows that lack it.
  Rows rows_lacking;
};

ClassedPart class_part(const Classifier& classifier, const Table& table, const Columns& columns,
                       const std::string& truth, BandScaling scaling, const Job& job);

/// Adds up the parts of a table, in order. Only rows that have a label take memory.
class ClassTally {
 public:
  explicit ClassTally(const Classifier& classifier)
      : classifier_(&classifier),
        names_(classifier.classes),
        rows_lacking_(classifier.missing_input_models.size() + 1) {}

  void add(const ClassedPart& part);
  /// Without the table.
  [[nodiscard]] ClassPredictions finish(const Job& job) const;

 private:
  const Classifier* classifier_;
  ClassPredictions totals_;
  std::string source_;
  ClassNames names_;
  std::vector<Decision> decisions_;
  Rows labels_;
  Rows rows_lacking_;
};

/// `truth` names a column of labels to score against. If it is empty, the model's own target does, if it is there.
ClassPredictions predict_classes(const Classifier& classifier, const Table& table, const Columns& columns,
                                 const std::string& truth = "", BandScaling scaling = {}, const Job& job = {});

}  // namespace limno
