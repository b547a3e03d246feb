#include "sheets/layer_features.hpp"

#include <ogrsf_frmts.h>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"

namespace limno {
namespace {

std::string cell_text(const OGRFeature& feature, int field) {
  if (!feature.IsFieldSetAndNotNull(field)) return "";
  const OGRFieldDefn& definition = *feature.GetFieldDefnRef(field);
  if (definition.GetType() == OFTReal && definition.GetSubType() == OFSTNone)
    return fmt::format("{}", feature.GetFieldAsDouble(field));
  return std::string(trim(feature.GetFieldAsString(field)));
}

}  // namespace

Dataset open_layers(const Path& path, const std::string& prefix, const char* const* options) {
  Dataset dataset = try_open(prefix + path.string(), DatasetKind::vector, options);
  if (!dataset)
    fail_at(Code::unreadable_file, path.string(),
            "this is not a table, workbook or vector file that GDAL can open ({}). Save it as CSV",
            take_gdal_failure());
  return dataset;
}

void read_features(OGRLayer& layer, const std::string& source,
                   const std::function<void(const OGRFeature&, std::vector<std::string>)>& add) {
  std::size_t cell_count = 0;
  for (const auto& feature : layer) {
    check_interrupt();
    std::vector<std::string> cells(static_cast<std::size_t>(feature->GetFieldCount()));
    require_cells_within_limit(cell_count += cells.size(), source);
    for (std::size_t field = 0; field < cells.size(); ++field)
      cells[field] = cell_text(*feature, static_cast<int>(field));
    add(*feature, std::move(cells));
  }
  if (const std::string cause = take_gdal_failure(); !cause.empty())
    fail_at(Code::damaged_file, source, "the file is damaged ({}). Save it again", cause);
}

}  // namespace limno
