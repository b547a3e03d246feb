#include "core/toml_section.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace limno {

Section::Section(const toml::table& table, Path file, const std::string& known_keys)
    : table_(&table), file_(std::move(file)) {
  const std::vector<std::string> known = split(known_keys, ' ');
  for (const auto& [key, node] : table) {
    if (!known_keys.empty() && !std::ranges::contains(known, key.str()))
      reject(node, fmt::format("\"{}\" is not a key that belongs here; the keys are {}. Settings for the whole file go "
                               "above the first heading in brackets",
                               key.str(), join(known)));
  }
}

void Section::reject(const toml::node& node, const std::string& cause) const {
  fail_at(Code::bad_setting, fmt::format("{}, line {}", shown(file_), node.source().begin.line), "{}", cause);
}

template <typename T>
std::optional<T> Section::typed(std::string_view key, std::string_view expected) const {
  if (find(key) && !find(key)->is<T>()) reject(*find(key), fmt::format("{} must be {}", key, expected));
  return find(key) ? find(key)->value<T>() : std::nullopt;
}

std::vector<std::string> Section::keys() const {
  std::vector<std::string> names;
  for (const auto& [key, node] : *table_) names.emplace_back(key.str());
  return names;
}

std::optional<std::string> Section::text(std::string_view key) const {
  return typed<std::string>(key, "text in quotation marks");
}

bool Section::is_on(std::string_view key) const { return typed<bool>(key, "true or false").value_or(false); }

std::optional<double> Section::number(std::string_view key, double least, double most) const {
  if (!find(key)) return std::nullopt;
  const auto value = find(key)->value<double>();
  if (!value || !(*value >= least && *value <= most))
    reject(*find(key), fmt::format("{} must be a number from {} to {}", key, least, most));
  return value;
}

Path Section::resolve(std::string name) const {
  // A file written on Windows.
  std::ranges::replace(name, '\\', '/');
  return name.empty() ? Path() : file_.parent_path() / name;
}

std::vector<std::string> Section::list(std::string_view key) const {
  if (!find(key) || !find(key)->is_array())
    return text(key)
        .transform([](const std::string& one) { return std::vector{one}; })
        .value_or(std::vector<std::string>());
  std::vector<std::string> items;
  for (const toml::node& item : *find(key)->as_array()) {
    if (!item.is_string() && !item.is_number()) reject(item, fmt::format("{} may list only texts and numbers", key));
    items.push_back(item.is_string() ? item.value_or(std::string()) : fmt::format("{}", item.value_or(0.0)));
  }
  return items;
}

std::optional<Date> Section::date(std::string_view key) const {
  const toml::node* node = find(key);
  if (!node) return std::nullopt;
  const toml::date day = node->is_date_time() ? node->as_date_time()->get().date : node->value_or(toml::date{0, 1, 1});
  const auto date =
      node->is_string() ? find_date(node->value_or(std::string())) : make_date(day.year, day.month, day.day);
  if (!date) reject(*node, fmt::format("{} must be a date such as 2024-05-31", key));
  return date;
}

std::size_t Section::choice(std::string_view key, const std::vector<std::string>& choices) const {
  const auto value = text(key);
  if (!value) return 0;
  const auto found = std::ranges::find(choices, casefold(*value));
  if (found == choices.end()) reject(*find(key), fmt::format("{} must be one of {}", key, join(choices)));
  return static_cast<std::size_t>(found - choices.begin()) + 1;
}

std::optional<Section> Section::section(std::string_view key, const std::string& known_keys) const {
  const toml::node* node = find(key);
  if (!node) return std::nullopt;
  if (!node->is_table())
    reject(*node, fmt::format("{} must be a heading in single brackets, with its keys under it", key));
  return Section(*node->as_table(), file_, known_keys);
}

std::vector<std::pair<std::string, Section>> Section::named_sections(std::string_view key,
                                                                     const std::string& known_keys) const {
  std::vector<std::pair<std::string, Section>> sections;
  const std::optional<Section> all = section(key, "");
  if (!all) return sections;
  for (const auto& [name, node] : *all->table_) {
    if (!node.is_table()) reject(node, fmt::format("each of {0} needs a section of its own, headed [{0}.NAME]", key));
    sections.emplace_back(name.str(), Section(*node.as_table(), file_, known_keys));
  }
  return sections;
}

std::vector<Section> Section::listed_sections(std::string_view key, const std::string& known_keys) const {
  std::vector<Section> sections;
  const toml::node* list = find(key);
  if (list == nullptr || (list->is_array() && list->as_array()->empty())) return sections;
  if (!list->is_array_of_tables())
    reject(*list, fmt::format("each of the {0} needs a section of its own, headed [[{0}]]", key));
  for (const toml::node& entry : *list->as_array()) sections.emplace_back(*entry.as_table(), file_, known_keys);
  return sections;
}

}  // namespace limno
