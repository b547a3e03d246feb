#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <expected>

#include "core/text.hpp"
#include "readings/incoming.hpp"
#include "vocabulary/parameters.hpp"

namespace limno {
namespace {

constexpr std::size_t max_line_bytes = 65'536;

using Fault = std::optional<std::string>;

std::string in_quotes(std::string_view text) { return fmt::format("\"{}\"", text.substr(0, 60)); }

/// Takes a name off the line, up to a comma, a space or, if `ends_at_equals`, an equals sign that has no backslash.
std::string take_name(std::string_view& line, bool ends_at_equals) {
  std::string name;
  std::size_t at = 0;
  const auto is_special = [&](char c) { return c == ',' || c == ' ' || c == '='; };
  for (; at < line.size() && (!is_special(line[at]) || (line[at] == '=' && !ends_at_equals)); ++at) {
    if (line[at] == '\\' && at + 1 < line.size() && is_special(line[at + 1])) ++at;
    name += line[at];
  }
  line.remove_prefix(at);
  return name;
}

bool take(std::string_view& line, char wanted) {
  const bool is_there = line.starts_with(wanted);
  if (is_there) line.remove_prefix(1);
  return is_there;
}

void skip_spaces(std::string_view& line) { line.remove_prefix(std::min(line.find_first_not_of(' '), line.size())); }

std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// A boolean is missing.
std::expected<Reading, std::string> take_value(std::string_view& line) {
  if (take(line, '"')) {
    std::size_t at = 0;
    while (at < line.size() && line[at] != '"') at += line[at] == '\\' ? 2 : 1;
    if (at >= line.size()) return std::unexpected("a quotation mark is never closed");
    const std::string_view text = line.substr(0, at);
    line.remove_prefix(at + 1);
    return reading_of_text(text);
  }
  const std::string_view text(line.begin(), std::ranges::find_if(line, [](char c) { return c == ',' || c == ' '; }));
  line.remove_prefix(text.size());
  const bool is_whole = (text.ends_with('i') || text.ends_with('u')) && !text.contains('.');
  if (const auto number = parse_double(text.substr(0, text.size() - (is_whole ? 1 : 0))))
    return Reading{Reading::Kind::value, *number};
  if (find_key("t T true True TRUE f F false False FALSE", text)) return Reading();
  return std::unexpected(in_quotes(text) + " is not a finite number");
}

Fault take_tags(std::string_view& line, const PayloadOptions& options, std::string& station) {
  if (take_name(line, false).empty()) return "it has no measurement";
  std::vector<std::string> parts(options.station_keys.size());
  while (take(line, ',')) {
    const std::string key = take_name(line, true);
    std::string value = take(line, '=') ? take_name(line, false) : "";
    if (key.empty() || value.empty()) return "a tag is not written as key=value";
    const auto known = std::ranges::find(options.station_keys, key);
    if (known != options.station_keys.end())
      parts[static_cast<std::size_t>(known - options.station_keys.begin())] = std::move(value);
  }
  if (parts.front().empty())
    return fmt::format("it has no tag {0}, as in water,{0}=north ph=7.4", options.station_keys.front());
  std::erase(parts, "");
  station = join(parts, "/");
  return std::nullopt;
}

Fault take_time(std::string_view text, const PayloadOptions& options, Time& time) {
  if (text.empty()) {
    time = options.arrival.value_or(0);
    return options.arrival ? Fault() : "it has no time, and may be old";
  }
  const auto count = whole_number(text);
  if (!count)
    return in_quotes(text) +
           " is not a timestamp. A space within a name needs a backslash, and a number a decimal point";
  const auto instant = from_epoch(*count, options.precision);
  if (!instant || (*instant < 365 * one_day && options.precision != one_second))
    return "its timestamp is not a likely time. Check the precision";
  time = *instant;
  return std::nullopt;
}

Fault parse_line(std::string_view line, const PayloadOptions& options, Incoming& reading) {
  if (line.size() > max_line_bytes) return fmt::format("it is over {} bytes, which is the limit", max_line_bytes);
  if (auto fault = take_tags(line, options, reading.station)) return fault;
  skip_spaces(line);
  for (bool has_more = true; has_more; has_more = take(line, ',')) {
    std::string field = take_name(line, true);
    if (field.empty() || !take(line, '=')) return "a field is not written as name=value";
    const auto value = take_value(line);
    if (!value) return fmt::format("{}: {}", in_quotes(field), value.error());
    if (value->kind != Reading::Kind::missing) reading.values.push_back({std::move(field), *value});
  }
  skip_spaces(line);
  return take_time(line, options, reading.time);
}

}  // namespace

Batch parse_line_protocol(std::string_view text, const PayloadOptions& options) {
  Batch batch;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), whole.size() + 1));
    const std::string_view line = trim(whole);
    if (line.empty() || line.starts_with('#')) continue;
    Incoming reading{.line = number};
    reading.values.reserve(batch.readings.empty() ? 0 : std::min<std::size_t>(16, batch.readings.back().values.size()));
    if (auto fault = parse_line(line, options, reading)) {
      batch.refusals.add(number, std::move(*fault));
    } else {
      batch.readings.push_back(std::move(reading));
    }
  }
  return batch;
}

std::string with_fields(std::string_view line, std::span<const std::string> replaced, std::string_view added,
                        Time time) {
  std::string_view rest = line;
  for (bool has_more = true; has_more; has_more = take(rest, ',')) take_name(rest, false);
  const std::string_view head(line.begin(), rest.begin());
  skip_spaces(rest);
  std::string fields;
  for (bool has_more = true; has_more; has_more = take(rest, ',')) {
    const char* start = rest.begin();
    const std::string name = take_name(rest, true);
    if (take(rest, '=') && take_value(rest) && !std::ranges::contains(replaced, name))
      fields.append(",").append(start, rest.begin());
  }
  return fmt::format("{} {}{}", head, fields.append(added).substr(1),
                     trim(rest).empty() ? "" : fmt::format(" {}", time));
}

std::optional<Time> parse_precision(std::string_view name) {
  for (const auto& [unit, names] : {std::pair<Time, std::string_view>(0, "auto"),
                                    {1, "n ns nanosecond"},
                                    {1000, "u us µ µs microsecond"},
                                    {1'000'000, "ms millisecond"},
                                    {one_second, "s second"},
                                    {one_minute, "m"},
                                    {one_hour, "h"}}) {
    if (name.empty() || find_key(names, name)) return unit;
  }
  return std::nullopt;
}

}  // namespace limno
