#pragma once

#include "core/date.hpp"
#include "core/files.hpp"
#include "core/toml.hpp"

namespace limno {

/// One TOML table, read key by key. A misspelt key is an error, since ignoring "scael" would give a wrong map.
class Section {
 public:
  /// `known_keys` are separated by spaces; with none, any key is allowed. The table must outlive it.
  Section(const toml::table& table, Path file, const std::string& known_keys);

  [[noreturn]] void reject(const toml::node& node, const std::string& cause) const;
  [[noreturn]] void reject(const std::string& cause) const { reject(*table_, cause); }

  [[nodiscard]] const toml::node* find(std::string_view key) const { return table_->get(key); }
  [[nodiscard]] std::vector<std::string> keys() const;

  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  [[nodiscard]] bool is_on(std::string_view key) const;
  [[nodiscard]] std::optional<double> number(std::string_view key, double least, double most) const;
  /// From the file's folder; empty where the key is absent.
  [[nodiscard]] Path path(std::string_view key) const { return resolve(text(key).value_or("")); }
  [[nodiscard]] Path resolve(std::string name) const;
  /// A list of words or numbers, or one text.
  [[nodiscard]] std::vector<std::string> list(std::string_view key) const;
  [[nodiscard]] std::optional<Date> date(std::string_view key) const;
  /// The position of the value among `choices`, from 1; 0 where the key is absent.
  [[nodiscard]] std::size_t choice(std::string_view key, const std::vector<std::string>& choices) const;

  /// [key].
  [[nodiscard]] std::optional<Section> section(std::string_view key, const std::string& known_keys) const;
  /// Each [key.NAME], with its name.
  [[nodiscard]] std::vector<std::pair<std::string, Section>> named_sections(std::string_view key,
                                                                            const std::string& known_keys) const;
  /// Each [[key]].
  [[nodiscard]] std::vector<Section> listed_sections(std::string_view key, const std::string& known_keys) const;

 private:
  template <typename T>
  [[nodiscard]] std::optional<T> typed(std::string_view key, std::string_view expected) const;

  const toml::table* table_;
  Path file_;
};

}  // namespace limno
