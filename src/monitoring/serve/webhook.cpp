#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "serve/http_client.hpp"
#include "serve/pause.hpp"
#include "serve/workers.hpp"

namespace limno {

namespace {

/// Why the alert was not taken, if it was not. WeCom and DingTalk refuse with status 200 and an `errcode`.
std::optional<std::string> refusal_in(const HttpClient::Reply& reply) {
  if (!reply.is_success()) return reply.outcome();
  const nlohmann::json body = nlohmann::json::parse(reply.text, nullptr, false);
  const auto code = body.find("errcode");
  if (code == body.end() || !code->is_number() || *code == 0) return std::nullopt;
  return "errcode " + code->dump();
}

}  // namespace

void run_webhook(Intake& intake, const std::stop_token& stop) {
  Monitor& monitor = intake.monitor();
  HttpClient client(monitor.config().webhook, {"Content-Type: application/json"}, stop);
  Backoff backoff(std::chrono::minutes(1));
  while (!stop.stop_requested()) {
    std::optional<Notice> notice;
    intake.try_to([&] { notice = monitor.oldest_notice(Channel::webhook); });
    if (!notice) {
      pause_for(std::chrono::milliseconds(250), stop);
      continue;
    }
    const HttpClient::Reply reply = client.post(notice->body);
    if (const auto refusal = refusal_in(reply)) {
      intake.complain("webhook",
                      fmt::format("the webhook did not take an alert ({}). It will be sent again", *refusal));
      backoff.wait(stop, reply.retry_after);
      continue;
    }
    while (!intake.try_to([&, id = notice->id] { monitor.delete_notice(Channel::webhook, id); }) &&
           !stop.stop_requested())
      backoff.wait(stop);
    backoff.reset();
  }
}

}  // namespace limno
