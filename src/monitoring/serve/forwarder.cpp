#include <deque>

#include "core/error.hpp"
#include "core/text.hpp"
#include "monitor/outbox.hpp"
#include "notify/http_client.hpp"
#include "serve/pause.hpp"
#include "serve/workers.hpp"

namespace limno {
namespace {

/// Halving finds a few bad lines among thousands within this many requests. What is left then is set aside whole.
constexpr int most_refusals = 60;

std::vector<std::string> headers_for(const ForwardSettings& settings) {
  std::vector<std::string> headers{"Content-Type: text/plain; charset=utf-8", "Expect:"};
  if (!settings.token.empty() && !settings.token.contains(':'))
    headers.push_back("Authorization: Token " + settings.token);
  return headers;
}

class Forwarder {
 public:
  Forwarder(Intake& intake, const std::stop_token& stop)
      : intake_(&intake),
        stop_(stop),
        client_(forward_address(intake.monitor().config().forward.url), headers_for(intake.monitor().config().forward),
                stop) {
    if (const std::string& token = intake.monitor().config().forward.token; token.contains(':')) client_.log_in(token);
  }

  /// Returns, once InfluxDB has had its say on every line, those that it refused. Nothing if asked to stop first.
  std::optional<std::string> deliver(std::string_view lines) {
    std::string refused;
    int refusals = 0;
    for (std::deque parts{lines}; !parts.empty();) {
      if (stop_.stop_requested()) return std::nullopt;
      const std::string_view part = parts.front();
      const HttpClient::Reply reply = client_.post(part);
      // A wrong token or a missing database is no fault of the lines, and will be mended.
      const bool is_refused = reply.status == 400 || reply.status == 413 || reply.status == 422;
      intake_->status().influx_is_failing = !reply.is_success() && !is_refused;
      if (intake_->status().influx_is_failing) {
        intake_->complain("forward",
                          fmt::format("InfluxDB is not taking readings ({}{}). They are kept, and will be sent",
                                      reply.outcome(), hint(reply.status)));
        backoff_.wait(stop_, reply.retry_after);
        continue;
      }
      backoff_.reset();
      parts.pop_front();
      if (!is_refused) continue;
      const std::size_t middle = std::min(part.find('\n', part.size() / 2), part.rfind('\n', part.size() - 2));
      if (middle + 1 < part.size() && middle != std::string_view::npos &&
          (reply.status == 413 || ++refusals <= most_refusals)) {
        parts.insert(parts.end(), {part.substr(0, middle + 1), part.substr(middle + 1)});
        continue;
      }
      refused += part;
      intake_->complain("set aside",
                        fmt::format("InfluxDB refused some lines, which are set aside at /api/forward/refused ({}: {})",
                                    reply.outcome(), trim(reply.text.substr(0, 400))));
    }
    return refused;
  }

 private:
  static std::string_view hint(long status) {
    if (status == 401 || status == 403) return ": check LIMNO_FORWARD_TOKEN";
    return status == 404 ? ": check the address, and create the database" : "";
  }

  Intake* intake_;
  std::stop_token stop_;
  HttpClient client_;
  Backoff backoff_{std::chrono::seconds(30)};
};

}  // namespace

std::string forward_address(const std::string& url) {
  const std::size_t mark = std::min(url.find('?'), url.size());
  const std::string path = url.substr(0, mark);
  std::vector<std::string> parameters = split(url.substr(std::min(mark + 1, url.size())), '&');
  const auto names_database = [](const std::string& one) {
    return one.starts_with("db=") || one.starts_with("bucket=");
  };
  if ((!path.starts_with("http://") && !path.starts_with("https://")) || !path.contains("/write") ||
      std::ranges::none_of(parameters, names_database))
    fail_usage(
        "the address to forward to is one of http://HOST:8086/write?db=water, "
        "http://HOST:8086/api/v2/write?org=ORG&bucket=water and http://HOST:8181/api/v3/write_lp?db=water");
  std::erase_if(parameters,
                [](const std::string& one) { return one.starts_with("precision=") || one.starts_with("no_sync="); });
  return fmt::format("{}?{}&precision={}", path, join(parameters, "&"),
                     path.ends_with("write_lp") ? "nanosecond" : "ns");
}

void run_forwarder(Intake& intake, const std::stop_token& stop) {
  Outbox outbox(intake.monitor());
  Forwarder forwarder(intake, stop);
  while (!stop.stop_requested()) {
    Outbox::RowBatch batch;
    const bool is_ready = intake.try_to([&] { batch = outbox.next(time_now()); }) && !batch.lines.empty();
    const std::optional<std::string> refused = is_ready ? forwarder.deliver(batch.lines) : std::nullopt;
    const bool is_done = refused && intake.try_to([&, lines = *refused] { outbox.finish(batch, lines); });
    // A small batch means that it has caught up.
    if (!is_done || batch.lines.size() < 100'000) pause_for(std::chrono::milliseconds(500), stop);
  }
}

}  // namespace limno
