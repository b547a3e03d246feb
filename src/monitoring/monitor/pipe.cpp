#include "monitor/pipe.hpp"

#include <unistd.h>
#include <algorithm>
#include <istream>
#include <ostream>
#include <unordered_map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "monitor/influx_lines.hpp"
#include "monitor/recorder.hpp"

namespace limno {
namespace {

constexpr Time time_between_warnings = one_minute;
/// The store is in memory, so readings that the checks no longer look at are deleted this often.
constexpr std::size_t lines_between_expiries = 200'000;

bool is_unsettled(const Value& value) { return (value.marks & mark::unsettled) != 0; }

/// It must be used within one transaction of its store.
class Annotator {
 public:
  Annotator(Store& store, const MonitorConfig& config)
      : store_(&store),
        config_(&config),
        grader_(config),
        recorder_(store, config, grader_),
        payload_{.station_keys = config.station_keys} {}

  /// Fails on a line that is not a reading.
  std::string annotate(std::string_view line) {
    const Time now = time_now();
    payload_.arrival = now;
    const Batch batch = parse_line_protocol(line, payload_);
    IngestResult ingested{.refusals = batch.refusals};
    require_no_refusal(ingested);
    // Telegraf passes an aggregator's output through its processors again.
    if (batch.readings.empty() || line.contains(",qualifier=\"")) return std::string(line);
    if (++lines_ % lines_between_expiries == 0) expire();
    std::string annotated;
    for (const Recorder::StationReadings& own : recorder_.sort_out(batch, now, ingested.refusals)) {
      MonitoredStation& station = station_named(*own.station);
      store_->journal().fold_if_full();
      Series series(*store_, station.id);
      recorder_.record(station, series, own.readings, recorder_.window(), ingested, [&](Time time) {
        const auto entry =
            std::ranges::find(recorder_.window().entries(), time, [](const auto* one) { return one->reading.time; });
        annotated = with_findings(line, own.readings.front().values, (*entry)->reading, station.standard);
      });
    }
    require_no_refusal(ingested);
    return annotated;
  }

 private:
  static void require_no_refusal(const IngestResult& ingested) {
    if (ingested.refusals.count > 0) fail(Code::bad_reading, "{}", ingested.refusals.first.front().reason);
  }

  MonitoredStation& station_named(const std::string& name) {
    if (const auto known = stations_.find(name); known != stations_.end()) return known->second;
    if (stations_.size() >= config_->max_stations)
      fail(Code::over_limit, "there are {} stations already, which is the limit. Raise max_stations", stations_.size());
    const auto id = static_cast<std::int64_t>(stations_.size()) + 1;
    return stations_[name] = {.id = id, .name = name};
  }

  void expire() {
    store_->journal().fold();
    for (const auto& [name, station] : stations_)
      store_->journal().delete_before(station.id, station.latest_time - 3 * longest_gap, INT64_MAX);
  }

  /// Parameters are written afresh, so that they have limno's names and units, and are always floats.
  std::string with_findings(std::string_view line, std::span<const Value> sent, const StoredReading& reading,
                            const std::string& standard) {
    const std::vector<std::string>& fields = recorder_.fields();
    if (std::exchange(field_count_, fields.size()) != fields.size()) writer_ = InfluxLines(fields);
    replaced_.resize(findings_.size());
    std::string added;
    for (const Value& value : reading.values) {
      if (value.quality == Quality::not_evaluated || !std::ranges::contains(sent, value.field, &Value::field)) continue;
      replaced_.push_back(fields[value.field]);
      replaced_.push_back(fields[value.field] + "_flag");
      writer_.add_number(value, added);
      writer_.add_flag(value, added);
    }
    InfluxLines::add_assessment(reading, standard, added);
    if (std::ranges::any_of(reading.values, is_unsettled)) added += ",unconfirmed=true";
    return with_fields(line, replaced_, added, reading.time);
  }

  Store* store_;
  const MonitorConfig* config_;
  StationGrader grader_;
  Recorder recorder_;

  PayloadOptions payload_;
  std::unordered_map<std::string, MonitoredStation> stations_;
  InfluxLines writer_{{}};
  std::size_t field_count_ = 0;
  std::vector<std::string> findings_ =
      split("grade qualifier limiting_parameter standard predicted probabilities unconfirmed", ' ');
  /// Those, and then the present line's parameters.
  std::vector<std::string> replaced_ = findings_;
  std::size_t lines_ = 0;
};

void annotate_all(Annotator& annotator, std::istream& input, std::ostream& output, const Job& job) {
  Time last_warning = 0;
  std::size_t number = 0;
  for (std::string line; std::getline(input, line);) {
    ++number;
    const auto annotated = attempt([&] { return annotator.annotate(trim(line)); });
    if (!annotated && time_now() - last_warning > time_between_warnings) {
      last_warning = time_now();
      job.warn(message(Code::bad_reading, "line {} passes unchecked: {}", number, annotated.error()));
    }
    output << (annotated ? *annotated : line) << '\n';
    if (!output) fail(Code::bad_output, "standard output is closed");
  }
}

/// Reads standard input in blocks, and flushes the answers so far before each wait for more.
class FlushingInput : public std::streambuf {
 public:
  explicit FlushingInput(std::ostream& output) : output_(&output) {}

 protected:
  int_type underflow() override {
    output_->flush();
    const ssize_t count = read(STDIN_FILENO, block_.data(), block_.size());
    if (count <= 0) return traits_type::eof();
    setg(block_.data(), block_.data(), block_.data() + count);
    return traits_type::to_int_type(block_.front());
  }

 private:
  std::ostream* output_;
  std::array<char, 1U << 16U> block_{};
};

}  // namespace

void pipe_lines(std::ostream& output, const Path& config_path, const Job& job) {
  const MonitorConfig config = load_monitor_config(config_path);
  FlushingInput blocks(output);
  std::istream input(&blocks);
  Store store(":memory:", Store::Access::write);
  store.transaction([&] {
    Annotator annotator(store, config);
    annotate_all(annotator, input, output, job);
  });
  if (!output.flush()) fail(Code::bad_output, "standard output is closed");
}

}  // namespace limno
