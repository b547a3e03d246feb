#include "notify/sender.hpp"

#include <future>

#include "core/json.hpp"
#include "core/text.hpp"
#include "monitor/views.hpp"
#include "notify/chat.hpp"
#include "notify/mail.hpp"

namespace limno {
namespace {

/// With its title, it fits every service's limit.
constexpr std::size_t chat_digest_bytes = 1700;
constexpr std::size_t mail_digest_bytes = 100'000;

/// A server's answer may repeat its address, which is a secret.
std::string without_secrets(const std::string& cause, const Recipient& recipient) {
  // A shorter piece is an ordinary word, such as "send".
  constexpr std::size_t shortest_secret = 10;
  std::string address = recipient.url;
  std::ranges::replace_if(address, [](char c) { return std::string_view("?&=:@").contains(c); }, '/');
  std::vector<std::string> secrets = split(address, '/');
  std::erase_if(secrets, [](const std::string& piece) { return piece.size() < shortest_secret; });
  if (!recipient.secret.empty()) secrets.push_back(recipient.secret);
  std::vector<std::string> words = split(cause, ' ');
  for (std::string& word : words) {
    // The answer was cut short, perhaps within a secret.
    const auto shows = [&](const std::string& secret) { return word.contains(secret.substr(0, shortest_secret)); };
    if (word.contains('/') || std::ranges::any_of(secrets, shows)) word = "…";
  }
  return join(words, " ");
}

}  // namespace

Outcome send_notices(const Recipient& recipient, std::span<const Notice> notices, const std::string& site,
                     const std::stop_token& stop) {
  if (recipient.service == Service::email)
    return send_mail(recipient, bulletin_of(notices, site, mail_digest_bytes), stop);
  ChatPost post{recipient.url, notices.front().body};
  if (takes_digests(recipient)) post = chat_post(recipient, bulletin_of(notices, site, chat_digest_bytes), time_now());
  std::vector<std::string> headers{"Content-Type: application/json", "Expect:"};
  const bool logs_in =
      !recipient.secret.empty() && (recipient.service == Service::ntfy || recipient.service == Service::webhook);
  if (logs_in && recipient.username.empty()) headers.push_back("Authorization: Bearer " + recipient.secret);
  HttpClient client(post.url, headers, stop);
  if (logs_in && !recipient.username.empty()) client.log_in(recipient.username + ":" + recipient.secret);
  const HttpClient::Reply reply = client.post(post.body);
  Outcome outcome = outcome_of(recipient.service, reply);
  if (reply.status != 0) outcome.cause = without_secrets(outcome.cause, recipient);
  return outcome;
}

std::vector<TestResult> send_tests(const MonitorConfig& config, const std::stop_token& stop) {
  const std::array test{Notice{.body = test_notice_json()}};
  std::vector<std::future<TestResult>> sending;
  for (const Recipient& recipient : config.recipients)
    sending.push_back(std::async(std::launch::async, [&] {
      return TestResult{recipient.name, send_notices(recipient, test, config.title, stop).cause};
    }));
  std::vector<TestResult> results;
  for (std::future<TestResult>& result : sending) results.push_back(result.get());
  return results;
}

std::string tests_json(std::span<const TestResult> results) {
  const auto entry = [](const TestResult& result) {
    return JsonOut{{"name", result.recipient}, {"delivered", result.failure.empty()}, {"failure", result.failure}};
  };
  return dump({{"recipients", list_of(results, entry)}});
}

}  // namespace limno
