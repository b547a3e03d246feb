#include "serve/routes.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace limno {

Response error_response(int status, const std::string& message) {
  return {.status = status, .body = error_json(message)};
}

Response store_unavailable() {
  return error_response(503, "the store cannot be written just now, and nothing was stored. Send it again");
}

Response change_store(Api& api, const std::function<void(Store&)>& work) {
  Intake& intake = api.intake();
  return intake.try_to([&] { intake.monitor().with_store(work); }) ? Response{.status = 204} : store_unavailable();
}

std::int64_t whole_number(const Request& request, const std::string& name, double otherwise, double most) {
  const std::string text = request.parameter(name);
  const auto number = text.empty() ? otherwise : parse_double(text);
  if (!number || *number < std::min(0.0, otherwise) || *number > most)
    fail_usage("{} must be a number from 0 to {:.0f}", name, most);
  return static_cast<std::int64_t>(*number);
}

}  // namespace limno
