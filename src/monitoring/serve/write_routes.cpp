#include <ranges>

#include "core/text.hpp"
#include "core/version.hpp"
#include "serve/routes.hpp"

namespace limno {
namespace {

constexpr std::size_t most_causes_in_reply = 20;

Response receipt_for(const IngestResult* ingested, bool is_from_telegraf) {
  if (!ingested) return store_unavailable();
  // After a 400, Telegraf acknowledges none of the batch's MQTT messages, and its broker soon sends no more. The
  // refused lines are on disk for the operator, so limno has taken them over.
  if (ingested->refusals.count == 0 || is_from_telegraf) return {.status = 204};
  std::vector<std::string> causes;
  for (const Refusal& refusal : ingested->refusals.first | std::views::take(most_causes_in_reply))
    causes.push_back(fmt::format("line {}: {}", refusal.line, refusal.reason));
  // InfluxDB's clients know by these first words that sending it again would not help.
  return error_response(400,
                        fmt::format("partial write: {} stored, {} refused; {}", ingested->stored + ingested->repeats,
                                    ingested->refusals.count, join(causes, "; ")));
}

using Parse = Batch (*)(std::string_view, const PayloadOptions&);

std::expected<Delivery, Response> delivery_of(Parse parse, const Request& request, const Intake& intake) {
  PayloadOptions options = intake.payload_options();
  const auto precision = parse_precision(request.parameter("precision"));
  if (!precision) return std::unexpected(error_response(400, "precision must be ns, us, ms, s, m, h or auto"));
  options.precision = *precision;
  auto body = request.read_body();
  if (!body && body.error() == 503)
    return std::unexpected(error_response(503, "too much is being sent at once. Send it again"));
  if (!body)
    return std::unexpected(error_response(
        body.error(), fmt::format("the body could not be read. It is plain or gzip, not a form, and at most {} bytes",
                                  max_body_bytes)));
  return Delivery{
      .batch = parse(*body, options), .arrival = time_now(), .source = request.path, .payload = std::move(*body)};
}

void submit(Parse parse, const Request& request, Intake& intake, Reply reply) {
  std::expected<Delivery, Response> delivery = std::unexpected(Response{.status = 500});
  intake.try_to([&] { delivery = delivery_of(parse, request, intake); });
  if (!delivery) {
    reply(std::move(delivery.error()));
    return;
  }
  const bool is_from_telegraf = request.header("user-agent").starts_with("Telegraf");
  intake.submit(std::move(*delivery),
                [is_from_telegraf, reply = std::move(reply)](const IngestResult* ingested) mutable {
                  reply(receipt_for(ingested, is_from_telegraf));
                });
}

template <Parse parse>
void take_readings(const Request& request, Api& api, Reply reply) {
  auto work = [&request, &api, reply = std::move(reply)] mutable {
    submit(parse, request, api.intake(), std::move(reply));
  };
  request.is_small ? work() : api.parse(std::move(work));
}

/// InfluxDB's Arduino client asks for the verbose form, and takes only 200 for an answer.
void ping(const Request& request, Api& /*api*/, Reply reply) {
  const bool is_verbose = request.parameter("verbose") == "true";
  reply(is_verbose ? Response{.body = fmt::format(R"({{"version":"{}"}})", version())} : Response{.status = 204});
}

/// Telegraf creates its database when it connects. There is one store, whatever the name.
void influx_query(const Request& request, Api& /*api*/, Reply reply) {
  const std::string form = request.is_small ? request.read_body().value_or("") : "";
  const bool creates = casefold(request.parameter("q")).starts_with("create") || casefold(form).contains("q=create");
  reply(creates ? Response{.body = R"({"results":[{"statement_id":0}]})"}
                : error_response(400, "limno takes no InfluxQL. Read from /api/readings"));
}

constexpr auto routes =
    std::to_array<Route>({{"POST", "/write", Right::write, take_readings<parse_line_protocol>},
                          {"POST", "/api/v2/write", Right::write, take_readings<parse_line_protocol>},
                          {"POST", "/api/v3/write_lp", Right::write, take_readings<parse_line_protocol>},
                          {"POST", "/api/readings", Right::write, take_readings<parse_json_readings>},
                          {"POST", "/query", Right::write, influx_query},
                          {"GET", "/query", Right::write, influx_query},
                          {"GET", "/ping", Right::none, ping}});

}  // namespace

std::span<const Route> write_routes() { return routes; }

}  // namespace limno
