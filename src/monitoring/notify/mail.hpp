#pragma once

#include <stop_token>

#include "notify/bulletin.hpp"
#include "notify/outcome.hpp"
#include "readings/recipients.hpp"

namespace limno {

/// Sends one plain-text e-mail by SMTP.
Outcome send_mail(const Recipient& recipient, const Bulletin& bulletin, const std::stop_token& stop);

}  // namespace limno
