#include "core/toml_file.hpp"

#include "project/project.hpp"
#include "readings/config.hpp"
#include "standards/standard.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"

namespace limno {
namespace {

std::string repeated(const std::string& part, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += part;
  return text;
}

}  // namespace

TEST_CASE("TOML that is deep enough to overflow the stack is refused with its line", "[core]") {
  const std::string key = repeated("a.", 150'000) + "a";
  Folder folder;
  for (const std::string& deep : {key + " = 1", "[" + key + "]", "[[" + key + "]]", "b = {" + key + " = 1}",
                                  repeated("'a' . ", 150'000) + "a = 1", "b = " + repeated("[", 150'000),
                                  "b = " + repeated("{a=", 150'000), R"(b = ["""#"""", '\', {)" + key + "=1}]"}) {
    const std::string text = "# A comment's quotation mark\n" + deep + "\n";
    const Path file = folder.write("deep.toml", text);
    const auto refusal = ContainsSubstring("deep.toml, line 2: this has over 16 levels");
    CHECK_THROWS_WITH(load_project(file), refusal);
    CHECK_THROWS_WITH(load_monitor_config(file), refusal);
    CHECK_THROWS_WITH(parse_standard(text, "deep.toml"), refusal);
  }
}

TEST_CASE("dots and brackets in TOML's texts, comments and lists are not levels", "[core]") {
  const std::string many = repeated(".[{", 40);
  const toml::table table = parse_toml(
      fmt::format("# {0}\na = \"\\\"{0}\"\nb = '{0}'\nc = '''it's\n{0}'''\nd = [{1}]\ne = ''\n\"{0}\".f = 1.5\n", many,
                  repeated("[0.5], ", 40)),
      "settings");
  CHECK(table["a"].value_or(std::string()) == "\"" + many);
  CHECK(table["d"][39][0].value_or(0.0) == 0.5);
  CHECK(table[many]["f"].value_or(0.0) == 1.5);
}

}  // namespace limno
