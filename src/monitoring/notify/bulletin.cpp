#include "notify/bulletin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/json.hpp"
#include "core/text.hpp"
#include "notify/encodings.hpp"

namespace limno {
namespace {

constexpr std::size_t most_title_bytes = 120;

struct Line {
  /// Lower comes first.
  int rank = 0;
  std::string text;
};
constexpr int bad_water = 0;
constexpr int bad_sensor = 1;
constexpr int good_news = 2;

}  // namespace

Bulletin bulletin_of(std::span<const Notice> notices, const std::string& site, std::size_t most_bytes) {
  std::vector<Line> lines;
  std::map<std::string, std::size_t> events;
  std::map<std::int64_t, std::size_t> last_line_of_alert;
  for (const Notice& notice : notices) {
    const JsonIn json = JsonIn::parse(notice.body);
    const std::string event = json.value("event", "");
    ++events[event];
    // A notice from a store of format 1 has no text.
    const std::string bare = fmt::format("{} at {}. {}.", event, json.value("station", ""), json.value("message", ""));
    Line line{.rank = json.value("kind", "") == "water" ? bad_water : bad_sensor,
              .text = one_line(json.value("text", bare))};
    if (event == "cleared") line.rank = good_news;
    // A digest gives only the last word on each alert.
    const auto [place, is_new] = last_line_of_alert.try_emplace(json.value("id", std::int64_t{0}), lines.size());
    if (is_new) lines.emplace_back();
    lines[place->second] = std::move(line);
  }
  std::ranges::stable_sort(lines, {}, &Line::rank);
  Bulletin bulletin{.title = fmt::format("limno: {}", start_within(one_line(site), most_title_bytes)),
                    .subject = lines.front().text,
                    .text = lines.front().text,
                    .is_urgent = lines.front().rank == bad_water};
  if (lines.size() == 1) return bulletin;

  std::vector<std::string> counts;
  for (const char* event : {"raised", "worsened", "cleared"}) {
    if (events[event] > 0) counts.push_back(fmt::format("{} {}", events[event], event));
  }
  bulletin.text = bulletin.subject = fmt::format("{} alerts changed: {}.", lines.size(), join(counts));
  std::size_t listed = 0;
  for (; listed < lines.size() && bulletin.text.size() + lines[listed].text.size() < most_bytes; ++listed)
    bulletin.text += "\n" + lines[listed].text;
  if (listed < lines.size()) bulletin.text += fmt::format("\nThe dashboard has the other {}.", lines.size() - listed);
  return bulletin;
}

}  // namespace limno
