#pragma once

#include <variant>

#include "serve/access.hpp"
#include "serve/api.hpp"

namespace limno {

/// An address, and how it is answered. The kind of its function says on which threads it runs.
struct Route {
  /// On the event loop. It replies at once, or hands the work on.
  using Prompt = void (*)(const Request&, Api&, Reply);
  using Reader = Response (*)(const Request&, Api&, Store&);
  /// It may wait for the store.
  using Errand = Response (*)(const Request&, Api&);

  std::string_view method;
  std::string_view path;
  Right needed;
  std::variant<Prompt, Reader, Errand> answer;
};

/// Readings on their way in, readings and alerts on their way out, the log of entries, and the service's own state.
std::span<const Route> write_routes();
std::span<const Route> read_routes();
std::span<const Route> record_routes();
std::span<const Route> service_routes();

Response error_response(int status, const std::string& message);
/// Changes the store in one transaction, and answers 204 or 503.
Response change_store(Api& api, const std::function<void(Store&)>& work);
Response store_unavailable();
/// Sends a table that is made piece by piece, as `CsvExport` is.
template <typename Csv>
Response stream_csv(Csv csv, Api& api, Store& store) {
  auto pieces = [csv = std::move(csv)](Store& own) mutable {
    return Piece{.text = csv.next(own), .is_last = csv.is_done()};
  };
  Response response = api.stream(store, std::make_shared<LongAnswer>(std::move(pieces)));
  response.content_type = "text/csv; charset=utf-8";
  return response;
}
/// A parameter of the request. Fails unless it is from 0 to `most`.
std::int64_t whole_number(const Request& request, const std::string& name, double otherwise, double most);

}  // namespace limno
