#include "predict/predict_frame.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "table/sources.hpp"

namespace limno {
namespace {

/// As many rows as Columns looks at to tell what a column holds.
constexpr std::size_t telling_rows = 100;

double number_at(const FrameColumn& column, std::size_t row) {
  return std::visit(Overloaded{[](const CodedTexts& /*texts*/) -> double { return NAN; },
                               [row](const auto& numbers) { return static_cast<double>(numbers[row]); }},
                    column);
}

void read_numbers(const FrameColumn& column, const ColumnMeaning& meaning, BandScaling scaling, std::size_t first,
                  std::span<float> values) {
  const auto read = [&](const auto& numbers) {
    for (std::size_t row = 0; row < values.size(); ++row) {
      const auto number = static_cast<double>(numbers[first + row]);
      const bool is_usable = std::abs(number) <= largest_input && !is_missing_code(number);
      values[row] = is_usable ? as_input(number, meaning, scaling) : NAN;
    }
  };
  std::visit(Overloaded{[](const CodedTexts& /*texts*/) {}, read}, column);
}

/// A frame's positions in longitude and latitude.
class FramePositions {
 public:
  FramePositions(FrameColumn x, FrameColumn y, std::size_t rows, const std::string& crs)
      : x_(std::move(x)), y_(std::move(y)) {
    if (crs.empty() || crs == "EPSG:4326") return;
    reprojected_.resize(rows);
    for (std::size_t row = 0; row < rows; ++row) reprojected_[row] = {number_at(x_, row), number_at(y_, row)};
    Reprojection(Crs::named(crs), Crs::wgs84()).move(reprojected_);
  }

  std::optional<Point> operator()(std::size_t row) const {
    const Point degrees = reprojected_.empty() ? Point{number_at(x_, row), number_at(y_, row)} : reprojected_[row];
    return is_real_position(degrees) ? std::optional(degrees) : std::nullopt;
  }

 private:
  FrameColumn x_;
  FrameColumn y_;
  std::vector<Point> reprojected_;
};

/// False where the positions have to be read as text, which also says what is wrong with them.
bool add_positions(const Frame& frame, const Table& head, const Columns& columns, PredictionRows& rows) {
  rows.degrees = [](std::size_t /*row*/) { return std::nullopt; };
  const auto x = columns.find(Role::x);
  const auto y = columns.find(Role::y);
  if (!x || !y) return true;
  if (columns[*x].counts_backwards || columns[*y].counts_backwards || columns.find(Purpose::geodetic_datum))
    return false;
  auto positions = attempt(
      [&] { return FramePositions(frame.column(*x, frame.rows), frame.column(*y, frame.rows), frame.rows, head.crs); });
  if (!positions) return false;
  rows.degrees = std::move(*positions);
  return std::ranges::any_of(std::views::iota(0UZ, frame.rows),
                             [&](std::size_t row) { return rows.degrees(row).has_value(); });
}

/// Reads each distinct flight and date once.
void add_occasions(const Frame& frame, const Rows& telling, const TableOptions& table_options, PredictionRows& rows,
                   const Job& job) {
  Frame::Distinct distinct = frame.distinct(telling);
  Table table = frame.cells(telling, distinct.firsts);
  finish_table(table, {.date_order = table_options.date_order});
  rows.occasions = read_sample_locations(table, Columns(table), Names::need_dates, job);
  rows.occasion_of_row = std::move(distinct.numbers);
}

}  // namespace

std::optional<PredictResult> predict_numbers(const RowPredictor& predictor, const Frame& frame,
                                             const TableOptions& table_options, const PredictOptions& options,
                                             const Job& job) {
  const Model& model = predictor.model();
  if (!model.preprocessing.to_camera.empty() || !table_options.spectra.empty() || !table_options.names.empty())
    return std::nullopt;
  const Rows first_rows = all_rows(std::min(frame.rows, telling_rows));
  const Table head = read_table(frame.cells(all_rows(frame.header.size()), first_rows), table_options);
  const bool is_reshaped = head.records.size() != first_rows.size() || head.header.size() != frame.header.size();
  if (is_reshaped) return std::nullopt;
  const Columns columns(head, table_options.units);

  const Rows sources = find_inputs(model, head, columns);
  std::vector<FrameColumn> inputs;
  for (const std::size_t column : sources) {
    inputs.push_back(frame.column(column, frame.rows));
    const ColumnMeaning& meaning = columns[column];
    if (std::holds_alternative<CodedTexts>(inputs.back()) || meaning.conversion || meaning.unit_column ||
        !meaning.code_columns.empty())
      return std::nullopt;
  }
  PredictionRows rows{.count = frame.rows};
  rows.read = [&](std::size_t input, std::size_t first, std::span<float> values) {
    read_numbers(inputs[input], columns[sources[input]], options.scaling, first, values);
  };

  const Rows telling = model.flights.empty() ? Rows() : flight_and_date_columns(head, columns);
  if (!telling.empty() && !add_positions(frame, head, columns, rows)) return std::nullopt;
  std::ranges::for_each(columns.warnings(), job.warn);
  warn_of_rrs(model, rows, columns, options.scaling, job);
  if (!telling.empty()) add_occasions(frame, telling, table_options, rows, job);
  PredictResult result = predictor.predict(rows, options.limit);
  predictor.warn_of(result, job);
  return result;
}

}  // namespace limno
