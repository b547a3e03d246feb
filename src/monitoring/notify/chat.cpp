#include "notify/chat.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/json.hpp"
#include "core/text.hpp"
#include "notify/encodings.hpp"

namespace limno {
namespace {

/// WeCom's limit is the lowest.
constexpr std::size_t most_text_bytes = 2048;
constexpr std::size_t most_cause_bytes = 160;

std::string replacing(std::string_view text, std::initializer_list<std::pair<char, std::string_view>> replacements) {
  std::string replaced;
  for (const char& c : text) {
    const auto* found = std::ranges::find(replacements, c, &std::pair<char, std::string_view>::first);
    replaced += found == replacements.end() ? std::string_view(&c, 1) : found->second;
  }
  return replaced;
}

/// These services read <at>, <@name>, <a> or {{DATE()}} even in plain text, and have no escapes. Full-width signs look
/// the same and mean nothing to them.
std::string inert(std::string_view text) {
  return std::string(start_within(replacing(text, {{'<', "＜"}, {'@', "＠"}, {'{', "｛"}}), most_text_bytes));
}

JsonOut slack_body(const std::string& text) {
  return {{"text", replacing(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}})},
          {"mrkdwn", false},
          {"unfurl_links", false}};
}

/// A TextBlock would read Markdown, and a TextRun does not.
JsonOut teams_body(const std::string& text) {
  const auto block = [](const std::string& line) {
    const JsonOut run{{"type", "TextRun"}, {"text", line}};
    return JsonOut{{"type", "RichTextBlock"}, {"inlines", JsonOut::array({run})}};
  };
  const JsonOut card{{"type", "AdaptiveCard"}, {"version", "1.2"}, {"body", list_of(split(inert(text), '\n'), block)}};
  const JsonOut attachment{
      {"contentType", "application/vnd.microsoft.card.adaptive"}, {"contentUrl", nullptr}, {"content", card}};
  return {{"type", "message"}, {"attachments", JsonOut::array({attachment})}};
}

/// WeCom's and DingTalk's.
JsonOut robot_body(const std::string& text) { return {{"msgtype", "text"}, {"text", {{"content", inert(text)}}}}; }

std::string dingtalk_url(const Recipient& recipient, Time now) {
  if (recipient.secret.empty()) return recipient.url;
  const Time milliseconds = now / (one_second / 1000);
  const std::string signature = hmac_sha256(recipient.secret, fmt::format("{}\n{}", milliseconds, recipient.secret));
  return fmt::format("{}{}timestamp={}&sign={}", recipient.url, recipient.url.contains('?') ? '&' : '?', milliseconds,
                     percent_encoded(base64(signature)));
}

JsonOut feishu_body(const std::string& text, const std::string& secret, Time now) {
  JsonOut body{{"msg_type", "text"}, {"content", {{"text", inert(text)}}}};
  if (secret.empty()) return body;
  body["timestamp"] = std::to_string(now / one_second);
  body["sign"] = base64(hmac_sha256(fmt::format("{}\n{}", now / one_second, secret), ""));
  return body;
}

/// JSON goes to the server's root and names the topic, so no name of a user's is put in a header.
ChatPost ntfy_post(const std::string& url, const Bulletin& bulletin) {
  constexpr int usual_priority = 3;
  constexpr int high_priority = 4;
  const std::size_t query = std::min(url.find('?'), url.size());
  const std::size_t end = url.find_last_not_of('/', query - 1) + 1;
  const std::size_t start = url.rfind('/', end - 1) + 1;
  // With no topic, the server's refusal says so.
  const bool has_topic = start > url.find("//") + 2;
  return {.url = has_topic ? url.substr(0, start) + url.substr(query) : url,
          .body = dump({{"topic", has_topic ? url.substr(start, end - start) : ""},
                        {"title", bulletin.title},
                        {"message", bulletin.text},
                        {"priority", bulletin.is_urgent ? high_priority : usual_priority}})};
}

/// The number and the words with which a service answers in its body.
struct Answer {
  std::string_view key;
  std::optional<std::int64_t> code;
  std::string words;
};

Answer answer_in(Service service, const HttpClient::Reply& reply) {
  const JsonIn body = JsonIn::parse(reply.text, nullptr, false);
  Answer answer{.key = service == Service::feishu ? "code" : "errcode"};
  if (const auto code = body.find(answer.key); code != body.end() && code->is_number())
    answer.code = code->get<std::int64_t>();
  // A stranger's server may repeat the address.
  if (service == Service::webhook) return answer;
  if (body.is_discarded() && !reply.text.contains('<')) answer.words = reply.text;
  for (const char* key : {"errmsg", "msg", "error"}) {
    if (const auto words = body.find(key); words != body.end() && words->is_string()) answer.words = *words;
  }
  answer.words = one_line(trim(start_within(answer.words, most_cause_bytes)));
  return answer;
}

/// "Busy" at WeCom and DingTalk, and "too often" at WeCom, DingTalk (twice) and Feishu.
bool asks_to_wait(const Answer& answer) {
  constexpr std::array<std::int64_t, 5> codes{-1, 45'009, 130'101, 410'100, 11'232};
  return std::ranges::contains(codes, answer.code) || answer.words.contains("too many request");
}

}  // namespace

ChatPost chat_post(const Recipient& recipient, const Bulletin& bulletin, Time now) {
  const std::string text = bulletin.title + "\n" + bulletin.text;
  switch (recipient.service) {
    case Service::slack:
      return {recipient.url, dump(slack_body(text))};
    case Service::teams:
      return {recipient.url, dump(teams_body(text))};
    case Service::dingtalk:
      return {dingtalk_url(recipient, now), dump(robot_body(text))};
    case Service::feishu:
      return {recipient.url, dump(feishu_body(text, recipient.secret, now))};
    case Service::ntfy:
      return ntfy_post(recipient.url, bulletin);
    default:
      return {recipient.url, dump(robot_body(text))};
  }
}

Outcome outcome_of(Service service, const HttpClient::Reply& reply) {
  if (reply.status == 0) return {.kind = Outcome::Kind::later, .cause = reply.outcome()};
  const Answer answer = answer_in(service, reply);
  const bool has_code = answer.code.value_or(0) != 0;
  const bool must_have_code = service == Service::wecom || service == Service::dingtalk || service == Service::feishu;
  // The older connectors of Teams put their errors in the text of a 200.
  const bool has_teams_error =
      service == Service::teams && (reply.text.contains("HTTP error") || reply.text.contains("failed"));
  if (reply.is_success() && !has_code && !has_teams_error && (answer.code || !must_have_code)) return {};

  Outcome outcome{.kind = Outcome::Kind::refused, .cause = reply.outcome(), .retry_after = reply.retry_after};
  if (has_code) outcome.cause = fmt::format("{} {}", answer.key, *answer.code);
  if (!answer.words.empty()) outcome.cause += ": " + answer.words;
  if (reply.is_success() && must_have_code && !answer.code)
    outcome.cause = "the answer is not this service's. Check the address";
  if (reply.status == 500) outcome.kind = Outcome::Kind::faulted;
  if (reply.status == 408 || reply.status == 429 || reply.status > 500 || asks_to_wait(answer) ||
      reply.text.contains("HTTP error 429"))
    outcome.kind = Outcome::Kind::later;
  return outcome;
}

}  // namespace limno
