#pragma once

#include "notify/bulletin.hpp"
#include "notify/http_client.hpp"
#include "notify/outcome.hpp"
#include "readings/recipients.hpp"

namespace limno {

// Each chat service's own form of a message, and of its answer. docs/alerts.md lists them.

struct ChatPost {
  std::string url;
  std::string body;
};

/// Nothing in the bulletin can become markup or a mention. `now` is for a signature.
ChatPost chat_post(const Recipient& recipient, const Bulletin& bulletin, Time now);

/// Also for the plain webhook.
Outcome outcome_of(Service service, const HttpClient::Reply& reply);

}  // namespace limno
