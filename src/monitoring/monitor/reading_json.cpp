#include "monitor/reading_json.hpp"

namespace limno {

JsonOut value_entry(const Value& value, const Value* raw) {
  JsonOut json{{"value", value.number}, {"flag", static_cast<int>(value.quality)}};
  if (raw != nullptr && raw->number != value.number) json["raw"] = raw->number;
  if (const std::string tests = mark_names(value.marks); !tests.empty()) json["tests"] = tests;
  if ((value.marks & (mark::below | mark::above)) != 0) json["bound"] = value.marks & mark::below ? "<" : ">";
  return json;
}

void add_assessment(const StoredReading& reading, JsonOut& json) {
  json["grade"] = reading.grade > 0 ? JsonOut(reading.grade) : JsonOut();
  json["qualifier"] = qualifier_names.at(static_cast<std::size_t>(reading.qualifier));
  json["limiting_parameter"] = reading.limiting;
  if (reading.predicted.empty()) return;
  json["predicted"] = reading.predicted;
  json["probabilities"] = JsonOut::parse(reading.probabilities);
}

}  // namespace limno
