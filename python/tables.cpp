#include "tables.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cmath>

#include "predict/predict.hpp"
#include "texts.hpp"
#include "vocabulary/parameters.hpp"

namespace limno {

namespace nb = nanobind;

namespace {

template <typename Number>
std::optional<std::span<const Number>> as_span(nb::handle column) {
  nb::ndarray<const Number, nb::ndim<1>, nb::c_contig> array;
  if (!nb::try_cast(column, array, false)) return std::nullopt;
  return std::span(array.data(), array.size());
}

FrameColumn column_of(nb::handle column) {
  if (nb::isinstance<nb::tuple>(column)) {
    if (const auto codes = as_span<std::int64_t>(column[0]))
      return CodedTexts{*codes, nb::cast<std::vector<std::string>>(column[1])};
  }
  if (const auto numbers = as_span<double>(column)) return *numbers;
  if (const auto numbers = as_span<float>(column)) return *numbers;
  if (const auto numbers = as_span<std::int64_t>(column)) return *numbers;
  throw nb::type_error("a column must be contiguous float64, float32 or int64, or coded text");
}

/// An array that owns `owner`, within which `data` lies.
template <typename Number, typename Owner>
nb::object array_of(std::unique_ptr<Owner> owner, Number* data, std::initializer_list<std::size_t> shape) {
  const nb::capsule keeper(owner.release(), [](void* owned) noexcept { delete static_cast<Owner*>(owned); });
  return nb::cast(nb::ndarray<nb::numpy, Number>(data, shape, keeper));
}

template <typename Number>
nb::object array_of(std::vector<Number> values) {
  auto owner = std::make_unique<std::vector<Number>>(std::move(values));
  Number* data = owner->data();
  const std::size_t size = owner->size();
  return array_of(std::move(owner), data, {size});
}

bool is_whole(const Table& table, std::size_t column) {
  return std::ranges::all_of(table.records, [&](const Record& record) {
    return record.cells[column].find_first_of(".eE") == std::string::npos;
  });
}

/// As numbers, unless that would change a name, or a label such as 1.10.
nb::object column_to_python(const Table& table, std::size_t column, bool is_label) {
  const bool is_name = find_key("id site flight", table.header[column]).has_value();
  std::optional<std::vector<double>> numbers = plain_numbers(table, column);
  if (numbers && !is_name && (!is_label || is_whole(table, column))) {
    const bool has_gap = std::ranges::any_of(*numbers, [](double number) { return std::isnan(number); });
    if (has_gap || !is_whole(table, column)) return array_of(std::move(*numbers));
    return array_of(std::vector<std::int64_t>(numbers->begin(), numbers->end()));
  }
  nb::list texts;
  for (const Record& record : table.records) {
    const std::string& cell = record.cells[column];
    texts.append(cell.empty() ? nb::object(nb::float_(NAN)) : nb::object(to_str(cell)));
  }
  return texts;
}

}  // namespace

Frame frame_of(nb::handle held) {
  Frame frame{.header = nb::cast<std::vector<std::string>>(held.attr("header")),
              .rows = nb::cast<std::size_t>(held.attr("rows"))};
  frame.column = [held](std::size_t column, std::size_t rows) {
    const nb::gil_scoped_acquire acquire;
    return column_of(held.attr("column")(column, rows));
  };
  if (held.attr("geometry_crs").is_none()) return frame;
  return frame.with_geometry(nb::cast<std::string>(held.attr("geometry_crs")));
}

TableSource source_of(nb::handle table) {
  if (Path path; nb::try_cast(table, path)) return path;
  return frame_of(table).cells();
}

nb::tuple to_python(const TableResult& result, bool labels_are_text) {
  const Table& table = result.table;
  nb::list header;
  nb::list columns;
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    header.append(to_str(table.header[column]));
    columns.append(column_to_python(table, column, labels_are_text && table.header[column] == "predicted"));
  }
  std::vector<std::int64_t> rows_in_frame;
  for (const Record& record : table.records)
    rows_in_frame.push_back(static_cast<std::int64_t>(record.line - first_frame_line));
  return nb::make_tuple(result.summary.json, header, columns, array_of(std::move(rows_in_frame)), result.added.size());
}

nb::tuple to_python(NumericPredictions predictions) {
  const std::span<const std::string_view> added = added_columns(predictions.result);
  auto values = std::make_unique<Matrix>(std::move(predictions.result.values));
  float* data = values->column(0).data();
  const std::size_t columns = values->columns();
  const std::size_t rows = values->rows();
  return nb::make_tuple(predictions.summary.json, array_of(std::move(values), data, {columns, rows}),
                        array_of(std::move(predictions.result.flags)), std::vector(added.begin(), added.end()));
}

}  // namespace limno
