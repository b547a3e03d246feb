#include "commands/steps.hpp"

#include "core/error.hpp"
#include "world/built_in.hpp"

namespace limno {

LoadedModel::LoadedModel(std::string file_text)
    : file_text_(std::move(file_text)), model_(parse_any_model(file_text_)) {
  compile();
}

LoadedModel::LoadedModel(const Path& path) {
  if (is_built_in(path.string())) {
    built_in_ = describe_built_in(path.string()).name;
    return;
  }
  file_text_ = read_file(path, max_model_mb);
  model_ = with_context(path.string(), [&] { return parse_any_model(file_text_); });
  compile();
}

LoadedModel::LoadedModel(const LoadedModel& unbound, std::span<const double> wavelengths_nm)
    : model_(built_in_model(unbound.built_in_, wavelengths_nm)) {
  compile();
}

void LoadedModel::compile() {
  if (const auto* model = std::get_if<Model>(&model_)) predictor_.emplace(*model);
}

const RowPredictor& LoadedModel::predictor() const {
  if (!predictor_) refuse_classifier();
  return *predictor_;
}

}  // namespace limno
