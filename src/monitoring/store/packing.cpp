#include "store/packing.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/error.hpp"

namespace limno {
namespace {

constexpr std::array<double, 7> powers{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
constexpr unsigned as_double = 7;
constexpr unsigned has_details = 32;
/// The time, and the length of the rest.
constexpr std::size_t head_bytes = 12;
constexpr std::size_t most_count_bytes = 10;
constexpr std::size_t most_value_bytes = 20;

/// Writes into room that has been made already.
class Pen {
 public:
  explicit Pen(char* start) : at_(start) {}
  [[nodiscard]] char* position() const { return at_; }

  void text(std::string_view bytes) { at_ = std::ranges::copy(bytes, at_).out; }
  template <typename Number>
  void raw(Number number) {
    text({std::bit_cast<std::array<char, sizeof(Number)>>(number).data(), sizeof(Number)});
  }
  void count(std::uint64_t number) {
    for (; number >= 128; number >>= 7U) *at_++ = static_cast<char>(number | 128U);
    *at_++ = static_cast<char>(number);
  }

 private:
  char* at_;
};

/// Appends what `write` gives a pen, which is at most `most` bytes.
void append(std::string& blob, std::size_t most, const auto& write) {
  const std::size_t start = blob.size();
  blob.resize_and_overwrite(start + most, [&](char* bytes, std::size_t /*size*/) {
    Pen pen(bytes + start);
    write(pen);
    return static_cast<std::size_t>(pen.position() - bytes);
  });
}

/// Sensors give a few decimal digits, and those give the same double back.
unsigned decimals_of(double number) {
  if (std::signbit(number) || number >= 1e9) return as_double;
  unsigned decimals = 0;
  while (decimals < as_double &&
         static_cast<double>(std::llrint(number * powers.at(decimals))) / powers.at(decimals) != number)
    ++decimals;
  return decimals;
}

void put_value(const Value& value, Pen& pen) {
  const unsigned decimals = decimals_of(value.number);
  const bool is_plain = value.marks == 0 && value.repeated_s == 0;
  pen.count(decimals | (static_cast<unsigned>(value.quality) - 1) << 3U | (is_plain ? 0 : has_details));
  pen.count(value.field);
  if (decimals == as_double) pen.raw(value.number);
  if (decimals != as_double) pen.count(static_cast<std::uint64_t>(std::llrint(value.number * powers.at(decimals))));
  if (!is_plain) pen.count(std::uint64_t{value.repeated_s} << 8U | value.marks);
}

class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}
  [[nodiscard]] bool is_done() const { return rest_.empty(); }

  std::string_view take(std::size_t count) {
    require(count <= rest_.size());
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  template <typename Number>
  Number raw() {
    Number number{};
    std::memcpy(&number, take(sizeof number).begin(), sizeof number);
    return number;
  }
  std::uint64_t count() {
    std::uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
      require(shift < 64);
      const auto byte = raw<std::uint8_t>();
      number |= std::uint64_t{byte & 127U} << shift;
      if (byte < 128) return number;
    }
  }
  static void require(bool is_sound) {
    if (!is_sound)
      fail(Code::damaged_file, "the store is damaged: some readings cannot be unpacked. Restore it from a backup");
  }

 private:
  std::string_view rest_;
};

Value take_value(Cursor& cursor) {
  const std::uint64_t form = cursor.count();
  Value value{.field = static_cast<std::uint16_t>(cursor.count()),
              .quality = static_cast<Quality>((form >> 3U & 3U) + 1)};
  value.number =
      (form & 7U) == as_double ? cursor.raw<double>() : static_cast<double>(cursor.count()) / powers.at(form & 7U);
  const std::uint64_t details = form & has_details ? cursor.count() : 0;
  value.marks = static_cast<std::uint8_t>(details);
  value.repeated_s = static_cast<std::uint32_t>(details >> 8U);
  return value;
}

}  // namespace

void pack(const StoredReading& reading, std::string& blob) {
  const std::size_t text_bytes = reading.limiting.size() + reading.predicted.size() + reading.probabilities.size();
  append(blob, head_bytes + 5 * most_count_bytes + text_bytes + most_value_bytes * reading.values.size(),
         [&](Pen& pen) {
           pen.raw(reading.time);
           Pen length = pen;
           pen.raw(std::uint32_t{0});
           const char* start = pen.position();
           pen.count(static_cast<std::uint64_t>(reading.grade) << 3U | static_cast<unsigned>(reading.qualifier));
           pen.count(reading.revision);
           for (const std::string* text : {&reading.limiting, &reading.predicted, &reading.probabilities}) {
             pen.count(text->size());
             pen.text(*text);
           }
           for (const Value& value : reading.values) put_value(value, pen);
           length.raw(static_cast<std::uint32_t>(pen.position() - start));
         });
}

void pack(const StationRun& run, std::string& blob) {
  append(blob, 2 * most_count_bytes + run.readings.size(), [&](Pen& pen) {
    pen.count(static_cast<std::uint64_t>(run.station));
    pen.count(run.readings.size());
    pen.text(run.readings);
  });
}

StationRun take_run(std::string_view& blob) {
  Cursor cursor(blob);
  const auto station = static_cast<std::int64_t>(cursor.count());
  const std::string_view readings = cursor.take(cursor.count());
  blob = {readings.end(), blob.end()};
  return {station, readings};
}

Packed first_reading(std::string_view blob) {
  Cursor cursor(blob);
  const auto time = cursor.raw<Time>();
  return {time, {blob.begin(), cursor.take(cursor.raw<std::uint32_t>()).end()}};
}

void skim(std::string_view blob, std::vector<Packed>& readings) {
  readings.clear();
  while (!blob.empty()) blob.remove_prefix(readings.emplace_back(first_reading(blob)).bytes.size());
}

void unpack(const Packed& packed, StoredReading& reading) {
  Cursor cursor(packed.bytes.substr(head_bytes));
  reading.time = packed.time;
  const std::uint64_t assessment = cursor.count();
  Cursor::require((assessment & 7U) < qualifier_names.size());
  reading.grade = static_cast<int>(assessment >> 3U);
  reading.qualifier = static_cast<Qualifier>(assessment & 7U);
  reading.revision = static_cast<std::uint32_t>(cursor.count());
  for (std::string* text : {&reading.limiting, &reading.predicted, &reading.probabilities}) {
    if (const std::string_view bytes = cursor.take(cursor.count()); bytes != *text) *text = bytes;
  }
  reading.values.clear();
  while (!cursor.is_done()) reading.values.push_back(take_value(cursor));
}

}  // namespace limno
