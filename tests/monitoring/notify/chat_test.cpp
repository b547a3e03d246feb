#include "notify/chat.hpp"
#include "core/json.hpp"
#include "support/check.hpp"

namespace limno {
namespace {

Notice notice(int id, const std::string& kind, const std::string& event, const std::string& text) {
  return {.body = dump({{"id", id}, {"kind", kind}, {"event", event}, {"text", text}})};
}

}  // namespace

TEST_CASE("a signature for Feishu agrees with the go-lark library's test", "[notify]") {
  const ChatPost post = chat_post({.service = Service::feishu, .secret = "xxx"}, {}, 1'661'860'880 * one_second);
  CHECK(JsonIn::parse(post.body)["sign"] == "QnWVTSBe6FmQDE0bG6X0mURbI+DnvVyu1h+j5dHOjrU=");
}

TEST_CASE("a digest puts bad water first, gives the last word on each alert, and fits its service", "[notify]") {
  std::vector<Notice> notices{notice(1, "water", "raised", "over"), notice(1, "water", "cleared", "well again")};
  for (int id = 2; id < 500; ++id)
    notices.push_back(notice(id, "sensor", "raised", fmt::format("<<<站 {} is silent", id)));
  notices.push_back(notice(500, "water", "raised", "no\noxygen"));
  const Bulletin bulletin = bulletin_of(notices, "Lake", 1700);
  CHECK(bulletin.text.starts_with("500 alerts changed: 500 raised, 1 cleared.\nno oxygen\n<<<站 2 is silent\n"));
  CHECK_THAT(bulletin.text, ContainsSubstring("The dashboard has the other 4"));
  CHECK(bulletin.is_urgent);
  const std::string sent = JsonIn::parse(chat_post({.service = Service::wecom}, bulletin, 0).body)["text"]["content"];
  CHECK(sent.size() <= 2048);
  CHECK(!sent.contains("\ufffd"));
}

}  // namespace limno
